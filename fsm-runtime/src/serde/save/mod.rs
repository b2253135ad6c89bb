//! Writes a machine.

mod maps;
mod parts;

use serde::ser::{Error, SerializeStruct};
use serde::{Serialize, Serializer};

use super::mode::FORMAT;
use super::older;
use super::shape::{Owner, Saved, SavedPart};
use super::time::SavedTime;
use crate::engine::faults::{not_active, torn};
use crate::engine::states::States;
use crate::view::{Node, Part, Value, View, first};
pub(super) use maps::map_of_one;
use parts::{PartOf, start_in};

/// The values of a machine that can be saved.
pub trait Save: Value<State: Saved + Serialize, Time: SavedTime> + Serialize {
    /// Whether this is the struct of held values, with one for the component at this position.
    fn holds(&self, _component: usize) -> bool {
        false
    }
}

/// Writes a whole machine. One that `is_torn` has work under way that a save would lack.
pub fn save_machine<'v, V: Save, W: Serializer>(
    machine: &'v dyn View<'v, V>,
    is_torn: bool,
    to: W,
) -> Result<W::Ok, W::Error> {
    if is_torn {
        return Err(Error::custom(torn(V::State::MACHINE)));
    }
    first(machine, |node| Parts(node).serialize(to)).unwrap_or_else(|| not_active())
}

/// The struct of a state or of the machine.
struct Parts<'a, 'v, V: Value>(Node<'a, 'v, V>);

impl<V: Save> Serialize for Parts<'_, '_, V> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let Self(node) = self;
        let owner = Owner(node.state());
        refuse_unsaved(owner)?;
        // These come last, so leaving them out shifts nothing. A binary format could not tell that they are missing.
        let is_text = to.is_human_readable();
        let parts = owner
            .parts(is_text)
            .keep_if(SavedPart::Started, !is_text || !has_started(node))
            .keep_if(SavedPart::StartIn, !is_text || start_in(node).is_some())
            .keep_if(SavedPart::StartAt, matches!(start_in(node), Some((_, None))));
        let has_preface = !is_text && owner == Owner::MACHINE;
        let preface = if has_preface { older::blank_parts::<V::State>().len() + 2 } else { 0 };
        let mut members = to.serialize_struct(owner.struct_name(), preface + parts.len())?;
        if has_preface {
            older::write_blanks::<V::State, _>(&mut members)?;
            members.serialize_field("format", &FORMAT)?;
            members.serialize_field("layout", &V::State::LAYOUT)?;
        }
        for part in parts {
            members.serialize_field(part.name(), &PartOf(node, part))?;
        }
        members.end()
    }
}

fn has_started<V: Value>(machine: &Node<'_, '_, V>) -> bool {
    !machine.parts.iter().any(|part| matches!(part, Part::Started(false)))
}

fn refuse_unsaved<S: Saved, E: Error>(owner: Owner<S>) -> Result<(), E> {
    if owner.is_saved() {
        return Ok(());
    }
    let state = owner.name();
    Err(E::custom(format_args!("`{}` cannot be saved in `{state}`, which serde is told to skip", S::MACHINE)))
}
