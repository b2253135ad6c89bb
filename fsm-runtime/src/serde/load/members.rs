//! Reads a struct of the runtime's own whose members depend on the mode, which a derive could not pass on.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use crate::serde::excerpt::Excerpt;
use crate::serde::mode::{Key, KeySeed};

/// Receives the members of a struct.
pub trait Members<'de> {
    /// What tells them apart.
    type Member;

    fn read<D: Deserializer<'de>>(&mut self, member: Self::Member, from: D) -> Result<(), D::Error>;
}

/// Reads one member.
pub struct One<'a, M, K>(pub &'a mut M, pub K);

impl<'de, M: Members<'de>> DeserializeSeed<'de> for One<'_, M, M::Member> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.read(self.1, from)
    }
}

/// A struct of up to 32 members, which `into` knows by their positions among the `names`.
pub struct Struct<'a, M> {
    pub name: &'static str,
    pub names: &'static [&'static str],
    pub into: &'a mut M,
}

impl<'de, M: Members<'de, Member = usize>> DeserializeSeed<'de> for Struct<'_, M> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_struct(self.name, self.names, self)
    }
}

impl<'de, M: Members<'de, Member = usize>> Visitor<'de> for Struct<'_, M> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", self.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut position = 0;
        while position < self.names.len() && members.next_element_seed(One(&mut *self.into, position))?.is_some() {
            position += 1;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut names = Names::new(self.names);
        while let Some(position) = names.next(&mut members)? {
            members.next_value_seed(One(&mut *self.into, position))?;
        }
        Ok(())
    }
}

/// Reads the keys of a struct. An unknown one is an error, or a typo would silently reset something.
pub struct Names {
    names: &'static [&'static str],
    /// A bit for each that has been read.
    seen: u32,
}

impl Names {
    pub fn new(names: &'static [&'static str]) -> Self {
        Self { names, seen: 0 }
    }

    fn position(&self, key: Key<'_>) -> Result<usize, Excerpt> {
        match key {
            Key::Name(name) => self.names.iter().position(|known| *known == name).ok_or_else(|| Excerpt::of(name)),
            Key::Number(number) => Err(Excerpt::of(number)),
        }
    }

    /// The position of the next key among the names.
    pub fn next<'de, A: MapAccess<'de>>(&mut self, members: &mut A) -> Result<Option<usize>, A::Error> {
        let found = members.next_key_seed(KeySeed::identifier(|key| self.position(key)))?;
        let Some(found) = found else { return Ok(None) };
        let position = found.map_err(|name| Error::unknown_field(name.as_str(), self.names))?;
        if self.seen & 1 << position != 0 {
            return Err(Error::duplicate_field(self.names[position]));
        }
        self.seen |= 1 << position;
        Ok(Some(position))
    }
}
