//! The code that takes the slots apart and puts them together. The format itself is the runtime's business.

mod load;
mod save;

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Direction;
use super::attributes::{is_covered, is_skipped};
use crate::emit::class::{kept, start_in, storage};
use crate::lower::class::{Class, Part, SlotId};
use crate::model::{ROOT, StateId, Transition, Trigger};
use crate::signatures::GenericsExt;
use crate::tokens::name_of;

/// Joins any number of values into nested pairs, evenly so as to stay within the compiler's recursion limit.
fn pairs(values: &[TokenStream]) -> TokenStream {
    match values {
        [] => quote!(()),
        [only] => only.clone(),
        _ => {
            let (first, second) = values.split_at(values.len() / 2);
            let first = pairs(first);
            let second = pairs(second);
            quote!((#first, #second))
        }
    }
}

pub fn impls(class: &Class) -> TokenStream {
    let save = is_covered(class, ROOT, Direction::Save).then(|| save::save(class));
    let load = is_covered(class, ROOT, Direction::Load).then(|| load::load(class));
    let shapes = shapes(class);
    quote!(use __fsm::saves as __saves; #shapes #save #load)
}

fn shapes(class: &Class) -> TokenStream {
    let ty = &class.names.state_type;
    let shapes = (0..class.model.states.len()).map(|state| shape(class, state)).collect::<Vec<_>>();
    let remembered = class.layout.remembered.iter().map(|state| class.names.state(*state)).collect::<Vec<_>>();
    let unsaved = class.model.state_ids().filter(|state| is_skipped(class, *state, Direction::Save));
    let unsaved = unsaved.map(|state| class.names.state(state)).collect::<Vec<_>>();
    quote! {
        #[automatically_derived]
        impl __saves::Saved for #ty {
            const SHAPES: &'static [__saves::Shape] = &[#(#shapes),*];
            const REMEMBERED: &'static [Self] = &[#(#remembered),*];
            const UNSAVED: &'static [Self] = &[#(#unsaved),*];
        }
    }
}

fn shape(class: &Class, id: StateId) -> TokenStream {
    let timers: Vec<_> = class.model.timers_of(id).map(|(_, timer)| timer_label(class, timer)).collect();
    let stored = if id == ROOT { &class.parts.of_machine } else { &class.parts.of_state[id] };
    let saved: BTreeSet<_> = stored.iter().flat_map(|part| saved_as(class, *part, !timers.is_empty())).collect();
    if saved.is_empty() {
        return quote!(__saves::Shape::BARE);
    }
    let parts = saved.into_iter().map(|key| format_ident!("{}", key.constant()));
    quote!(__saves::Shape { parts: &[#(__saves::#parts),*], timers: &[#(#timers),*] })
}

/// The entries of a saved state or machine, in the order that they are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Fields,
    StateTime,
    Timers,
    Active,
    History,
    Kept,
    Held,
    Started,
    StartIn,
}

impl Key {
    fn constant(self) -> &'static str {
        ["FIELDS", "STATE_TIME", "TIMERS", "ACTIVE", "HISTORY", "KEPT", "HELD", "STARTED", "START_IN"][self as usize]
    }
}

fn saved_as(class: &Class, part: Part, has_timers: bool) -> &'static [Key] {
    match part {
        Part::Fields => &[Key::Fields],
        Part::Clock if has_timers => &[Key::StateTime, Key::Timers],
        Part::Clock => &[Key::StateTime],
        Part::Inner(_) | Part::Active => &[Key::Active],
        Part::History => &[Key::History],
        Part::Kept => &[Key::Kept],
        Part::Held => &[Key::Held],
        Part::StartIn => &[Key::StartIn],
        Part::Queue if class.model.starts_late() => &[Key::Started],
        Part::Queue | Part::Synced | Part::Journal => &[],
    }
}

/// What a save knows a timer by.
fn timer_label(class: &Class, timer: &Transition) -> String {
    let written = |code| class.model.text_of(code);
    let delay = if let Trigger::After(delay) = timer.trigger { written(delay) } else { String::new() };
    let guard = timer.guard.map(|guard| format!(" if {}", written(guard)));
    let target = timer.target.as_ref().map(|to| format!(" => {}", name_of(&class.model.states[to.state].name)));
    delay + &guard.unwrap_or_default() + &target.unwrap_or_default()
}

/// Whether saves have an entry for `slot`. They have none for a skipped region, or inside a skipped state.
fn has_entry(class: &Class, slot: SlotId, direction: Direction) -> bool {
    is_covered(class, class.layout.slots[slot].namesake, direction)
}

/// The slots that hold states, which leaves out the one around a machine's own regions.
fn saved_slots(class: &Class) -> impl Iterator<Item = SlotId> {
    (0..class.layout.slots.len()).filter(|slot| class.layout.slots[*slot].states != [ROOT])
}

/// The `where` clause of every `impl` for one direction: the struct's own, and what serde's derives came to.
fn serde_bounds(class: &Class, direction: Direction) -> TokenStream {
    let generics = &class.model.owner.generics;
    if generics.params.is_empty() {
        return TokenStream::new();
    }
    let covered = |state: &StateId| is_covered(class, *state, direction);
    let fields = class.model.state_ids().filter(|state| class.parts.state_has(*state, Part::Fields)).filter(covered);
    let waiting =
        class.targets.with_arguments.iter().copied().filter(|_| class.parts.machine_has(Part::StartIn)).filter(covered);
    let structs = (fields.map(|state| class.names.fields_type(state)))
        .chain(
            class
                .layout
                .keepers
                .iter()
                .copied()
                .filter(covered)
                .map(|state| kept::struct_name(class, state))
                .collect::<Vec<_>>(),
        )
        .chain(waiting.map(|state| start_in::struct_name(class, state)).collect::<Vec<_>>());
    let structs = structs
        .map(|name| class.names.applied(&name))
        .chain(class.parts.machine_has(Part::Held).then(|| storage::part_type(class, ROOT, Part::Held)));
    let own = generics.predicates().map(|bound| class.names.without_self(bound.clone())).collect::<Vec<_>>();
    let bound = if direction == Direction::Save { quote!(Serialize) } else { quote!(Deserialize<'__de>) };
    quote!(where #(#own,)* #(#structs: __saves::#bound,)*)
}

fn implement_serde(
    class: &Class,
    direction: Direction,
    of: &TokenStream,
    ty: &TokenStream,
    items: &TokenStream,
) -> TokenStream {
    let generics = &class.model.owner.generics;
    let bounds = serde_bounds(class, direction);
    let own = generics.listed_for_impl();
    let parameters = if direction == Direction::Load { quote!(<'__de, #own>) } else { quote!(<#own>) };
    quote!(#[automatically_derived] impl #parameters __saves::#of for #ty #bounds { #items })
}
