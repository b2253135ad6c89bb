//! Reads a machine, and refuses whatever does not fit it.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::value::MapDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Kept;
use super::history::Records;
use super::parts::{
    ACTIVE, FIELDS, HELD, HISTORY, KEPT, Owner, Parts, START_IN, STARTED, STATE_TIME, Saved, TIMERS, read_parts,
};
use super::start::{LoadArguments, StartIn};
use super::time::{SavedTime, Time};
use super::timers::load_timers;
use crate::engine::clock::ClockWith;
use crate::engine::target::Target;

/// Something that reads entries of a map whose keys are states. Pairs join any number of them.
pub trait Load<'de, S> {
    /// Reads the value for `state`, or says that it has no place for one.
    fn load<M: MapAccess<'de>>(&mut self, state: S, map: &mut M) -> Result<bool, M::Error>;
}

/// The enum that holds one state's active child, or one region.
pub trait LoadSlot<'de, S>: Sized {
    /// Reads the value for `state`, if that is one of its variants.
    fn load<M: MapAccess<'de>>(state: S, map: &mut M) -> Result<Option<Self>, M::Error>;
    /// What it holds if the save says nothing of it.
    fn initial<E: Error>() -> Result<Self, E>;
}

impl<'de, S> Load<'de, S> for () {
    fn load<M: MapAccess<'de>>(&mut self, _: S, _: &mut M) -> Result<bool, M::Error> {
        Ok(false)
    }
}

impl<'de, S: Copy, A: Load<'de, S>, B: Load<'de, S>> Load<'de, S> for (A, B) {
    fn load<M: MapAccess<'de>>(&mut self, state: S, map: &mut M) -> Result<bool, M::Error> {
        Ok(self.0.load(state, map)? || self.1.load(state, map)?)
    }
}

impl<'de, S: Saved, T: LoadSlot<'de, S>> Load<'de, S> for &mut Option<T> {
    fn load<M: MapAccess<'de>>(&mut self, state: S, map: &mut M) -> Result<bool, M::Error> {
        let Some(slot) = T::load(state, map)? else { return Ok(false) };
        if self.replace(slot).is_some() {
            let (name, parent) = (state.node().name, Owner::parent_of(state).name);
            return Err(Error::custom(format_args!("`{name}` is one active state too many in `{parent}`")));
        }
        Ok(true)
    }
}

impl<'de, S: Saved, K: Deserialize<'de>> Load<'de, S> for Kept<S, &mut Option<K>> {
    fn load<M: MapAccess<'de>>(&mut self, state: S, map: &mut M) -> Result<bool, M::Error> {
        if state == self.0 && self.1.replace(map.next_value()?).is_some() {
            return Err(Error::custom(format_args!("the kept fields of `{}` are saved twice", state.node().name)));
        }
        Ok(state == self.0)
    }
}

/// Reads a map whose keys are states.
struct Entries<'a, S, L> {
    into: &'a mut L,
    /// Whose active children they are. `None` for the other maps, which may have entries that are no longer needed.
    parent: Option<Owner>,
    state: PhantomData<S>,
}

impl<'de, S: Saved + Deserialize<'de>, L: Load<'de, S>> Visitor<'de> for Entries<'_, S, L> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a map whose keys are states of `{}`", S::MACHINE)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        let mut is_empty = true;
        while let Some(state) = map.next_key::<S>()? {
            is_empty = false;
            if !self.into.load(state, &mut map)? {
                self.parent.map_or(Ok(()), |parent| may_be_ignored(state, parent))?;
                map.next_value::<IgnoredAny>()?;
            }
        }
        match self.parent {
            Some(parent) if is_empty && needs_a_child::<S>(parent) => {
                Err(Error::custom(format_args!("the save has no active state in `{}`", parent.name)))
            }
            _ => Ok(()),
        }
    }
}

fn read_entries<'de, S: Saved + Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    parent: Option<Owner>,
    into: &mut impl Load<'de, S>,
) -> Result<(), D::Error> {
    from.deserialize_map(Entries { into, parent, state: PhantomData })
}

fn needs_a_child<S: Saved>(owner: Owner) -> bool {
    let first = S::NODES.get(owner.position.map_or(0, |position| position + 1));
    first.is_some_and(|first| first.parent == owner.position && !first.is_region)
}

/// Judges an active state that has no place in `parent`. Only a skipped region is harmless.
fn may_be_ignored<S: Saved, E: Error>(state: S, parent: Owner) -> Result<(), E> {
    let (name, home) = (state.node().name, Owner::parent_of(state));
    if home.position != parent.position {
        let (saved, home) = (parent.name, home.name);
        Err(E::custom(format_args!("the save has `{name}` directly in `{saved}`, but its place is in `{home}`")))
    } else if state.node().is_region {
        Ok(())
    } else {
        Err(E::custom(format_args!("the save is in `{name}`, which serde is told to skip")))
    }
}

fn ignore<'de, D: Deserializer<'de>>(from: D) -> Result<(), D::Error> {
    IgnoredAny::deserialize(from).map(drop)
}

/// A struct of which the save has nothing, so that each field takes its serde default or is named as missing.
fn from_nothing<'de, T: Deserialize<'de>, E: Error>() -> Result<T, E> {
    T::deserialize(MapDeserializer::new(core::iter::empty::<(&str, ())>()))
}

/// The parts that states and machines share.
struct Common<S, F, T, const N: usize, I> {
    owner: Owner,
    fields: Option<F>,
    clock: ClockWith<T, N>,
    inner: I,
    has_active: bool,
    state: PhantomData<S>,
}

