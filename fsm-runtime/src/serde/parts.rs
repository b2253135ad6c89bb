//! The parts of a saved state or machine, and how they are read from a format with or without names.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use crate::engine::states::States;

/// A state's arguments and fields.
pub const FIELDS: &str = "fields";
/// The clock.
pub const STATE_TIME: &str = "state_time";
/// The `after`s.
pub const TIMERS: &str = "timers";
/// The active child, or the regions.
pub const ACTIVE: &str = "active";
/// The last active child of each state that has been left.
pub const HISTORY: &str = "history";
/// The kept fields of the states that are not active.
pub const KEPT: &str = "kept";
/// The values that `keep component`s hold.
pub const HELD: &str = "held";
/// Whether `init` and the first `on_enter` have run.
pub const STARTED: &str = "started";
/// The builder's target, while it waits for the context.
pub const START_IN: &str = "start_in";

const OF_A_STATE: &[&str] = &[FIELDS, STATE_TIME, TIMERS, ACTIVE];
const OF_A_MACHINE: &[&str] = &[STATE_TIME, TIMERS, ACTIVE, HISTORY, KEPT, HELD, STARTED, START_IN];

/// What a state or a machine saves.
pub struct Shape {
    /// The parts that it has, in the order that they are written.
    pub parts: &'static [&'static str],
    /// Each `after` as written, without its action.
    pub timers: &'static [&'static str],
}

impl Shape {
    /// A state without fields, clock or children.
    pub const BARE: Self = Self { parts: &[], timers: &[] };

    pub(super) fn has(&self, part: &str) -> bool {
        self.parts.contains(&part)
    }
}

/// The state enum of a machine that can be saved or loaded.
pub trait Saved: States {
    /// The machine's shape, and then each state's.
    const SHAPES: &'static [Shape];
    /// The states whose last active child is remembered, in the order of the machine's records.
    const REMEMBERED: &'static [Self];
    /// The states that are left out of saves, with all that lies inside them.
    const UNSAVED: &'static [Self];
}

/// A state, or the machine itself.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub name: &'static str,
    /// `None` for the machine.
    pub position: Option<usize>,
    pub shape: &'static Shape,
}

impl Owner {
    pub fn machine<S: Saved>() -> Self {
        Self { name: S::MACHINE, position: None, shape: &S::SHAPES[0] }
    }

    pub fn state<S: Saved>(state: S) -> Self {
        Self { name: state.node().name, position: Some(state.position()), shape: &S::SHAPES[state.position() + 1] }
    }

    pub fn parent_of<S: Saved>(state: S) -> Self {
        state.parent().map_or(Self::machine::<S>(), Self::state)
    }

    /// The same for all states, since some formats check it and a state may be renamed.
    pub fn struct_name(self) -> &'static str {
        if self.position.is_some() { "State" } else { "Machine" }
    }

    fn possible_parts(self) -> &'static [&'static str] {
        if self.position.is_some() { OF_A_STATE } else { OF_A_MACHINE }
    }
}

/// Receives the parts that a save has, which may be more or fewer than their owner has now.
pub(super) trait Parts<'de> {
    fn read<D: Deserializer<'de>>(&mut self, part: &'static str, from: D) -> Result<(), D::Error>;
}

pub(super) fn read_parts<'de, D: Deserializer<'de>>(
    from: D,
    owner: Owner,
    into: &mut impl Parts<'de>,
) -> Result<(), D::Error> {
    from.deserialize_struct(owner.struct_name(), owner.shape.parts, AllParts(owner, into))
}

struct AllParts<'a, P>(Owner, &'a mut P);

impl<'de, P: Parts<'de>> Visitor<'de> for AllParts<'_, P> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the saved parts of `{}`", self.0.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut seen = [false; OF_A_MACHINE.len()];
        while let Some(position) = map.next_key_seed(PartName(self.0))? {
            let part = self.0.possible_parts()[position];
            if core::mem::replace(&mut seen[position], true) {
                return Err(Error::duplicate_field(part));
            }
            map.next_value_seed(OnePart(part, &mut *self.1))?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<(), A::Error> {
        for (position, &part) in self.0.shape.parts.iter().enumerate() {
            if parts.next_element_seed(OnePart(part, &mut *self.1))?.is_none() {
                let is_optional = matches!(part, STARTED | START_IN);
                return if is_optional { Ok(()) } else { Err(Error::invalid_length(position, &self)) };
            }
        }
        Ok(())
    }

    /// RON spells a struct without fields like a unit, and cannot tell them apart when serde buffers it.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if self.0.shape.parts.is_empty() { Ok(()) } else { Err(E::invalid_type(Unexpected::Unit, &self)) }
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
struct PartName(Owner);

impl<'de> DeserializeSeed<'de> for PartName {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<usize, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for PartName {
    type Value = usize;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the name of a part of `{}`", self.0.name)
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
        let part = usize::try_from(number).ok().and_then(|position| self.0.shape.parts.get(position));
        let part = part.ok_or_else(|| E::invalid_value(Unexpected::Unsigned(number), &self))?;
        self.visit_str(part)
    }
}
