//! Reads the parts of a state or a machine, from a format with or without names.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use crate::serde::shape::{Owner, Saved, part};

/// Receives the parts that a save has, which may be more or fewer than their owner has now.
pub trait Parts<'de> {
    fn read<D: Deserializer<'de>>(&mut self, part: &'static str, from: D) -> Result<(), D::Error>;
}

/// The struct of an owner, whose parts go to `P`.
struct Struct<'a, S, P> {
    owner: Owner<S>,
    /// The parts that it has in this format.
    parts: &'static [&'static str],
    into: &'a mut P,
}

pub fn read_struct<'de, D: Deserializer<'de>>(
    owner: Owner<impl Saved>,
    from: D,
    is_buffered: bool,
    into: &mut impl Parts<'de>,
) -> Result<(), D::Error> {
    let parts = owner.parts(from.is_human_readable());
    let visitor = Struct { owner, parts, into };
    // serde's buffer refuses to give RON's `()` as a struct.
    if is_buffered {
        from.deserialize_any(visitor)
    } else {
        from.deserialize_struct(owner.struct_name(), parts, visitor)
    }
}

impl<'de, S: Saved, P: Parts<'de>> Visitor<'de> for Struct<'_, S, P> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the saved parts of `{}`", self.owner.name())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut seen = [false; part::OF_A_MACHINE.len()];
        while let Some(position) = map.next_key_seed(PartName(self.owner))? {
            let part = self.owner.possible_parts()[position];
            if core::mem::replace(&mut seen[position], true) {
                return Err(Error::duplicate_field(part));
            }
            map.next_value_seed(OnePart(part, &mut *self.into))?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<(), A::Error> {
        for (position, &part) in self.parts.iter().enumerate() {
            if parts.next_element_seed(OnePart(part, &mut *self.into))?.is_none() {
                let is_optional = matches!(part, part::STARTED | part::START_IN | part::START_AT);
                return if is_optional { Ok(()) } else { Err(Error::invalid_length(position, &self)) };
            }
        }
        Ok(())
    }

    /// RON spells a struct without fields like a unit, and cannot tell them apart when serde buffers it.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }
}

struct OnePart<'a, P>(&'static str, &'a mut P);

impl<'de, P: Parts<'de>> DeserializeSeed<'de> for OnePart<'_, P> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.1.read(self.0, from)
    }
}

/// Gives a position among the possible parts. An unknown part is an error, or a typo would silently reset a state.
struct PartName<S>(Owner<S>);

impl<'de, S: Saved> DeserializeSeed<'de> for PartName<S> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<usize, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl<S: Saved> Visitor<'_> for PartName<S> {
    type Value = usize;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the name of a part of `{}`", self.0.name())
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        let possible = self.0.possible_parts();
        possible.iter().position(|part| *part == name).ok_or_else(|| E::unknown_field(name, possible))
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<usize, E> {
        let text = core::str::from_utf8(name).map_err(|_| E::invalid_value(Unexpected::Bytes(name), &self))?;
        self.visit_str(text)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<usize, E> {
        let part = usize::try_from(number).ok().and_then(|position| self.0.shape().parts.get(position));
        let part = part.ok_or_else(|| E::invalid_value(Unexpected::Unsigned(number), &self))?;
        self.visit_str(part)
    }
}