impl<S, F, T: SavedTime, const N: usize, I> Common<S, F, T, N, I> {
    fn new(owner: Owner, inner: I) -> Self {
        Self { owner, fields: None, clock: ClockWith::default(), inner, has_active: false, state: PhantomData }
    }
}

impl<'de, S, F, T, const N: usize, I> Parts<'de> for Common<S, F, T, N, I>
where
    S: Saved + Deserialize<'de>,
    F: Deserialize<'de>,
    T: SavedTime,
    I: Load<'de, S>,
{
    fn read<D: Deserializer<'de>>(&mut self, part: &'static str, from: D) -> Result<(), D::Error> {
        let (owner, is_wanted) = (self.owner, self.owner.shape.has(part));
        match part {
            // Even where there are no children any more: the one in the save must not vanish unnoticed.
            ACTIVE => {
                self.has_active = true;
                read_entries(from, Some(owner), &mut self.inner)?;
            }
            FIELDS if is_wanted => self.fields = Some(F::deserialize(from)?),
            STATE_TIME if is_wanted => {
                self.clock.state_time = Time::deserialize(from)?.checked(owner, Error::custom)?.0
            }
            TIMERS if is_wanted => self.clock.timers = load_timers(from, owner)?,
            _ => ignore(from)?,
        }
        Ok(())
    }
}

impl<'de, S, F, T, const N: usize, I> serde::de::DeserializeSeed<'de> for &mut Common<S, F, T, N, I>
where
    Common<S, F, T, N, I>: Parts<'de>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        read_parts(from, self.owner, self)
    }
}

/// Reads the entry of an active state: its fields, its clock, and into `inner` its children.
pub fn load_state<
    'de,
    M: MapAccess<'de>,
    S: Saved + Deserialize<'de>,
    F: Deserialize<'de>,
    T: SavedTime,
    const N: usize,
>(
    map: &mut M,
    state: S,
    inner: impl Load<'de, S>,
) -> Result<(F, ClockWith<T, N>), M::Error> {
    let mut parts = Common::<S, F, T, N, _>::new(Owner::state(state), inner);
    map.next_value_seed(&mut parts)?;
    Ok((parts.fields.map_or_else(from_nothing, Ok)?, parts.clock))
}

/// The slot that was read, or else its initial state.
pub fn or_initial<'de, S, T: LoadSlot<'de, S>, E: Error>(slot: Option<T>) -> Result<T, E> {
    slot.map_or_else(T::initial, Ok)
}

/// The fields of a state that is newer than the save, where its initialisers need a running machine.
pub fn new_fields<'de, S: Saved, F: Deserialize<'de>, E: Error>(state: S) -> Result<F, E> {
    from_nothing().map_err(|cause: E| {
        E::custom(format_args!("the save lacks `{}`, whose fields have no serde defaults: {cause}", state.node().name))
    })
}

/// The error for a skipped state that a loaded machine would have to start.
pub fn cannot_start<S: Saved, E: Error>(state: S) -> E {
    let name = state.node().name;
    E::custom(format_args!(
        "`{name}` is not saved, and cannot start afresh: its initialisers read `self` or the context"
    ))
}

/// The parts of a machine that are not read into their places.
#[allow(missing_docs, reason = "each is a part of the same name")]
pub struct Loaded<S, T, const N: usize, const RECORDS: usize, H, A> {
    pub clock: ClockWith<T, N>,
    pub history: [Option<S>; RECORDS],
    pub held: H,
    pub started: bool,
    pub start_in: Option<Target<S, A>>,
}

struct Whole<'a, S, C, K, H, A> {
    common: &'a mut C,
    history: &'a mut [Option<S>],
    kept: K,
    held: Option<H>,
    started: bool,
    start_in: StartIn<S, A>,
}

impl<'de, S, C, K, H, A> Parts<'de> for Whole<'_, S, C, K, H, A>
where
    S: Saved + Deserialize<'de>,
    C: Parts<'de>,
    K: Load<'de, S>,
    H: Deserialize<'de>,
    A: LoadArguments<'de, S>,
{
    fn read<D: Deserializer<'de>>(&mut self, part: &'static str, from: D) -> Result<(), D::Error> {
        match part {
            HISTORY => read_entries(from, None, &mut Records(&mut *self.history))?,
            KEPT => read_entries(from, None, &mut self.kept)?,
            HELD => self.held = Some(H::deserialize(from)?),
            STARTED => self.started = bool::deserialize(from)?,
            START_IN => read_entries(from, None, &mut self.start_in)?,
            _ => self.common.read(part, from)?,
        }
        Ok(())
    }
}

/// Reads a whole machine: its states into `active`, its kept fields into `kept`, and the rest into the result.
pub fn load_machine<'de, D, S, T, const N: usize, const RECORDS: usize, H, A>(
    from: D,
    active: impl Load<'de, S>,
    kept: impl Load<'de, S>,
) -> Result<Loaded<S, T, N, RECORDS, H, A>, D::Error>
where
    D: Deserializer<'de>,
    S: Saved + Deserialize<'de>,
    T: SavedTime,
    H: Deserialize<'de>,
    A: LoadArguments<'de, S>,
{
    let owner = Owner::machine::<S>();
    let (mut common, mut history) = (Common::<S, IgnoredAny, T, N, _>::new(owner, active), [None; RECORDS]);
    let mut whole =
        Whole { common: &mut common, history: &mut history, kept, held: None, started: true, start_in: StartIn(None) };
    read_parts(from, owner, &mut whole)?;
    let Whole { held, started, start_in, .. } = whole;
    if !common.has_active {
        return Err(Error::missing_field(ACTIVE));
    }
    let (held, start_in) = (held.map_or_else(from_nothing, Ok)?, start_in.checked(started)?);
    Ok(Loaded { clock: common.clock, history, held, started, start_in })
}
