//! Reads a struct as a nested pair of its fields, so that structs with the same types share their code.

use core::fmt::{self, Formatter};

use serde::de::{DeserializeSeed, Error, Expected, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::missing::missing;

/// Reads the fields of the struct that Rust knows by `name`. `places` has an [`unread`] for each.
pub fn load_fields<'de, P: Places<'de>, D: Deserializer<'de>>(
    name: &'static str,
    fields: &'static [&'static str],
    places: P,
    from: D,
) -> Result<P::Values, D::Error> {
    from.deserialize_struct("Fields", fields, Reading(Outline { name, fields }, places))
}

/// The place for one field, and those for the rest. After the last stands `()`.
pub struct Unread<T, Rest>(Option<T>, Rest);

/// Puts the place for a field before the `rest`. The bound makes the compiler's error point at the field's type.
pub fn unread<'de, T: Deserialize<'de>, Rest>(rest: Rest) -> Unread<T, Rest> {
    Unread(None, rest)
}

/// The places for the fields from some position on.
pub trait Places<'de> {
    /// Their values, as in `(u8, (f32, ()))`.
    type Values;

    /// Reads all in their order. The first is at `position` in the struct.
    fn read_all<A: SeqAccess<'de>>(outline: Outline, position: usize, list: &mut A) -> Result<Self::Values, A::Error>;

    /// Reads the value of the field `name`, which is at `position` among these.
    fn read<A: MapAccess<'de>>(&mut self, position: usize, name: &'static str, map: &mut A) -> Result<(), A::Error>;

    /// Takes the values out.
    fn finish<E: Error>(self, names: &'static [&'static str]) -> Result<Self::Values, E>;
}

impl<'de, T: Deserialize<'de>, Rest: Places<'de>> Places<'de> for Unread<T, Rest> {
    type Values = (T, Rest::Values);

    fn read_all<A: SeqAccess<'de>>(outline: Outline, position: usize, list: &mut A) -> Result<Self::Values, A::Error> {
        let Some(first) = list.next_element()? else { return Err(Error::invalid_length(position, &outline)) };
        Ok((first, Rest::read_all(outline, position + 1, list)?))
    }

    fn read<A: MapAccess<'de>>(&mut self, position: usize, name: &'static str, map: &mut A) -> Result<(), A::Error> {
        match (position, &self.0) {
            (0, None) => self.0 = Some(map.next_value()?),
            (0, Some(_)) => return Err(Error::duplicate_field(name)),
            _ => return self.1.read(position - 1, name, map),
        }
        Ok(())
    }

    fn finish<E: Error>(self, names: &'static [&'static str]) -> Result<Self::Values, E> {
        let first = match self.0 {
            Some(first) => first,
            None => missing(names[0])?,
        };
        Ok((first, self.1.finish(&names[1..])?))
    }
}

/// The end of the fields. A key that leads here names none of them.
impl<'de> Places<'de> for () {
    type Values = ();

    fn read_all<A: SeqAccess<'de>>(_: Outline, _: usize, _: &mut A) -> Result<(), A::Error> {
        Ok(())
    }

    fn read<A: MapAccess<'de>>(&mut self, _: usize, _: &'static str, map: &mut A) -> Result<(), A::Error> {
        map.next_value::<IgnoredAny>().map(drop)
    }

    fn finish<E: Error>(self, _: &'static [&'static str]) -> Result<(), E> {
        Ok(())
    }
}

/// The names of a struct and of its fields.
#[derive(Clone, Copy)]
pub struct Outline {
    name: &'static str,
    fields: &'static [&'static str],
}

/// What a list that is too short should have been.
impl Expected for Outline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let count = self.fields.len();
        write!(f, "struct {} with {count} element{}", self.name, if count == 1 { "" } else { "s" })
    }
}

struct Reading<P>(Outline, P);

impl<'de, P: Places<'de>> Visitor<'de> for Reading<P> {
    type Value = P::Values;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", self.0.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<P::Values, A::Error> {
        P::read_all(self.0, 0, &mut list)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<P::Values, A::Error> {
        let Self(Outline { fields, .. }, mut places) = self;
        while let Some((position, name)) = map.next_key_seed(Field(fields))? {
            places.read(position, name, &mut map)?;
        }
        places.finish(fields)
    }
}

/// Reads a key, and gives the position and the name of that field. An unknown one is past the last.
struct Field(&'static [&'static str]);

impl Field {
    fn at(&self, position: Option<usize>) -> (usize, &'static str) {
        let found = position.and_then(|position| Some((position, *self.0.get(position)?)));
        found.unwrap_or((self.0.len(), ""))
    }

    fn named(&self, name: &[u8]) -> (usize, &'static str) {
        self.at(self.0.iter().position(|field| field.as_bytes() == name))
    }
}

impl<'de> DeserializeSeed<'de> for Field {
    type Value = (usize, &'static str);

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Field {
    type Value = (usize, &'static str);

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("field identifier")
    }

    fn visit_u64<E: Error>(self, position: u64) -> Result<Self::Value, E> {
        Ok(self.at(usize::try_from(position).ok()))
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(self.named(name.as_bytes()))
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        Ok(self.named(name))
    }
}
