//! Reads maps whose keys are states.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::serde::shape::Saved;

/// Receives the entries of such a map.
pub trait Entries<'de, S> {
    /// Reads the value for `state`. A map that `is_buffered` can say what kind of value that is, as not all formats can.
    fn read<D: Deserializer<'de>>(&mut self, state: S, from: D, is_buffered: bool) -> Result<(), D::Error>;
}

/// Gives the number of entries.
pub fn read_map<'de, S: Saved + Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    into: &mut impl Entries<'de, S>,
) -> Result<usize, D::Error> {
    from.deserialize_map(Map(into, PhantomData))
}

struct Map<'a, S, E>(&'a mut E, PhantomData<S>);

impl<'de, S: Saved + Deserialize<'de>, E: Entries<'de, S>> Visitor<'de> for Map<'_, S, E> {
    type Value = usize;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a map whose keys are states of `{}`", S::MACHINE)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<usize, A::Error> {
        let (knows_length, mut count) = (map.size_hint().is_some(), 0);
        while let Some(state) = map.next_key_seed(StateName(PhantomData))? {
            map.next_value_seed(Entry { into: &mut *self.0, state, knows_length })?;
            count += 1;
        }
        Ok(count)
    }
}

struct Entry<'a, S, E> {
    into: &'a mut E,
    state: S,
    knows_length: bool,
}

impl<'de, S, E: Entries<'de, S>> DeserializeSeed<'de> for Entry<'_, S, E> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        // Text does not give a map's length before its entries, so this one has been read into memory.
        let is_buffered = self.knows_length && from.is_human_readable();
        self.into.read(self.state, from, is_buffered)
    }
}

/// Reads a state. In text that is asked for as a name, since not every format can give a map's key as an enum.
pub struct StateName<S>(pub PhantomData<S>);

impl<'de, S: Saved + Deserialize<'de>> DeserializeSeed<'de> for StateName<S> {
    type Value = S;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S, D::Error> {
        if from.is_human_readable() { from.deserialize_identifier(self) } else { S::deserialize(from) }
    }
}

impl<'de, S: Saved + Deserialize<'de>> Visitor<'de> for StateName<S> {
    type Value = S;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the name of a state of `{}`", S::MACHINE)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<S, E> {
        S::deserialize(name.into_deserializer())
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<S, E> {
        let text = core::str::from_utf8(name).map_err(|_| E::invalid_value(Unexpected::Bytes(name), &self))?;
        self.visit_str(text)
    }
}
