//! Gives the derive for the struct of held values the keys that it expects.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::Component;
use super::keys::{Key, Keys};
use crate::serde::excerpt::Excerpt;
use crate::serde::load::Note;
use crate::serde::mode::Mode;
use crate::serde::older;

pub struct HeldDeserializer<'a, D> {
    pub from: D,
    pub mode: Mode,
    pub tally: Tally<'a>,
}

/// Notes which components a save has, and the first value that belongs to none.
pub struct Tally<'a> {
    pub components: &'static [Component],
    /// One for each component.
    pub notes: &'a mut [Note],
    pub left_over: &'a mut Option<Excerpt>,
}

impl Tally<'_> {
    /// Refuses a value that is left over beside a new `keep component`.
    pub fn judge<E: Error>(&self) -> Result<(), E> {
        let mut all = self.components.iter().zip(&*self.notes);
        let new = all.find(|(component, note)| component.is_kept && !component.is_new && !note.is_read);
        let (Some(old), Some((Component { name, .. }, _))) = (&*self.left_over, new) else { return Ok(()) };
        let key = old.as_str().split_once('.').map_or("", |(_, key)| key);
        Err(E::custom(format_args!(
            "the save holds the component `{old}`, which is gone, and `keep component {name}` is new: \
             put `#[serde(alias = \"{key}\")]` on that if they are the same, or else `#[serde(default)]`"
        )))
    }
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for HeldDeserializer<'_, D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        derived: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let keys = Keys { components: self.tally.components, derived };
        self.from.deserialize_struct(name, derived, Rekeyed { visitor, keys, mode: self.mode, tally: self.tally })
    }

    /// With a `flatten` on a component, the derive asks for a map, whose keys stay as they are.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.from.deserialize_map(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct Rekeyed<'a, V> {
    visitor: V,
    keys: Keys,
    mode: Mode,
    tally: Tally<'a>,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Rekeyed<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the values that `keep component`s hold")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, values: A) -> Result<V::Value, A::Error> {
        let is_older = self.mode == Mode::Older;
        let left = if is_older { older::held_count(self.keys.components, self.keys.derived) } else { usize::MAX };
        self.visitor.visit_seq(older::Shortened { values, left })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_map(Entries { map, keys: self.keys, tally: self.tally, is_full: false })
    }
}

struct Entries<'a, A> {
    map: A,
    tally: Tally<'a>,
    keys: Keys,
    /// Whether the last key said that there is a value.
    is_full: bool,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entries<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(found) = self.map.next_key_seed(self.keys)? {
            match found {
                Key::Known { key, is_full } => {
                    self.is_full = is_full;
                    let notes = self.tally.components.iter().zip(&mut *self.tally.notes);
                    notes.for_each(|(component, note)| note.is_read |= component.loaded_key == key);
                    return seed.deserialize(key.into_deserializer()).map(Some);
                }
                Key::Ambiguous(name) => {
                    if self.map.next_value::<Option<IgnoredAny>>()?.is_some() {
                        return Err(Error::custom(format_args!(
                            "the save does not say which `keep component {name}` holds its value: \
                             put `#[serde(alias = \"{name}\")]` on the one that does"
                        )));
                    }
                }
                Key::Unknown(key) => {
                    *self.tally.left_over = self.tally.left_over.or(key);
                    self.map.next_value::<IgnoredAny>()?;
                }
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        if self.is_full { self.map.next_value_seed(Full(seed)) } else { self.map.next_value_seed(seed) }
    }
}

/// Wraps in turn the seed, the deserializer and the visitor of an option that is known to hold a value.
struct Full<T>(T);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Full<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Full(from))
    }
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Full<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_option(Full(visitor))
    }

    /// For a component that is skipped in loading.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_ignored_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Full<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(from)
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_some(Null(PhantomData))
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.visit_none()
    }
}

/// Gives whatever is written as `null`: a unit or `None`, in any number of newtypes.
struct Null<E>(PhantomData<E>);

impl<'de, E: Error> Deserializer<'de> for Null<E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }
}
