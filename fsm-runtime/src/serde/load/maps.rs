//! Reads maps whose keys are states. In binary, format 3 has a list of variants for such a map.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, EnumAccess, Error, IntoDeserializer, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::members::{Members, One};
use crate::serde::excerpt::Excerpt;
use crate::serde::kept::ALL_KEPT;
use crate::serde::mode::{Key, KeySeed, Mode};
use crate::serde::shape::{Saved, state_named};

/// A state, or else the name that stands in its place.
pub type StateKey<S> = Result<S, Excerpt>;

/// The state, or serde's own error for an unknown one.
pub fn known<'de, S: Deserialize<'de>, E: Error>(key: StateKey<S>) -> Result<S, E> {
    key.or_else(|name| S::deserialize(name.as_str().into_deserializer()))
}

/// Reads a state. It is asked for as a name where there are names, since not every format can give a key as an enum.
pub struct StateSeed<S>(pub Mode, pub PhantomData<S>);

impl<'de, S: Saved + Deserialize<'de>> DeserializeSeed<'de> for StateSeed<S> {
    type Value = StateKey<S>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<StateKey<S>, D::Error> {
        match self.0 {
            Mode::Text | Mode::Described => KeySeed::identifier(find::<S>).deserialize(from),
            Mode::Bare | Mode::Older => S::deserialize(from).map(Ok),
        }
    }
}

fn find<'de, S: Saved + Deserialize<'de>>(key: Key<'_>) -> StateKey<S> {
    match key {
        Key::Name(name) => state_named(name).ok_or_else(|| Excerpt::of(name)),
        Key::Number(number) if number == S::VALUES.len() as u64 => Err(Excerpt::of(ALL_KEPT)),
        Key::Number(number) => {
            let state = usize::try_from(number).ok().and_then(|position| S::VALUES.get(position));
            state.copied().ok_or_else(|| Excerpt::of(number))
        }
    }
}

/// Receives the entries of such a map.
pub trait Entries<'de, S>: Members<'de, Member = StateKey<S>> {
    fn mode(&mut self) -> &mut Mode;
}

/// Visits a map, a variant, or a list of maps or variants with one entry each. It gives the number of entries.
pub struct StateMap<'a, S, E>(pub &'a mut E, pub PhantomData<S>);

/// Reads a map of states, and gives the number of its entries.
pub fn read_map<'de, S: Saved + Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    into: &mut impl Entries<'de, S>,
) -> Result<usize, D::Error> {
    match *into.mode() {
        Mode::Bare => from.deserialize_seq(StateMap(into, PhantomData)),
        mode => mode.map(from, StateMap(into, PhantomData)),
    }
}

impl<'de, S: Saved + Deserialize<'de>, E: Entries<'de, S>> Visitor<'de> for StateMap<'_, S, E> {
    type Value = usize;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a map whose keys are states of `{}`", S::MACHINE)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<usize, A::Error> {
        self.0.mode().notice(map.size_hint());
        let mut count = 0;
        while let Some(state) = map.next_key_seed(StateSeed(*self.0.mode(), PhantomData))? {
            map.next_value_seed(One(&mut *self.0, state))?;
            count += 1;
        }
        Ok(count)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<usize, A::Error> {
        let (state, value) = variant.variant_seed(KeySeed::identifier(find::<S>))?;
        value.newtype_variant_seed(One(self.0, state)).map(|()| 1)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<usize, A::Error> {
        self.0.mode().notice(list.size_hint());
        let mut count = 0;
        while list.next_element_seed(StateMap(&mut *self.0, PhantomData))?.is_some() {
            count += 1;
        }
        Ok(count)
    }
}

/// Reads one entry of a list.
impl<'de, S: Saved + Deserialize<'de>, E: Entries<'de, S>> DeserializeSeed<'de> for StateMap<'_, S, E> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        let count = match *self.0.mode() {
            Mode::Bare => from.deserialize_enum("State", &[], self),
            _ => from.deserialize_map(self),
        };
        match count? {
            1 => Ok(()),
            count => Err(Error::invalid_length(count, &"one state at each height of a stack")),
        }
    }
}
