//! The method that says whether the condition of a `wait until` holds, or whether a `wait on` takes an event.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::frames::with_bindings;
use super::{calls, lanes};
use crate::emit::class::{body, context, event_patterns, probe};
use crate::lower::class::Class;
use crate::model::{Arm, SequenceId, Transition, WaitKind};
use crate::tokens::{generated, group_in, is_punct, is_word, regroup, starts_with_pair, trees};

fn test_method(id: SequenceId) -> Ident {
    format_ident!("__test_sequence_{id}")
}

/// A call of that method for the sequence `id`, with `__cx`. Without conditions and events there is no method.
pub fn call(class: &Class, id: SequenceId, this: &Ident, arguments: &TokenStream, lane: &TokenStream) -> TokenStream {
    if !class.sequences.has_tests[id] {
        return quote!(false);
    }
    let method = test_method(id);
    let lane = class.model.sequences[id].has_arms.then(|| quote!(, #lane));
    quote!(#this.#method(#arguments, __cx #lane))
}

/// `stretch` is the body of the method that runs the sequence.
pub fn method(class: &Class, id: SequenceId, stretch: &TokenStream) -> TokenStream {
    let Class { model, names, .. } = class;
    if !class.sequences.has_tests[id] {
        return TokenStream::new();
    }
    let sequence = &model.sequences[id];
    let stops = sequence.stops().filter_map(|stop| {
        let (position, wait) = stop.wait?;
        let arms = model.arms(sequence, position);
        let test = if wait.has_arms() {
            let tests = arms.iter().filter_map(|arm| Some((lanes::lanes(arm), test(class, arm, true)?)));
            let (lanes, tests): (Vec<_>, Vec<_>) = tests.unzip();
            (!tests.is_empty()).then(|| quote!(match __lane { #(#lanes => { #tests })* _ => false }))?
        } else {
            test(class, &arms[0], false)?
        };
        let pattern = with_bindings(sequence, &stop, &quote!(__fsm::Some(__called)));
        Some(quote!(#pattern => { #test }))
    });
    let this = names.receiver();
    let name = test_method(id);
    let frame = names.applied(&sequence.frame);
    let event = &names.event_type;
    let context = context::wrapper_type(class);
    let lane = sequence.has_arms.then(|| quote!(, __lane: __fsm::usize));
    let counters = sequence.cut.tests_counters.then(|| infer_counters(class, id, stretch));
    quote! {
        #[inline]
        #[allow(unreachable_code, clippy::diverging_sub_expression)]
        fn #name(&#this, __frame: &#frame, __event: __fsm::Option<&#event>, __cx: &mut #context #lane) -> __fsm::bool {
            #counters
            match __frame { #(#stops)* _ => false }
        }
    }
}

/// Statements that end in whether an arm can go on. `is_held` says that it is one of several.
fn test(class: &Class, arm: &Arm, is_held: bool) -> Option<TokenStream> {
    let test = match (arm.wait.callee, arm.event) {
        (Some(callee), _) if !class.sequences.has_tests[callee] => return None,
        (Some(callee), _) => {
            let lane = lanes::inner_lane(arm, &quote!(__lane));
            let call = call(class, callee, &class.names.receiver(), &quote!(__called, __event), &lane);
            let field = &arm.field;
            return Some(if is_held { quote!(#field.frame.as_ref().is_some_and(|__called| #call)) } else { call });
        }
        (_, Some(event)) => test_event(class, event, arm.resumption.uses_payload),
        _ if arm.wait.kind != WaitKind::Until => return None,
        _ => arm.resumption.test.map_or_else(|| quote!(true), |condition| body::statements(class, condition)),
    };
    let context = context::bindings(class, &test);
    Some(quote!(#context #test))
}

/// Returning from inside the guard means that the payload is never moved.
fn test_event(class: &Class, transition: &Transition, uses_payload: bool) -> TokenStream {
    let pattern = event_patterns::for_guard(class, transition, uses_payload);
    let test = |guard| probe::noting_in_test(class, transition, guard, body::statements(class, guard));
    let guard = transition.guard.map_or_else(|| quote!(true), test);
    quote! {
        if let __fsm::Some(__event) = __event {
            match *__event { #pattern if { #guard } && (return true) => {} _ => {} }
        }
        false
    }
}

/// A counter's type may follow from any of the sequence's code. So all of that stands here too, but never runs.
fn infer_counters(class: &Class, id: SequenceId, stretch: &TokenStream) -> TokenStream {
    let markers = &class.model.sequences[id].cut.type_markers;
    let parameters = calls::parameters(class, id);
    let stretch = without_self(stretch.clone());
    quote!(#markers #[allow(warnings, clippy::all)] let _ = |__this: &mut Self, #parameters| { #stretch };)
}

/// `code` with `__this` for `self`, except in the functions that it defines.
fn without_self(code: TokenStream) -> TokenStream {
    let tokens = trees(code);
    let mut is_in_function = false;
    let replace = |(at, token): (usize, &TokenTree)| {
        is_in_function |= is_word(Some(token), "fn") && matches!(tokens.get(at + 1), Some(TokenTree::Ident(_)));
        let is_kept = is_in_function;
        is_in_function &= group_in(Some(token), Delimiter::Brace).is_none() && !is_punct(Some(token), ';');
        match token {
            _ if is_kept => token.clone(),
            TokenTree::Group(group) => regroup(group.delimiter(), group.span(), without_self(group.stream())),
            _ if is_word(Some(token), "self") && !starts_with_pair(&tokens[at + 1..], ':', ':') => {
                Ident::new("__this", generated(token.span())).into()
            }
            _ => token.clone(),
        }
    };
    tokens.iter().enumerate().map(replace).collect()
}
