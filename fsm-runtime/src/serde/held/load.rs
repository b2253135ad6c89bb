//! Gives the derive for the struct of held values the keys that it expects.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::Component;
use super::keys::{Key, Keys};

pub struct HeldDeserializer<D> {
    pub from: D,
    pub components: &'static [Component],
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for HeldDeserializer<D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        derived: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.from.deserialize_struct(name, derived, Rekeyed(visitor, Keys { components: self.components, derived }))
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

struct Rekeyed<V>(V, Keys);

impl<'de, V: Visitor<'de>> Visitor<'de> for Rekeyed<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the values that `keep component`s hold")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, values: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(values)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.0.visit_map(Entries { map, keys: self.1, is_full: false })
    }
}

struct Entries<A> {
    map: A,
    keys: Keys,
    /// Whether the last key said that there is a value.
    is_full: bool,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entries<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(found) = self.map.next_key_seed(self.keys)? {
            match found {
                Key::Known { key, is_full } => {
                    self.is_full = is_full;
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
                Key::Unknown => self.map.next_value::<IgnoredAny>().map(drop)?,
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
