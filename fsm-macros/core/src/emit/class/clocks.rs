//! Evaluates the delays and the guards of timers.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{body, choices, clock_walk, context, patterns, types};
use crate::emit::spelling::number;
use crate::lower::class::{Class, Part, RuleId};
use crate::model::{CodeId, ROOT, StateId, Trigger};
use crate::tokens::name_of;

/// The engine's methods for clocks and timers. A method for each timer goes into `items`.
pub fn engine_methods(class: &Class, items: &mut TokenStream) -> TokenStream {
    let this = class.names.receiver();
    let context = context::wrapper_type(class);
    let mut setters = Vec::new();
    let mut guards = Vec::new();
    for (transition, &rule) in class.model.transitions.iter().zip(&class.rules.of_transition) {
        let (Trigger::After(delay) | Trigger::Every(delay)) = transition.trigger else { continue };
        items.extend(setter(class, transition.source, rule, delay));
        let lints = types::lints_in(class, transition.source);
        let call = set_timer(rule);
        let rule = number(rule);
        setters.push(quote!(#rule => { #call }));
        guards.extend(choices::condition(class, transition).map(|guard| {
            let places = transition.guard.map(|guard| &class.model.code[guard].places);
            let binding = places.and_then(|places| body::binding(class, &this, places, false));
            let context = context::bindings(class, &guard);
            quote!(#lints #rule => { #context #binding if #guard { true } else { false } })
        }));
    }
    let clocks = clock_walk::engine_method(class);
    let setters = (!setters.is_empty()).then(|| {
        quote!(fn fsm_set_timer(&mut self, __rule: __fsm::usize, __cx: &mut #context) {
            match __rule { #(#setters)* _ => {} }
        })
    });
    let guards = (!guards.is_empty()).then(|| {
        quote!(#[inline] fn fsm_timer_guard(&#this, __rule: __fsm::usize, __cx: &mut #context) -> __fsm::bool {
            match __rule { #(#guards)* _ => true }
        })
    });
    let may_write = class.conditions.may_write_clocks.then(|| quote! { const MAY_WRITE_CLOCKS: __fsm::bool = true; });
    quote!(#may_write #clocks #setters #guards)
}

fn setter_name(rule: RuleId) -> Ident {
    format_ident!("__set_timer_{rule}")
}

/// The statement that evaluates a timer's delay and sets it.
pub fn set_timer(rule: RuleId) -> TokenStream {
    let name = setter_name(rule);
    quote!(self.#name(__cx);)
}

fn setter(class: &Class, state: StateId, rule: RuleId, delay: CodeId) -> TokenStream {
    let Class { model, names, .. } = class;
    let this = names.receiver();
    let time = &names.time_type;
    let context = context::wrapper_type(class);
    let part = rule.checked_sub(class.rules.everys[state].start).map_or(Part::Clock, Part::Every);
    let machine = names.machine_of(&this);
    let clock = part.name(&class.layout);
    let position = number(rule - class.rules.first_timer(state, part));
    let state_name = name_of(&model.states[state].name);
    let machine_name = name_of(&model.owner.name);
    let keyword = if part == Part::Clock { "after" } else { "every" };
    let set = quote!(set(#position, __delay, #keyword, #state_name, #machine_name));
    let set = if state == ROOT {
        quote!(#machine.#clock.#set;)
    } else {
        let pattern = patterns::part(class, state, &quote!(#clock));
        quote!(if let #pattern = &mut #machine.active { #clock.#set; })
    };
    let lints = types::lints_in(class, state);
    let name = setter_name(rule);
    let delay = context::in_scope(class, body::expression(class, delay));
    quote! {
        #lints
        #[inline]
        fn #name(&mut #this, __cx: &mut #context) {
            let __delay: #time = #delay;
            #set
        }
    }
}
