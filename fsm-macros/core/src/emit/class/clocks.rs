//! Lends the active states' clocks to the engine, and evaluates the delays and guards of their timers.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{body, context, patterns, storage};
use crate::emit::spelling::number;
use crate::lower::class::{Class, Part, RuleId, Slot, TOP};
use crate::model::{CodeId, ROOT, StateId, Trigger};
use crate::tokens::name_of;

/// The engine's methods for clocks and timers. A method for each timer goes into `items`.
pub fn engine_methods(class: &Class, items: &mut TokenStream) -> TokenStream {
    let (this, context) = (class.names.receiver(), context::wrapper_type(class));
    let (mut setters, mut guards) = (Vec::new(), Vec::new());
    for (transition, &rule) in class.model.transitions.iter().zip(&class.rules.of_transition) {
        let Trigger::After(delay) = transition.trigger else { continue };
        items.extend(setter(class, transition.source, rule, delay));
        let (lints, call, rule) = (storage::lints_in(class, transition.source), set_timer(rule), number(rule));
        setters.push(quote!(#rule => { #call }));
        guards.extend(transition.guard.map(|guard| {
            let binding = body::binding(class, &this, &class.model.code[guard].places, false);
            let guard = body::guard(class, guard);
            let context = context::bindings(class, &guard);
            quote!(#lints #rule => { #context #binding if #guard { true } else { false } })
        }));
    }
    let clocks = active_clocks(class);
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
    quote!(#clocks #setters #guards)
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
    let (this, time, context) = (names.receiver(), &names.time_type, context::wrapper_type(class));
    let (machine, position) = (names.machine_of(&this), number(rule - class.rules.timers[state].start));
    let (state_name, machine_name) = (name_of(&model.states[state].name), name_of(&model.owner.name));
    let set = quote!(set(#position, __delay, #state_name, #machine_name));
    let set = if state == ROOT {
        quote!(#machine.clock.#set;)
    } else {
        let pattern = patterns::part(class, state, &quote!(clock));
        quote!(if let #pattern = &mut #machine.active { clock.#set; })
    };
    let (lints, name) = (storage::lints_in(class, state), setter_name(rule));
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

fn active_clocks(class: &Class) -> Option<TokenStream> {
    let count = Some(class.regions.clocks.count[ROOT]).filter(|count| *count > 0).map(number)?;
    let (machine, time) = (class.names.machine(), &class.names.time_type);
    let own = class.parts.machine_has(Part::Clock).then(|| lend(class, ROOT, &quote!(&mut #machine.clock)));
    let inner = clocks_in(class, &class.layout.slots[TOP], &quote!(&mut #machine.active));
    Some(quote! {
        #[inline(always)]
        fn fsm_clocks(&mut self) -> impl __fsm::ActiveClocks<'_, #time> {
            let mut __clocks: [__fsm::Option<__fsm::ActiveClock<'_, #time>>; #count] = [const { __fsm::None }; #count];
            #own
            #inner
            __clocks
        }
    })
}

fn lend(class: &Class, state: StateId, clock: &TokenStream) -> TokenStream {
    let (lane, first_rule) = (number(class.regions.clocks.first[state]), number(class.rules.timers[state].start));
    quote!(__clocks[#lane] = __fsm::Some((#first_rule, #clock));)
}

/// Lends the clocks in `content`, which is that of `slot`.
fn clocks_in(class: &Class, slot: &Slot, content: &TokenStream) -> Option<TokenStream> {
    let arms = slot.states.iter().filter_map(|&state| {
        let own =
            class.parts.state_has(state, Part::Clock).then(|| (quote!(clock), lend(class, state, &quote!(clock))));
        let inner = class.layout.slots_in(state).filter_map(|inner| {
            let field = &inner.field;
            Some((quote!(#field), clocks_in(class, inner, &quote!(#field))?))
        });
        let (bound, statements): (Vec<_>, Vec<_>) = own.into_iter().chain(inner).unzip();
        let variant = patterns::variant(class, state);
        (!bound.is_empty()).then(|| quote!(#variant { #(#bound,)* .. } => { #(#statements)* }))
    });
    let arms: Vec<_> = arms.collect();
    let rest = patterns::other_variants(slot, arms.len(), &quote!({}));
    (!arms.is_empty()).then(|| quote!(match #content { #(#arms)* #rest }))
}
