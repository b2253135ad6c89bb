//! Reads the enum of a machine's states by a list of their names.

use core::fmt::{self, Formatter, from_fn};

use serde::Deserializer;
use serde::de::{DeserializeSeed, EnumAccess, Error, Expected, Unexpected, VariantAccess, Visitor};

use crate::engine::states::States;
use crate::serde::excerpt::Excerpt;

/// Reads one of the states of the enum `name`, which have these `names`.
pub fn load_state<'de, S: States, D: Deserializer<'de>>(
    name: &'static str,
    names: &'static [&'static str],
    from: D,
) -> Result<S, D::Error> {
    let position = from.deserialize_enum(name, names, Enum(name, Variant(names)))?;
    Ok(S::VALUES[position])
}

struct Enum(&'static str, Variant);

impl<'de> Visitor<'de> for Enum {
    type Value = usize;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "enum {}", self.0)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<usize, A::Error> {
        let (position, content) = variant.variant_seed(self.1)?;
        content.unit_variant()?;
        Ok(position)
    }
}

/// Reads which of these variants it is.
struct Variant(&'static [&'static str]);

impl Variant {
    fn named(&self, name: &[u8]) -> Option<usize> {
        self.0.iter().position(|known| known.as_bytes() == name)
    }
}

impl<'de> DeserializeSeed<'de> for Variant {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<usize, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Variant {
    type Value = usize;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("variant identifier")
    }

    fn visit_u64<E: Error>(self, position: u64) -> Result<usize, E> {
        match usize::try_from(position) {
            Ok(position) if position < self.0.len() => Ok(position),
            _ => Err(E::invalid_value(Unexpected::Unsigned(position), &IndexBelow(self.0.len()))),
        }
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        match self.named(name.as_bytes()) {
            Some(position) => Ok(position),
            None => Err(E::unknown_variant(name, self.0)),
        }
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<usize, E> {
        match core::str::from_utf8(name) {
            Ok(name) => self.visit_str(name),
            Err(_) => Err(E::unknown_variant(lossy(name).as_str(), self.0)),
        }
    }
}

struct IndexBelow(usize);

impl Expected for IndexBelow {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "variant index 0 <= i < {}", self.0)
    }
}

/// The start of what `String::from_utf8_lossy` would give.
fn lossy(bytes: &[u8]) -> Excerpt {
    Excerpt::of(from_fn(|f| {
        bytes.utf8_chunks().try_for_each(|chunk| {
            let mark = if chunk.invalid().is_empty() { "" } else { "\u{fffd}" };
            write!(f, "{}{mark}", chunk.valid())
        })
    }))
}
