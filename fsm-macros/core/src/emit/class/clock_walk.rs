//! The walk that lends the active states' clocks to the engine.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::{patterns, sequences};
use crate::emit::spelling::number;
use crate::lower::class::{Class, Part, Slot, TOP};
use crate::model::{ROOT, StateId, WaitKind};

/// The engine's `fsm_clocks`, if the machine has any.
pub fn engine_method(class: &Class) -> Option<TokenStream> {
    let machine = class.names.machine();
    let time = &class.names.time_type;
    let own = own_clocks(class, ROOT).map(|(lane, part, clock)| {
        let field = part.name(&class.layout);
        visit(lane, &quote!({ let #field = &mut #machine.#field; #clock }))
    });
    let inner = visit_slot(class, &class.layout.slots[TOP], &quote!(&mut #machine.active));
    let visits: TokenStream = own.chain([inner, sequences::visit_lanes(class)]).collect();
    (!visits.is_empty()).then(|| {
        quote! {
            #[inline(always)]
            #[allow(unused_labels)]
            fn fsm_clocks(&mut self, mut visit: impl __fsm::FnMut(__fsm::ClockId, &mut __fsm::AnyClock<#time>)) {
                #visits
            }
        }
    })
}

/// Visits the clock in `lane`, unless the expression `find` leaves the block for want of one.
fn visit(lane: usize, find: &TokenStream) -> TokenStream {
    let lane = number(lane);
    quote! {
        'clock: {
            let (first_rule, is_tick, clock) = #find;
            visit(__fsm::ClockId { lane: #lane, first_rule, is_tick }, clock);
        }
    }
}

/// The lanes of `state`, each with its part, and the expression that finds the clock in that. Arms come later.
fn own_clocks<'c>(class: &'c Class, state: StateId) -> impl Iterator<Item = (usize, Part, TokenStream)> + 'c {
    let lanes = class.regions.clocks.first[state]..;
    lanes.zip(class.parts.timed(state)).filter_map(move |(lane, part)| {
        let field = part.name(&class.layout);
        let first_rule = number(class.rules.first_timer(state, part));
        if part != Part::Sequence {
            return Some((lane, part, quote!((#first_rule, false, #field.as_any()))));
        }
        let awaits = |kind| class.model.arms_of(state).any(|arm| arm.wait.kind == kind);
        let delay = awaits(WaitKind::Delay)
            .then(|| quote!(__fsm::Awaited::Delay(clock) => (#first_rule, false, clock.as_any()),));
        let tick =
            awaits(WaitKind::Tick).then(|| quote!(__fsm::Awaited::Tick(clock) => (#first_rule, true, clock.as_any()),));
        let has_clock = (delay.is_some() || tick.is_some()) && !sequences::has_lanes(class, state);
        has_clock.then(|| (lane, part, quote!(match &mut #field.awaited { #delay #tick _ => break 'clock })))
    })
}

/// Visits the clocks in `content`, which is that of `slot`.
///
/// All states share one call of `visit` for each lane, so that it is inlined once, and need not branch on the state.
fn visit_slot(class: &Class, slot: &Slot, content: &TokenStream) -> TokenStream {
    let own = find_clocks(class, slot, content).into_iter().map(|(lane, find)| visit(lane, &find));
    own.chain(visit_regions(class, slot, content)).collect()
}

/// For each lane, the expression that finds its clock in `content`. It does not go into regions.
fn find_clocks(class: &Class, slot: &Slot, content: &TokenStream) -> BTreeMap<usize, TokenStream> {
    let mut lanes = BTreeMap::<usize, Vec<TokenStream>>::new();
    for &state in slot.states.iter().filter(|state| **state != ROOT) {
        let variant = patterns::variant(class, state);
        for (lane, part, clock) in own_clocks(class, state) {
            let field = part.name(&class.layout);
            lanes.entry(lane).or_default().push(quote!(#variant { #field, .. } => #clock,));
        }
        for inner @ Slot { field, .. } in
            class.layout.slots_in(state).filter(|_| !class.model.states[state].has_regions())
        {
            for (lane, find) in find_clocks(class, inner, &quote!(#field)) {
                lanes.entry(lane).or_default().push(quote!(#variant { #field, .. } => #find,));
            }
        }
    }
    let choose = |(lane, arms): (usize, Vec<TokenStream>)| {
        let rest = patterns::other_variants(slot, arms.len(), &quote!(break 'clock));
        (lane, quote!(match #content { #(#arms)* #rest }))
    };
    lanes.into_iter().map(choose).collect()
}

/// Visits the clocks of the regions that are active in `content`.
fn visit_regions(class: &Class, slot: &Slot, content: &TokenStream) -> Option<TokenStream> {
    let arms = slot.states.iter().filter_map(|&state| {
        let inner = class.layout.slots_in(state).filter_map(|inner @ Slot { field, .. }| {
            let visits = match class.model.states[state].has_regions() {
                true => visit_slot(class, inner, &quote!(#field)),
                false => visit_regions(class, inner, &quote!(#field))?,
            };
            (!visits.is_empty()).then_some((field, visits))
        });
        let (fields, visits): (Vec<_>, Vec<_>) = inner.unzip();
        let variant = patterns::variant(class, state);
        (!fields.is_empty()).then(|| quote!(#variant { #(#fields,)* .. } => { #(#visits)* }))
    });
    let arms: Vec<_> = arms.collect();
    let rest = patterns::other_variants(slot, arms.len(), &quote!({}));
    (!arms.is_empty()).then(|| quote!(match #content { #(#arms)* #rest }))
}
