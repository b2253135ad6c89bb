//! Writes maps whose keys are states.
//!
//! bitcode wants one type at each place of a save, also across a list of machines. So in binary such a map is a list
//! of variants, one for each state.

use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::serde::shape::{Owner, Saved};

/// The number and the name of a state, or of something that stands among states.
#[derive(Clone, Copy)]
pub struct Variant(pub usize, pub &'static str);

impl Variant {
    pub fn of<S: Saved>(state: S) -> Self {
        let owner = Owner(Some(state));
        Self(owner.number() - 1, owner.saved_name())
    }
}

impl Serialize for Variant {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        to.serialize_unit_variant("State", self.0 as u32, self.1)
    }
}

/// A map of one state.
pub struct Entry<T>(pub Variant, pub T);

impl<T: Serialize> Serialize for Entry<T> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let Self(key @ Variant(number, name), value) = self;
        if to.is_human_readable() {
            map_of_one(key, value, to)
        } else {
            to.serialize_newtype_variant("State", *number as u32, name, value)
        }
    }
}

pub fn map_of_one<W: Serializer>(
    key: &(impl Serialize + ?Sized),
    value: &impl Serialize,
    to: W,
) -> Result<W::Ok, W::Error> {
    let mut map = to.serialize_map(Some(1))?;
    map.serialize_entry(key, value)?;
    map.end()
}

pub enum StateMap<W: Serializer> {
    Text(W::SerializeMap),
    Binary(W::SerializeSeq),
}

impl<W: Serializer> StateMap<W> {
    pub fn new(to: W, length: usize) -> Result<Self, W::Error> {
        if to.is_human_readable() {
            to.serialize_map(Some(length)).map(Self::Text)
        } else {
            to.serialize_seq(Some(length)).map(Self::Binary)
        }
    }

    pub fn add(&mut self, key: Variant, value: &impl Serialize) -> Result<(), W::Error> {
        match self {
            Self::Text(map) => map.serialize_entry(&key, value),
            Self::Binary(list) => list.serialize_element(&Entry(key, value)),
        }
    }

    pub fn end(self) -> Result<W::Ok, W::Error> {
        match self {
            Self::Text(map) => map.end(),
            Self::Binary(list) => list.end(),
        }
    }
}
