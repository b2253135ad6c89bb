//! What a save knows a timer by.

use core::fmt::{self, Formatter};

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer};

use crate::serde::excerpt::Excerpt;
use crate::serde::hash;
use crate::serde::mode::Mode;

/// A hash of each piece of a timer, which is all that loading needs.
#[derive(Clone, Copy, PartialEq)]
pub struct Fingerprint {
    pub delay: u16,
    pub guard: u16,
    pub target: u16,
    pub label: Option<u32>,
    /// Whether it is marked `#[serde(default)]`.
    pub is_new: bool,
    /// `None` in format 1.
    pub action: Option<u32>,
}

impl Fingerprint {
    /// The hash of a guard or a target that is not there.
    pub const ABSENT: u16 = 0x811c ^ 0x9dc5;

    pub fn of(text: &str) -> Self {
        let (label, rest) = split_label(text);
        let (rest, target) = rest.rsplit_once(" => ").unwrap_or((rest, ""));
        let (delay, guard) = rest.split_once(" if ").unwrap_or((rest, ""));
        Self {
            delay: short_hash(delay),
            guard: short_hash(guard),
            target: short_hash(target),
            label: label.map(|label| hash([label])),
            is_new: text.starts_with(NEW),
            action: None,
        }
    }

    /// Whether the delay and the guard are the same.
    pub fn is_alike(self, other: Self) -> bool {
        self.delay == other.delay && self.guard == other.guard
    }
}

const NEW: &str = "(new) ";

/// A timer's label without its `'`, and the text after that.
pub fn split_label(text: &str) -> (Option<&str>, &str) {
    let text = text.strip_prefix(NEW).unwrap_or(text);
    let parts = text.strip_prefix('\'').and_then(|text| text.split_once(": "));
    let labelled = parts.filter(|(label, _)| !label.contains(['\'', ' ']));
    labelled.map_or((None, text), |(label, rest)| (Some(label), rest))
}

pub fn short_hash(text: &str) -> u16 {
    let hash = hash([text]);
    (hash >> 16) as u16 ^ hash as u16
}

/// Writes a timer's text, of which binary formats get only the hashes.
pub struct Text(pub &'static str);

impl Serialize for Text {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        if to.is_human_readable() {
            return to.serialize_str(self.0);
        }
        let Fingerprint { delay, guard, target, label, is_new, .. } = Fingerprint::of(self.0);
        (delay, guard, target, label, is_new).serialize(to)
    }
}

/// Reads either form, and gives the text too if there is one.
pub struct TextSeed(pub Mode);

impl<'de> DeserializeSeed<'de> for TextSeed {
    type Value = (Fingerprint, Option<Excerpt>);

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        match self.0 {
            Mode::Text => from.deserialize_str(self),
            Mode::Described => from.deserialize_any(self),
            Mode::Bare => from.deserialize_tuple(5, self),
            Mode::Older => from.deserialize_tuple(3, self),
        }
    }
}

impl<'de> Visitor<'de> for TextSeed {
    type Value = (Fingerprint, Option<Excerpt>);

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the text of a timer")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        // Outside a literal no machine has one, so the timer would silently count as another.
        let odd_space = text.chars().find(|letter| letter.is_whitespace() && !letter.is_ascii());
        match odd_space.filter(|_| !split_label(text).1.contains(['"', '\''])) {
            Some(space) => Err(E::custom(format_args!("the timer `{text}` has {space:?} in place of a plain space"))),
            None => Ok((Fingerprint::of(text), Some(Excerpt::of(text)))),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut hashes: A) -> Result<Self::Value, A::Error> {
        let mut next = |position| hashes.next_element()?.ok_or_else(|| Error::invalid_length(position, &self));
        let [delay, guard, target] = [next(0)?, next(1)?, next(2)?];
        // Format 1 ends here.
        let label = hashes.next_element()?.flatten();
        let is_new = hashes.next_element()?.unwrap_or(false);
        Ok((Fingerprint { delay, guard, target, label, is_new, action: None }, None))
    }
}
