//! Runs a rule's action, and evaluates its target's arguments.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::{body, context, event_patterns, targets, tracing, types};
use crate::emit::spelling::number;
use crate::lower::class::{Cause, Class, Payload};
use crate::model::{CodeId, ROOT, Transition};
use crate::tokens::{generated, is_punct, is_word, regroup, span_of, trees};

/// The engine's `fsm_act`, if any rule has code.
pub fn engine_method(class: &Class) -> Option<TokenStream> {
    let Class { model, names, .. } = class;
    let arms = class.rules.list.iter().enumerate().filter_map(|(id, rule)| {
        let transition = &model.transitions[rule.code.filter(|_| rule.cause != Cause::Buffer)?];
        let id = number(id);
        let lints = types::lints_in(class, transition.source);
        let run = code(class, transition);
        let context = context::bindings(class, &run);
        let run = with_payload(class, transition, rule.payload, run);
        Some(quote!(#lints #id => { #context #run }))
    });
    let arms: Vec<_> = arms.collect();
    let this = names.receiver();
    let event = &names.event_type;
    let arguments = targets::arguments_type(class);
    let context = context::wrapper_type(class);
    (!arms.is_empty()).then(|| {
        quote! {
            #[inline]
            fn fsm_act(
                &mut #this,
                __rule: __fsm::usize,
                __event: &mut __fsm::Option<#event>,
                __cx: &mut #context,
            ) -> __fsm::Option<#arguments> {
                match __rule { #(#arms)* _ => __fsm::None }
            }
        }
    })
}

/// Statements that run the action and end in the target's arguments.
fn code(class: &Class, transition: &Transition) -> TokenStream {
    let action = transition.action.map(|code| action(class, transition, code));
    let Some(target) = transition.target.as_ref().filter(|target| !target.arguments.is_empty()) else {
        return quote!(#action __fsm::None);
    };
    let values: Vec<_> = target.arguments.iter().map(|argument| body::expression(class, *argument)).collect();
    let arguments = targets::arguments(class, target.state, &values);
    quote!(#action __fsm::Some(#arguments))
}

fn action(class: &Class, transition: &Transition, id: CodeId) -> TokenStream {
    let code = &class.model.code[id];
    let block = regroup(Delimiter::Brace, generated(span_of(&code.written)), body::statements(class, id));
    let run = if may_return(code.written.clone()) { quote!((|| #block)();) } else { quote!(#block;) };
    let run = tracing::action(class, code, run);
    if !code.uses_whole_self || transition.target.is_some() || transition.source == ROOT {
        return run;
    }
    // A helper's `goto` must be able to tell whose it is.
    let machine = class.names.machine_of(&class.names.receiver());
    let source = class.names.state(transition.source);
    quote!(#machine.queue.running = __fsm::Some(#source); #run #machine.queue.running = __fsm::None;)
}

/// Whether an action could return early, by itself or through a macro.
fn may_return(action: TokenStream) -> bool {
    let tokens = trees(action);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => is_punct(tokens[..at].last(), '!') || may_return(group.stream()),
        _ => is_word(Some(token), "return") || is_punct(Some(token), '?'),
    })
}

/// `run`, with the variables of the transition's pattern in scope.
fn with_payload(class: &Class, transition: &Transition, payload: Payload, run: TokenStream) -> TokenStream {
    let event = match payload {
        Payload::Unused => return run,
        Payload::Moved => quote!(__event.take()),
        Payload::Cloned => {
            let span = generated(transition.alternatives()[0].1.span);
            quote_spanned!(span=> __event.as_ref().map(|event| __fsm::copy_of(event)))
        }
    };
    let pattern = event_patterns::for_action(class, transition, &run);
    quote!(match #event { __fsm::Some(#pattern) => { #run } _ => __fsm::not_active() })
}
