//! The one list of what a machine stores. Its types, constructors, `Debug` and saves all follow it.

use proc_macro2::Ident;
use quote::format_ident;

use super::{Components, Layout, SlotId, TOP};
use crate::model::{Form, Model, ROOT, StateId};

/// A field of `FrogMachine`, or of a state's variant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// A state's or the machine's clock, with its timers.
    Clock,
    /// The clock of the `every` with this position among its state's.
    Every(usize),
    /// Where a state's or the machine's sequence is, with its locals.
    Sequence,
    /// A state's arguments and fields.
    Fields,
    /// A state's children, or one of its regions.
    Inner(SlotId),
    /// The suspended contents of a slot.
    Stack(SlotId),
    /// The machine's outermost slot.
    Active,
    /// The last active child of each remembered state.
    History,
    /// The kept fields of the states that are not active.
    Kept,
    /// The builder's target, while it waits for the context.
    StartIn,
    /// The values that `keep component`s hold, and those that a `push` took off.
    Held,
    /// The record of the last `sync`, and for Bevy the states that have been left since.
    Synced,
    /// The events that a `buffer` has kept.
    Buffered,
    Journal,
    Queue,
}

impl Part {
    /// The field's name, which reflection shows.
    pub fn name(self, layout: &Layout) -> Ident {
        let name = match self {
            Self::Inner(slot) => return layout.slots[slot].field.clone(),
            Self::Every(position) => return format_ident!("every_{position}"),
            Self::Clock => "clock",
            Self::Sequence => "sequence",
            Self::Fields => "fields",
            Self::Active => "active",
            Self::Stack(_) => "suspended",
            Self::History => "history",
            Self::Kept => "kept",
            Self::StartIn => "start_in",
            Self::Held => "held",
            Self::Synced => "synced",
            Self::Buffered => "buffered",
            Self::Journal => "journal",
            Self::Queue => "queue",
        };
        format_ident!("{name}")
    }
}

pub struct Parts {
    /// The fields of `FrogMachine`.
    pub of_machine: Vec<Part>,
    /// For each state, the fields of its variant. The clock comes first, so that it has the same place in each.
    pub of_state: Vec<Vec<Part>>,
}

impl Parts {
    pub fn new(model: &Model, layout: &Layout, components: &Components) -> Self {
        let of_machine = present([
            (Part::Active, true),
            (Part::Stack(TOP), layout.slots[TOP].has_stack),
            (Part::Clock, model.states[ROOT].has_clock),
            (Part::History, !layout.remembered.is_empty()),
            (Part::Kept, !layout.keepers.is_empty()),
            (Part::StartIn, model.owner.form == Form::Class && model.starts_late()),
            (Part::Held, !components.held.is_empty()),
            (Part::Synced, !model.providers.is_empty() || model.options.bevy),
            (Part::Buffered, model.has_buffer()),
            (Part::Journal, model.journal.is_some() && model.options.alloc),
            (Part::Queue, true),
        ]);
        let running = |id: StateId| {
            let everys = (0..model.everys_of(id).count()).map(Part::Every);
            everys.chain(model.states[id].sequence.map(|_| Part::Sequence))
        };
        // The machine and the struct hold the root's own parts.
        let of_state = model.states.iter().enumerate().map(|(id, state)| {
            let own = [(Part::Clock, state.has_clock), (Part::Fields, !state.fields.is_empty())];
            let inner = layout.inner[id].iter().map(|slot| Part::Inner(*slot));
            let stack = (state.has_stack && id != ROOT).then(|| Part::Stack(layout.inner[id][0]));
            present(own).chain(running(id)).filter(|_| id != ROOT).chain(inner).chain(stack).collect()
        });
        Self { of_machine: of_machine.chain(running(ROOT)).collect(), of_state: of_state.collect() }
    }

    /// The parts of `state` that have a clock, in the order of their lanes. The root's are the machine's.
    pub fn timed(&self, state: StateId) -> impl Iterator<Item = Part> {
        let parts = if state == ROOT { &self.of_machine } else { &self.of_state[state] };
        parts.iter().copied().filter(|part| matches!(part, Part::Clock | Part::Every(_) | Part::Sequence))
    }

    pub fn machine_has(&self, part: Part) -> bool {
        self.of_machine.contains(&part)
    }

    pub fn state_has(&self, state: StateId, part: Part) -> bool {
        self.of_state[state].contains(&part)
    }
}

fn present<const N: usize>(parts: [(Part, bool); N]) -> impl Iterator<Item = Part> {
    parts.into_iter().filter_map(|(part, is_there)| is_there.then_some(part))
}
