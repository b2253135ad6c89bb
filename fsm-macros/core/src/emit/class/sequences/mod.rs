//! Sequences: the enums of their waits, their code, and how the engine finds those of the active states.

mod code;
mod frames;

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

pub use code::outlines;
pub use frames::{stored_type, vacancy, with_bindings};

use super::patterns;
use crate::emit::Output;
use crate::emit::spelling::{number, reads};
use crate::lower::class::{Class, Payload, Slot, TOP};
use crate::model::{ROOT, StateId, WaitKind};
use crate::tokens::generated;

pub fn emit(class: &Class, output: &mut Output) {
    for id in 0..class.model.sequences.len() {
        frames::emit(class, id, output);
        output.impls.extend(code::methods(class, id));
    }
}

/// The type in which `state` stores its sequence.
pub fn part_type(class: &Class, state: StateId) -> TokenStream {
    let Class { model, names, .. } = class;
    let frame = model.states[state].sequence.map(|id| names.applied(&model.sequences[id].frame));
    let (private, time) = (&names.private, &names.time_type);
    quote!(#private::Sequence<#frame, #time>)
}

/// The value of `question` about the `sequence` of `state`. False if the state is not active.
pub fn ask(class: &Class, machine: &TokenStream, state: StateId, question: &TokenStream) -> TokenStream {
    if state == ROOT {
        return quote!({ let sequence = &#machine.sequence; #question });
    }
    let pattern = patterns::part(class, state, &quote!(sequence));
    quote!(if let #pattern = &#machine.active { #question } else { false })
}

/// A closure that says whether a frame of the sequence of `state` can go on, given the optional `event`.
fn test(class: &Class, state: StateId, event: &TokenStream) -> TokenStream {
    let (this, method) = (class.names.receiver(), class.model.states[state].sequence.map(code::test_method));
    quote!(|__frame| #this.#method(__frame, #event, __cx))
}

/// The statement that returns the rule of the sequence of `state` if that waits for `__event`.
pub fn try_event(class: &Class, state: StateId) -> Option<TokenStream> {
    class.model.waits_of(state).find(|wait| matches!(wait.kind, WaitKind::On { .. }))?;
    let (rule, test) = (number(class.rules.of_sequence[&state]), test(class, state, &quote!(__fsm::Some(__event))));
    let takes =
        ask(class, &class.names.machine_of(&class.names.receiver()), state, &quote!(sequence.takes_event(#test)));
    Some(quote!(if (#takes) { return __fsm::Some(#rule); }))
}

/// Runs `statement` with the `sequence` of each of the `states` that is active, outermost first and then in order.
fn for_each(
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

/// The engine's items for the sequences that go on without an event or a timer.
pub fn engine_methods(class: &Class) -> Option<TokenStream> {
    let Class { model, names, rules, .. } = class;
    rules.of_sequence.first_key_value()?;
    let turns = for_each(class, rules.of_sequence.keys().copied(), (&names.machine(), &quote!(&)), &|state| {
        let rule = number(rules.of_sequence[&state]);
        quote!(if sequence.has_turn() { return __fsm::Some(#rule); })
    });
    let mut waits = rules.of_sequence.keys().flat_map(|state| model.waits_of(*state));
    let awaits_ticks = waits.any(|wait| matches!(wait.kind, WaitKind::Tick));
    let awaits_ticks = awaits_ticks.then(|| quote! { const AWAITS_TICKS: __fsm::bool = true; });
    let untils = choose_until(class);
    Some(quote! {
        #awaits_ticks
        #[inline]
        fn fsm_choose_turn(&self) -> __fsm::Option<__fsm::usize> { #turns __fsm::None }
        #untils
    })
}

fn choose_until(class: &Class) -> Option<TokenStream> {
    let Class { names, rules, conditions, .. } = class;
    let most = *conditions.untils.values().max()?;
    let (this, context) = (names.receiver(), super::context::wrapper_type(class));
    let tries = for_each(class, conditions.untils.keys().copied(), (&names.machine_of(&this), &quote!(&)), &|state| {
        let gate = (conditions.untils[&state] < most).then(|| quote!(!__only_clocks &&));
        let (rule, test) = (number(rules.of_sequence[&state]), test(class, state, &quote!(__fsm::None)));
        quote!(if #gate sequence.has_condition(#test) { return __fsm::Some(#rule); })
    });
    let reads = reads(&quote!(UNTIL_READS), most);
    Some(quote! {
        #reads
        #[inline]
        fn fsm_choose_until(&#this, __only_clocks: __fsm::bool, __cx: &mut #context) -> __fsm::Option<__fsm::usize> {
            #tries
            __fsm::None
        }
    })
}

/// The statement by which a rule runs the next stretch of the sequence of `state`.
pub fn run(class: &Class, state: StateId, payload: Payload) -> Option<TokenStream> {
    let Class { model, names, .. } = class;
    let id = model.states[state].sequence?;
    let (this, method, machine) =
        (names.receiver(), code::stretch_method(id), names.machine_of(&quote::format_ident!("__this")));
    let (owner, find) = if state == ROOT {
        (quote!(__fsm::None), quote!(__fsm::Some(&mut #machine.sequence)))
    } else {
        let (name, pattern) = (names.state(state), patterns::part(class, state, &quote!(sequence)));
        let find = quote!(if let #pattern = &mut #machine.active { __fsm::Some(sequence) } else { __fsm::None });
        (quote!(__fsm::Some(#name)), find)
    };
    let span = generated(model.sequences[id].keyword);
    let event = match payload {
        Payload::Unused | Payload::Moved => quote!(__event),
        Payload::Cloned => quote::quote_spanned!(span=> &mut __event.as_ref().map(|event| __fsm::copy_of(event))),
    };
    Some(quote! {
        __fsm::run_stretch(#this, #owner, |__this| #find, |__this, __frame, __next, __dt| {
            __this.#method(__frame, __next, __dt, #event, __cx);
        });
    })
}
