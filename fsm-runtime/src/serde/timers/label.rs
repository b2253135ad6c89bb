//! What a save knows a timer by.

use core::fmt::{self, Formatter};

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An `after` of the machine.
pub struct Label {
    /// As written: `delay`, then ` if guard` and ` => Target` where it has them.
    pub text: &'static str,
    /// A hash of all else that it does, or zero if there is nothing.
    pub action: u32,
    /// The names that serde is given for its target.
    pub target_aliases: &'static [&'static str],
}

/// A hash of each piece of a label, which is all that loading needs.
#[derive(Clone, Copy, Default)]
pub struct Fingerprint {
    pub delay: u16,
    pub guard: u16,
    pub target: u16,
    /// `None` if the save does not say.
    pub action: Option<u32>,
}

impl Fingerprint {
    pub fn of(text: &str) -> Self {
        let (rest, target) = text.rsplit_once(" => ").unwrap_or((text, ""));
        let (delay, guard) = rest.split_once(" if ").unwrap_or((rest, ""));
        Self { delay: hash(delay), guard: hash(guard), target: hash(target), action: None }
    }
}

/// 32-bit FNV-1a, folded in half. Spacing does not count.
pub fn hash(text: &str) -> u16 {
    let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let hash = bytes.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (hash >> 16) as u16 ^ hash as u16
}

/// Writes a label's text, of which binary formats get only the hashes.
pub struct Text(pub &'static str);

impl Serialize for Text {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        if to.is_human_readable() {
            return to.serialize_str(self.0);
        }
        let Fingerprint { delay, guard, target, .. } = Fingerprint::of(self.0);
        (delay, guard, target).serialize(to)
    }
}

/// Reads either form. Input that serde has buffered claims to be text even if it was binary.
pub struct SavedText<const IS_BUFFERED: bool>(pub Fingerprint);

impl<'de, const IS_BUFFERED: bool> Deserialize<'de> for SavedText<IS_BUFFERED> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let fingerprint = match (from.is_human_readable(), IS_BUFFERED) {
            (false, _) => from.deserialize_tuple(3, EitherForm),
            (true, false) => from.deserialize_str(EitherForm),
            (true, true) => from.deserialize_any(EitherForm),
        };
        fingerprint.map(Self)
    }
}

struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = Fingerprint;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the text of an `after`")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Fingerprint, E> {
        // Outside a literal no machine has one, so the timer would silently count as another.
        let odd_space = text.chars().find(|letter| letter.is_whitespace() && !letter.is_ascii());
        match odd_space.filter(|_| !text.contains(['"', '\''])) {
            Some(space) => Err(E::custom(format_args!("the timer `{text}` has {space:?} in place of a plain space"))),
            None => Ok(Fingerprint::of(text)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut hashes: A) -> Result<Fingerprint, A::Error> {
        let mut next = |position| hashes.next_element()?.ok_or_else(|| Error::invalid_length(position, &self));
        Ok(Fingerprint { delay: next(0)?, guard: next(1)?, target: next(2)?, action: None })
    }
}
