//! The code that leads from a machine to the sequences of its active states.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::class::patterns;
use crate::lower::class::{Class, Slot, TOP};
use crate::model::{ROOT, StateId};

/// The value of `question` about the `sequence` of `state`. False if the state is not active.
pub fn ask(class: &Class, machine: &TokenStream, state: StateId, question: &TokenStream) -> TokenStream {
    ask_or(class, machine, state, question, &quote!(false))
}

/// The same, with another value for a state that is not active.
pub fn ask_or(
    class: &Class,
    machine: &TokenStream,
    state: StateId,
    question: &TokenStream,
    otherwise: &TokenStream,
) -> TokenStream {
    if state == ROOT {
        return quote!({ let sequence = &#machine.sequence; #question });
    }
    let pattern = patterns::part(class, state, &quote!(sequence));
    quote!(if let #pattern = &#machine.active { #question } else { #otherwise })
}

/// Whether the sequence of `state` may come to a wait with arms.
pub fn has_lanes(class: &Class, state: StateId) -> bool {
    class.model.sequence_of(state).is_some_and(|sequence| sequence.has_arms)
}

/// Runs `statement` with the `sequence` of each of the `states` that is active, outermost first and then in order.
pub fn for_each(
    class: &Class,
    states: impl Iterator<Item = StateId>,
    (machine, borrow): (&TokenStream, &TokenStream),
    statement: &dyn Fn(StateId) -> TokenStream,
) -> TokenStream {
    let mut by_depth = BTreeMap::<_, Vec<_>>::new();
    states.for_each(|state| by_depth.entry(class.model.outwards(state).len()).or_default().push(state));
    let level = |states: &Vec<StateId>| {
        if states[..] != [ROOT] {
            return in_slot(class, &class.layout.slots[TOP], &quote!(#borrow #machine.active), states, statement);
        }
        let statement = statement(ROOT);
        Some(quote!({ let sequence = #borrow #machine.sequence; #statement }))
    };
    by_depth.values().filter_map(level).collect()
}

/// The same within `content`, which is that of `slot`, for `states` that are equally deep.
fn in_slot(
    class: &Class,
    slot: &Slot,
    content: &TokenStream,
    states: &[StateId],
    statement: &dyn Fn(StateId) -> TokenStream,
) -> Option<TokenStream> {
    let arms = slot.states.iter().filter_map(|&state| {
        let variant = patterns::variant(class, state);
        if states.binary_search(&state).is_ok() {
            let statement = statement(state);
            return Some(quote!(#variant { sequence, .. } => { #statement }));
        }
        let inner = class.layout.slots_in(state).filter_map(|inner @ Slot { field, .. }| {
            Some((field, in_slot(class, inner, &quote!(#field), states, statement)?))
        });
        let (fields, statements): (Vec<_>, Vec<_>) = inner.unzip();
        (!fields.is_empty()).then(|| quote!(#variant { #(#fields,)* .. } => { #(#statements)* }))
    });
    let arms: Vec<_> = arms.collect();
    let rest = patterns::other_variants(slot, arms.len(), &quote!({}));
    (!arms.is_empty()).then(|| quote!(match #content { #(#arms)* #rest }))
}
