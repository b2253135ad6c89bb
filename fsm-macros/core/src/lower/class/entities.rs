//! Which of the stored values are marked `#[entities]`, for Bevy to map.

use proc_macro2::Span;
use syn::Attribute;

use super::{Class, Part, SlotId, TOP};
use crate::attributes::{MetaExt, last_name};
use crate::model::{EventSource, Field, ROOT, SequenceId, StateId};

/// Bevy's derives that read the mark.
const READERS: [&str; 3] = ["Component", "Resource", "MapEntities"];

pub fn is_mark(attr: &Attribute) -> bool {
    attr.is("entities")
}

/// Whether one of the derives among `attrs` reads the marks on its fields.
pub fn reads_marks(attrs: &[Attribute]) -> bool {
    let mut derives = attrs.iter().filter_map(|attr| attr.paths_in("derive")).flatten();
    derives.any(|path| READERS.iter().any(|name| last_name(&path) == name))
}

impl Class<'_> {
    /// The marked arguments and fields of `state`.
    pub fn marked_fields(&self, state: StateId) -> impl Iterator<Item = &Field> {
        self.model.states[state].fields.iter().filter(|field| field.attrs.iter().any(is_mark))
    }

    /// A mark on something in a part of `state`, or for the root of the machine.
    pub fn mark_in(&self, state: StateId, part: Part) -> Option<&Attribute> {
        let in_slot = |slot: SlotId| {
            let states = self.layout.slots[slot].states.iter();
            let mut parts = states.flat_map(|&state| self.parts.of_state[state].iter().map(move |&part| (state, part)));
            parts.find_map(|(state, part)| self.mark_in(state, part))
        };
        let inner_states = self.model.states[ROOT + 1..].iter();
        match part {
            Part::Fields => first_mark(self.model.states[state].fields.iter().map(|field| &field.attrs)),
            Part::Sequence => self.mark_in_sequence(self.model.states[state].sequence?),
            Part::Inner(slot) | Part::Stack(slot) => in_slot(slot),
            Part::Active => in_slot(TOP),
            Part::Kept => first_mark(inner_states.flat_map(|state| state.kept_fields()).map(|field| &field.attrs)),
            Part::StartIn => {
                let states = self.targets.with_arguments.iter().map(|state| &self.model.states[*state]);
                first_mark(states.flat_map(|state| state.arguments()).map(|field| &field.attrs))
            }
            Part::Held => first_mark(self.components.held.iter().map(|(held, _)| &self.model.providers[*held].attrs)),
            Part::Buffered => match &self.model.events.as_ref()?.source {
                EventSource::Generated { variants, .. } => {
                    first_mark(variants.iter().flat_map(|variant| &variant.payload).map(|field| &field.attrs))
                }
                EventSource::Existing(_) => None,
            },
            // Requests are left out here as they are from clones and saves.
            Part::Clock | Part::Every(_) | Part::History | Part::Synced | Part::Journal | Part::Queue => None,
        }
    }

    /// A mark on a stored local of this sequence, or of one that it waits for.
    pub fn mark_in_sequence(&self, id: SequenceId) -> Option<&Attribute> {
        let stops = self.model.reached_by(id).into_iter().flat_map(|id| self.model.sequences[id].stops());
        first_mark(stops.flat_map(|stop| stop.stored).map(|stored| &stored.attrs))
    }

    /// Whether every mark is on a field of a state with a derive of its own that reads it.
    pub fn states_read_all_marks(&self) -> bool {
        let is_read = |state: StateId| {
            reads_marks(&self.model.states[state].attrs) || self.mark_in(state, Part::Fields).is_none()
        };
        self.mark_in(ROOT, Part::Held).is_none()
            && (0..self.model.sequences.len()).all(|id| self.mark_in_sequence(id).is_none())
            && (ROOT + 1..self.model.states.len()).all(is_read)
    }

    /// The `#[state]` of a derived struct whose own derive would not reach the marks, and that maps nothing by hand.
    pub fn unmapped_state(&self) -> Option<Span> {
        let owner = &self.model.owner;
        let mut options = owner.attrs.iter().filter(|attr| attr.is("component")).filter_map(MetaExt::entries).flatten();
        owner.unmapped_state.filter(|_| !options.any(|option| option.is("map_entities")))
    }

    /// A mark on anything that the machine stores.
    pub fn mark(&self) -> Option<&Attribute> {
        self.parts.of_machine.iter().find_map(|part| self.mark_in(ROOT, *part))
    }
}

fn first_mark<'m>(attrs: impl Iterator<Item = &'m Vec<Attribute>>) -> Option<&'m Attribute> {
    attrs.flatten().find(|attr| is_mark(attr))
}
