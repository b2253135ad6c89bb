//! What a reader may ask of the format at hand.
//!
//! A writer knows only whether its format is text. So a binary save must serve with names and without: it has structs
//! and variants, which a format with names writes just as text has them.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, Unexpected, Visitor};

/// Announces format 3 in binary. A reader that is out of step finds a NaN in it, or a length that nothing fills.
pub const FORMAT: u32 = 0xffff_ff03;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Text that is read as it comes. It must be told what to expect.
    Text,
    /// It can say what comes next: a binary format with names, or anything that has been read into memory.
    Described,
    /// Format 3 without names.
    Bare,
    /// Format 1 without names.
    Older,
}

impl Mode {
    /// Takes note of the length of a map or a list. Text does not know one in advance, unless it is in memory.
    pub fn notice(&mut self, length: Option<usize>) {
        if *self == Self::Text && length.is_some() {
            *self = Self::Described;
        }
    }

    /// Reads a map, which a binary format with names may have as a struct, a variant or a list.
    pub fn map<'de, D: Deserializer<'de>, V: Visitor<'de>>(self, from: D, visitor: V) -> Result<V::Value, D::Error> {
        if self == Self::Described { from.deserialize_any(visitor) } else { from.deserialize_map(visitor) }
    }
}

/// A key as a save has it.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Name(&'a str),
    Number(u64),
}

/// Reads a key, and gives what `find` makes of it.
pub struct KeySeed<F> {
    /// `None` for the name of a field or a variant, and otherwise the mode of a map whose keys are strings.
    mode: Option<Mode>,
    find: F,
}

impl<T, F: FnMut(Key<'_>) -> T> KeySeed<F> {
    pub fn identifier(find: F) -> Self {
        Self { mode: None, find }
    }

    pub fn string(mode: Mode, find: F) -> Self {
        Self { mode: Some(mode), find }
    }
}

impl<'de, T, F: FnMut(Key<'_>) -> T> DeserializeSeed<'de> for KeySeed<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(mut self, from: D) -> Result<T, D::Error> {
        let mut found = None;
        KeyVisitor(&mut |key| found = Some((self.find)(key))).read(self.mode, from)?;
        let Some(found) = found else { return Err(Error::custom("the format gave no key")) };
        Ok(found)
    }
}

/// One type for all keys, so that the format's code for them is compiled once.
struct KeyVisitor<'a>(&'a mut dyn FnMut(Key<'_>));

impl KeyVisitor<'_> {
    fn read<'de, D: Deserializer<'de>>(self, mode: Option<Mode>, from: D) -> Result<(), D::Error> {
        match mode {
            None => from.deserialize_identifier(self),
            Some(Mode::Text) => from.deserialize_str(self),
            Some(Mode::Described) => from.deserialize_any(self),
            Some(Mode::Bare | Mode::Older) => from.deserialize_u32(self),
        }
    }
}

impl Visitor<'_> for KeyVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<(), E> {
        (self.0)(Key::Name(name));
        Ok(())
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<(), E> {
        let text = core::str::from_utf8(name).map_err(|_| E::invalid_value(Unexpected::Bytes(name), &self))?;
        self.visit_str(text)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        (self.0)(Key::Number(number));
        Ok(())
    }
}

/// Passes over a value for which the machine has no place.
pub fn ignore<'de, D: Deserializer<'de>>(from: D) -> Result<(), D::Error> {
    from.deserialize_ignored_any(IgnoredAny).map(drop)
}
