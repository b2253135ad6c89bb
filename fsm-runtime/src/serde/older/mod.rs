//! What only save formats 1 and 2 need. Format 1 is all older binary saves and the oldest text, and format 2 is text.

mod timers;
mod waits;

use core::marker::PhantomData;

use serde::de::{DeserializeSeed, IntoDeserializer, SeqAccess};
use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

pub use timers::pair_timers;
pub use waits::{member_numbered, stop_named, stop_numbered};

use super::held::Component;
use super::shape::{Owner, Saved, SavedPart};
use super::time::SavedTime;
use crate::engine::time::Time;

/// One of the empty parts that a binary save starts with.
///
/// A format without names cannot be peeked at, and format 1 has no mark. But its `active` is never empty. So a later
/// format first writes a machine in format 1 up to there, with nothing in it.
pub struct Blank<S>(SavedPart, PhantomData<S>);

pub fn blanks<S: Saved>() -> impl Iterator<Item = (&'static str, Blank<S>)> {
    let parts = Owner::<S>::MACHINE.parts(false).take_while(|part| *part <= SavedPart::Active);
    SavedPart::OF_A_MACHINE.iter().copied().zip(parts.map(|part| Blank(part, PhantomData)))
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

/// Whether format 1 had a part that the machine has now. Only `keep component`s held values then.
pub fn has_part<S: Saved>(part: SavedPart) -> bool {
    match part {
        SavedPart::Held => S::COMPONENTS.iter().any(|component| component.is_kept),
        part => part != SavedPart::Buffered,
    }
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
