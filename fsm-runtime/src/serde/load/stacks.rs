//! Reads the suspended states of a stack: a list of maps, each of one state.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};

use super::Load;
use super::maps::{Entries, read_map};
use super::states::Reader;
use crate::engine::states::States;
use crate::serde::shape::part;

/// The suspended children of a reader's owner.
pub(super) struct Suspended<'r, 'a, 'de, L: Load<'de, TIMERS>, const TIMERS: usize>(
    pub &'r mut Reader<'a, 'de, L, TIMERS>,
);

impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> Visitor<'de> for Suspended<'_, '_, 'de, L, TIMERS> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a list of the suspended states in `{}`", self.0.owner.name())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(&mut self)?.is_some() {}
        Ok(())
    }
}

impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> DeserializeSeed<'de> for &mut Suspended<'_, '_, 'de, L, TIMERS> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        match read_map(from, self)? {
            1 => Ok(()),
            count => Err(Error::invalid_length(count, &"one state at each height of a stack")),
        }
    }
}

impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> Entries<'de, L::State> for Suspended<'_, '_, 'de, L, TIMERS> {
    fn read<D: Deserializer<'de>>(&mut self, state: L::State, from: D, is_buffered: bool) -> Result<(), D::Error> {
        let Self(reader) = self;
        let (name, owner) = (state.node().name, reader.owner);
        if !owner.has(part::SUSPENDED) {
            let owner = owner.name();
            return Err(Error::custom(format_args!(
                "the save has `{name}` suspended in `{owner}`, which has no stack"
            )));
        }
        if owner.children().all(|child| child == state || reader.draft.is_suspended(child)) {
            let owner = owner.name();
            return Err(Error::custom(format_args!(
                "all states of `{owner}` are suspended, so one is on its stack twice"
            )));
        }
        reader.read_child(state, true, from, is_buffered)
    }
}
