//! Lends the buffered events to the engine, and evaluates how long each may be kept.

use proc_macro2::TokenStream;
use quote::quote;

use super::{body, context, event_patterns, types};
use crate::emit::spelling::number;
use crate::lower::class::{Class, Part};
use crate::model::Trigger;

/// The engine's methods, if the machine has a `buffer`.
pub fn engine_methods(class: &Class) -> Option<TokenStream> {
    let names = class.names;
    let machine = names.machine();
    let event = &names.event_type;
    let time = &names.time_type;
    let events = quote!(dyn __fsm::Events<#event, __fsm::Exact<#time>>);
    let buffer_time = buffer_time(class);
    class.parts.machine_has(Part::Buffered).then(|| {
        quote! {
            #[inline(always)]
            fn fsm_buffer(&self) -> __fsm::Option<&#events> {
                __fsm::Some(&#machine.buffered)
            }
            #[inline(always)]
            fn fsm_buffer_mut(&mut self) -> __fsm::Option<&mut #events> {
                __fsm::Some(&mut #machine.buffered)
            }
            #buffer_time
        }
    })
}

fn buffer_time(class: &Class) -> Option<TokenStream> {
    let Class { model, names, rules, .. } = class;
    let event = &names.event_type;
    let time = &names.time_type;
    let arms = model.transitions.iter().zip(&rules.of_transition).filter_map(|(transition, &rule)| {
        let Trigger::Buffer(_, Some(code)) = transition.trigger else { return None };
        let value = body::expression(class, code);
        let pattern = event_patterns::for_action(class, transition, &value);
        let value = context::in_scope(class, value);
        let rule = number(rule);
        let lints = types::lints_in(class, transition.source);
        // Returning from inside the guard means that the payload is never moved.
        Some(quote!(#lints (#rule, &(#pattern)) if { let __time: #time = #value; true && (return __fsm::Some(__time)) } => {}))
    });
    let arms: Vec<_> = arms.collect();
    let this = names.receiver();
    let context = context::wrapper_type(class);
    (!arms.is_empty()).then(|| {
        quote! {
            #[allow(unused_parens, clippy::diverging_sub_expression, clippy::nonminimal_bool)]
            fn fsm_buffer_time(&#this, __rule: __fsm::usize, __event: &#event, __cx: &mut #context) -> __fsm::Option<#time> {
                match (__rule, __event) { #(#arms)* _ => {} }
                __fsm::None
            }
        }
    })
}
