//! What only save formats 1 and 2 need. Format 1 is all older binary saves and the oldest text, and format 2 is text.

mod timers;
mod waits;

use core::marker::PhantomData;

use serde::de::{DeserializeSeed, IntoDeserializer, SeqAccess};
use serde::ser::{SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

pub use timers::pair_timers;
pub use waits::{member_numbered, stop_named, stop_numbered};

use super::held::Component;
use super::shape::{Owner, PartSet, Saved, SavedPart};
use super::time::SavedTime;
use crate::engine::time::Time;

/// One of the empty parts that a binary save starts with.
///
/// A format without names cannot be peeked at, and format 1 has no mark. But its `active` is never empty. So a later
/// format first writes a machine in format 1 up to there, with nothing in it.
struct Blank<S>(SavedPart, PhantomData<S>);

pub fn blank_parts<S: Saved>() -> PartSet {
    Owner::<S>::MACHINE.parts(false).up_to(SavedPart::Active)
}

pub fn write_blanks<S: Saved, W: SerializeStruct>(members: &mut W) -> Result<(), W::Error> {
    for (position, part) in blank_parts::<S>().enumerate() {
        members.serialize_field(SavedPart::OF_A_MACHINE[position], &Blank::<S>(part, PhantomData))?;
    }
    Ok(())
}

impl<S: Saved> Serialize for Blank<S> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        match self.0 {
            SavedPart::StateTime => S::Time::zero().save(to),
            SavedPart::Sequence | SavedPart::Active => to.serialize_map(Some(0))?.end(),
            _ => to.serialize_seq(Some(0))?.end(),
        }
    }
}

/// Those of `parts` that format 1 had. Only `keep component`s held values then.
pub fn parts(parts: PartSet, components: &[Component]) -> PartSet {
    let had_held = components.iter().any(|component| component.is_kept);
    parts.keep_if(SavedPart::Held, had_held).keep_if(SavedPart::Buffered, false)
}

/// How many of the held values that the derive reads format 1 has. They come first.
pub fn held_count(components: &[Component], derived: &[&str]) -> usize {
    components.iter().filter(|component| component.is_kept && derived.contains(&component.loaded_key)).count()
}

/// Reads only some of a list of options, and gives `None` for the rest.
pub struct Shortened<A> {
    pub values: A,
    pub left: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Shortened<A> {
    type Error = A::Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, A::Error> {
        let Some(left) = self.left.checked_sub(1) else { return seed.deserialize(().into_deserializer()).map(Some) };
        self.left = left;
        self.values.next_element_seed(seed)
    }
}
