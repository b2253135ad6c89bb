//! Watches the keys that a user's derive reads for a state's fields, and takes out those that have moved elsewhere.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::Moves;
use crate::serde::excerpt::Excerpt;
use crate::serde::load::Note;
use crate::serde::mode::{Key, KeySeed};
use crate::serde::shape::Saved;

pub struct Watch<'a, S, M> {
    /// The number of the state, unless it is gone.
    pub owner: Option<usize>,
    /// One for each kept field of the machine.
    pub notes: &'a mut [Note],
    pub moves: &'a mut M,
    /// The first key that has no place.
    pub stray: &'a mut Option<Excerpt>,
    pub state: PhantomData<S>,
}

pub struct Watched<'a, D, S, M>(pub D, pub Watch<'a, S, M>);

impl<'de, D: Deserializer<'de>, S: Saved + Deserialize<'de>, M: Moves<'de>> Deserializer<'de> for Watched<'_, D, S, M> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        derived: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_struct(name, derived, Struct { inner: visitor, derived, watch: self.1 })
    }

    /// With a `flatten` on a field, the derive asks for a map, and any key may have a place.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_map(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Wraps first the derive's visitor, and then the format's map.
struct Struct<'a, T, S, M> {
    inner: T,
    /// The keys that the derive reads.
    derived: &'static [&'static str],
    watch: Watch<'a, S, M>,
}

impl<'de, V: Visitor<'de>, S: Saved + Deserialize<'de>, M: Moves<'de>> Visitor<'de> for Struct<'_, V, S, M> {
    type Value = V::Value;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(fields)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(Struct { inner: map, derived: self.derived, watch: self.watch })
    }
}

enum Found {
    Derived(&'static str),
    Numbered(u64),
    /// The kept field at this position has come from here.
    Moved(usize),
    Stray(Excerpt),
}

impl<'de, S: Saved + Deserialize<'de>, M> Watch<'_, S, M> {
    fn find(&mut self, key: Key<'_>, derived: &[&'static str]) -> Found {
        let name = match key {
            Key::Name(name) => name,
            Key::Number(number) => return Found::Numbered(number),
        };
        if let Some(name) = derived.iter().find(|known| **known == name) {
            for (field, note) in S::KEPT.iter().zip(&mut *self.notes) {
                note.is_read |= Some(field.owner) == self.owner && field.names.contains(name);
            }
            return Found::Derived(name);
        }
        let moved = S::KEPT.iter().position(|field| field.has_come_from::<S>(self.owner, name));
        moved.map_or_else(|| Found::Stray(Excerpt::of(name)), Found::Moved)
    }
}

impl<'de, A: MapAccess<'de>, S: Saved + Deserialize<'de>, M: Moves<'de>> MapAccess<'de> for Struct<'_, A, S, M> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        let Self { inner: map, derived, watch } = self;
        while let Some(found) = map.next_key_seed(KeySeed::identifier(|key| watch.find(key, derived)))? {
            match found {
                Found::Derived(name) => return seed.deserialize(name.into_deserializer()).map(Some),
                Found::Numbered(number) => return seed.deserialize(number.into_deserializer()).map(Some),
                // The derive sees it too, for `deny_unknown_fields`.
                Found::Stray(name) => {
                    watch.stray.get_or_insert(name);
                    return seed.deserialize(name.as_str().into_deserializer()).map(Some);
                }
                Found::Moved(field) => {
                    map.next_value_seed(Moved(&mut *watch.moves, field))?;
                    watch.notes[field].is_read_elsewhere = true;
                }
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.inner.next_value_seed(seed)
    }
}

struct Moved<'a, M>(&'a mut M, usize);

impl<'de, M: Moves<'de>> DeserializeSeed<'de> for Moved<'_, M> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.read(self.1, from)
    }
}
