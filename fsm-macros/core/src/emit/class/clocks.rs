//! Lends the active states' clocks to the engine, and evaluates the delays and guards of their timers.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{body, choices, context, patterns, sequences, types};
use crate::emit::spelling::number;
use crate::lower::class::{Class, Part, RuleId, Slot, TOP};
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

fn active_clocks(class: &Class) -> Option<TokenStream> {
    let machine = class.names.machine();
    let time = &class.names.time_type;
    let own = single_clocks(class, ROOT).enumerate().map(|(lane, part)| {
        let lane = number(lane);
        let first_rule = number(class.rules.first_timer(ROOT, part));
        let field = part.name(&class.layout);
        let may_be_wait = part == Part::Sequence;
        let id = quote!(__fsm::ClockId { lane: #lane, first_rule: #first_rule, may_be_wait: #may_be_wait });
        match part {
            Part::Sequence => quote!(if let __fsm::Some(clock) = #machine.#field.clock() { visit(#id, clock); }),
            _ => quote!(visit(#id, &mut #machine.#field);),
        }
    });
    let own: TokenStream = own.collect();
    let inner = visit_clocks(class, &class.layout.slots[TOP], &quote!(&mut #machine.active));
    let lanes = sequences::visit_lanes(class);
    (!own.is_empty() || inner.is_some() || !lanes.is_empty()).then(|| {
        quote! {
            #[inline(always)]
            fn fsm_clocks(&mut self, mut visit: impl __fsm::FnMut(__fsm::ClockId, &mut __fsm::AnyClock<#time>)) {
                #own
                #inner
                #lanes
            }
        }
    })
}

/// The parts of `state` that have at most one clock. A sequence with arms comes after them.
fn single_clocks<'c>(class: &'c Class, state: StateId) -> impl Iterator<Item = Part> + 'c {
    class.parts.timed(state).filter(move |part| *part != Part::Sequence || !sequences::has_lanes(class, state))
}

/// Visits the clocks in `content`, which is that of `slot`.
fn visit_clocks(class: &Class, slot: &Slot, content: &TokenStream) -> Option<TokenStream> {
    let own: TokenStream = (0..).map_while(|position| visit_own_clock(class, slot, content, position)).collect();
    let inner = visit_inner_clocks(class, slot, content);
    (!own.is_empty() || inner.is_some()).then(|| quote!(#own #inner))
}

/// Visits the clock at `position` among the active state's own.
///
/// All states of a slot share one call of `visit`, so that it is inlined once, and need not branch on the state.
fn visit_own_clock(class: &Class, slot: &Slot, content: &TokenStream, position: usize) -> Option<TokenStream> {
    let states = slot.states.iter().filter(|state| **state != ROOT);
    let timed: Vec<_> = states.filter_map(|&state| Some((state, single_clocks(class, state).nth(position)?))).collect();
    let lane = number(class.regions.clocks.first[timed.first()?.0] + position);
    let arms = timed.iter().map(|&(state, part)| {
        let variant = patterns::variant(class, state);
        let field = part.name(&class.layout);
        let first_rule = number(class.rules.first_timer(state, part));
        let clock = match part {
            Part::Sequence => quote!(if let __fsm::Some(clock) = #field.clock() { clock } else { break 'clock }),
            _ => quote!(#field.as_any()),
        };
        quote!(#variant { #field, .. } => (#first_rule, #clock),)
    });
    let rest = patterns::other_variants(slot, timed.len(), &quote!(break 'clock));
    let may_be_wait = timed.iter().any(|(_, part)| *part == Part::Sequence);
    let label = (rest.is_some() || may_be_wait).then(|| quote!('clock:));
    Some(quote! {
        #label {
            let (first_rule, clock) = match #content {
                #(#arms)*
                #rest
            };
            visit(__fsm::ClockId { lane: #lane, first_rule, may_be_wait: #may_be_wait }, clock);
        }
    })
}

fn visit_inner_clocks(class: &Class, slot: &Slot, content: &TokenStream) -> Option<TokenStream> {
    let arms = slot.states.iter().filter_map(|&state| {
        let inner = class
            .layout
            .slots_in(state)
            .filter_map(|inner @ Slot { field, .. }| Some((field, visit_clocks(class, inner, &quote!(#field))?)));
        let (fields, visits): (Vec<_>, Vec<_>) = inner.unzip();
        let variant = patterns::variant(class, state);
        (!fields.is_empty()).then(|| quote!(#variant { #(#fields,)* .. } => { #(#visits)* }))
    });
    let arms: Vec<_> = arms.collect();
    let rest = patterns::other_variants(slot, arms.len(), &quote!({}));
    (!arms.is_empty()).then(|| quote!(match #content { #(#arms)* #rest }))
}
