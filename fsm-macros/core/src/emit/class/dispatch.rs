//! The public method that finds and runs the active states' definitions.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Visibility;

use super::functions::{self, Forwarding, concerns_callers};
use super::{context, patterns};
use crate::emit::spelling::lint_levels;
use crate::lower::class::{Call, Class, Dispatch, SlotId, TOP};
use crate::model::{Method, ROOT};
use crate::tokens::{generated, regroup, span_of};

pub fn emit(class: &Class, items: &mut TokenStream) {
    for (method, dispatch) in class.model.methods.iter().zip(&class.dispatches) {
        let Some(dispatch) = dispatch else {
            items.extend(functions::plain_method(class, &method.definitions[0]));
            continue;
        };
        items.extend(dispatcher(class, method, dispatch));
        items.extend(method.definitions.iter().map(|function| functions::definition(class, function, method.is_step)));
        items.extend(method.mismatched.iter().map(|function| functions::definition(class, function, false)));
    }
}

fn dispatcher(class: &Class, method: &Method, dispatch: &Dispatch) -> TokenStream {
    let mut forwarding = Forwarding::of(method.sig());
    // The user's own `fn` and braces let the compiler warn of a method that is never called.
    forwarding.sig.fn_token = method.sig().fn_token;
    if method.is_step {
        forwarding.sig.output = functions::without_capturing_self(class, method.sig());
    }
    let Forwarding { sig, this, arguments, types } = &forwarding;
    let context = method.context.as_ref().filter(|_| method.is_step);
    let passed = arguments.iter().zip(types).enumerate().map(|(position, (name, ty))| {
        match context.and_then(|parts| parts.iter().position(|parameter| *parameter == position)) {
            Some(part) => context::part(class, part),
            None if dispatch.reaches_several => context::lend(&quote!(#name), ty),
            None => name.to_token_stream(),
        }
    });
    let receiver = if method.is_step { format_ident!("__this") } else { this.clone() };
    let caller = Caller { class, method, forwarding: &forwarding, receiver, arguments: passed.collect() };
    let run = caller.call(&dispatch.call);
    let context = context
        .map(|parts| context::from_variables(&parts.iter().map(|at| arguments[*at].clone()).collect::<Vec<_>>()));
    let track_caller = method.definitions.iter().find_map(functions::track_caller);
    // A result that hides a borrow, as `IterMut<u8>` does, cannot leave the closure. The error belongs on its type.
    let span = method.result().map_or_else(Span::call_site, |ty| generated(span_of(ty)));
    let result = match method.result() {
        Some(_) => quote_spanned!(span=> { let __result = #run; __result }),
        None => quote!({ #run }),
    };
    let body = match context {
        _ if method.is_step && track_caller.is_some() => step_without_closures(this, context, &run),
        Some(context) => {
            // Moved arguments can stay in registers. Those that are cloned live until the step has ended.
            let capture = (!dispatch.reaches_several).then(|| quote!(move));
            // The engine has a second call of the closure, which must not cost the usual one its inlining.
            quote_spanned!(span=> __fsm::step(#this, #context, #[inline(always)] #capture |__this, __cx| #result))
        }
        None if method.is_step => quote_spanned!(span=> __fsm::step_without_context(#this, |__this| #result)),
        None => run,
    };
    let described = method.definitions.iter().find(|function| function.attrs.iter().any(concerns_callers));
    let attrs = described.into_iter().flat_map(|function| &function.attrs).filter(|attr| concerns_callers(attr));
    let lints = method.definitions.iter().map(|function| lint_levels(&function.attrs));
    let vis = method.definitions.iter().map(|function| &function.vis).max_by_key(|vis| reach(vis));
    let body = regroup(Delimiter::Brace, method.definitions[0].braces, body);
    quote!(#(#attrs)* #(#lints)* #track_caller #[inline] #vis #sig #body)
}

/// A step that `#[track_caller]` sees through.
fn step_without_closures(this: &Ident, context: Option<TokenStream>, run: &TokenStream) -> TokenStream {
    let begin =
        context.as_ref().map(|context| quote!(let __cx = #context; let __is_own = __fsm::prepare_step(#this, __cx);));
    let finish = context.map(|_| quote!(if __is_own { __fsm::finish_step(#this, __cx) }));
    quote! {
        #begin
        let mut __step = __fsm::open_step(#this);
        let __this = __step.machine();
        let __result = #run;
        __step.close();
        #finish
        __result
    }
}

fn reach(vis: &Visibility) -> u8 {
    match vis {
        Visibility::Public(_) => 3,
        Visibility::Restricted(to) if to.path.is_ident("crate") => 2,
        Visibility::Restricted(to) if !to.path.is_ident("self") => 1,
        _ => 0,
    }
}

/// Writes the calls of one method's definitions.
struct Caller<'a> {
    class: &'a Class<'a>,
    method: &'a Method,
    forwarding: &'a Forwarding,
    receiver: Ident,
    arguments: Vec<TokenStream>,
}

impl Caller<'_> {
    fn call(&self, call: &Call) -> TokenStream {
        let machine = self.class.names.machine_of(&self.receiver);
        self.call_in((TOP, &quote!(#machine.active)), call)
    }

    /// A call that goes by the states in `content`, which is the machine's active one or a suspended one.
    fn call_in(&self, within @ (slot, content): (SlotId, &TokenStream), call: &Call) -> TokenStream {
        let class = self.class;
        match call {
            Call::Definition(Some(definition)) => self.definition(*definition),
            Call::Definition(None) if self.method.result().is_some() => quote!(__fsm::not_active()),
            Call::Definition(None) => quote!({}),
            Call::Match { arms, otherwise } => {
                let arms: Vec<_> = arms.iter().map(|(state, call)| (*state, self.call_in(within, call))).collect();
                patterns::match_content(class, within, &arms, &self.call_in(within, otherwise))
            }
            Call::Regions { each, fallback, unless } => {
                let each = each.iter().map(|call| self.call_in(within, call));
                let fallback = fallback.map(|definition| {
                    let defining =
                        unless.iter().map(|state| patterns::binding_in(class, slot, *state, |_| TokenStream::new()));
                    let call = self.definition(definition);
                    quote!(match #content { #(#defining)|* => {} _ => #call })
                });
                quote!({ #(#each;)* #fallback })
            }
            Call::Stack { owner, suspended, active } => {
                let each = self.call_in((class.layout.inner[*owner][0], &quote!(*__suspended)), suspended);
                let machine = class.names.machine_of(&self.receiver);
                let active = self.call_in(within, active);
                let stack = if *owner == ROOT {
                    quote!(let __stack = &#machine.suspended;)
                } else {
                    let bind = |state| quote!(suspended: __stack,).into_iter().filter(|_| state == *owner).collect();
                    let pattern = patterns::binding_in(class, slot, *owner, bind);
                    quote!(let #pattern = &#content else { __fsm::not_active() };)
                };
                quote!({ #stack for __suspended in __stack.iter() { #each } #active })
            }
            Call::Cascade { outer, inner } => {
                let outer = self.definition(*outer);
                let inner = self.call_in(within, inner);
                if self.method.is_step {
                    let machine = class.names.machine_of(&self.receiver);
                    quote!({
                        let __earlier = #machine.queue.watch_moves();
                        #outer;
                        if !#machine.queue.has_moved_since(__earlier) { #inner }
                    })
                } else {
                    quote!({ #outer; #inner })
                }
            }
        }
    }

    fn definition(&self, position: usize) -> TokenStream {
        let function = &self.method.definitions[position];
        let name = self.class.names.definition(function.state, &function.sig.ident);
        self.forwarding.call(&self.receiver, &name, &self.arguments)
    }
}
