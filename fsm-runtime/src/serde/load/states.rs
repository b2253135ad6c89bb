//! Reads the active states, and starts those of which a save has nothing.

use core::marker::PhantomData;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::maps::{Entries, read_map};
use super::nothing::Nothing;
use super::stacks::Suspended;
use super::structs::{Parts, read_struct};
use super::{Load, ignore};
use crate::engine::clock::{Clock, ClockWith};
use crate::engine::states::{States, contains};
use crate::serde::shape::{Owner, Saved, part};
use crate::serde::time::Time;
use crate::serde::timers::{load_everys, load_timers};

/// What a state holds, apart from its children.
pub struct StateParts<F, T: crate::engine::time::Time, const TIMERS: usize> {
    /// `None` if it has no fields.
    pub fields: Option<F>,
    /// Whether it goes on its stack.
    pub is_suspended: bool,
    clock: ClockWith<T, TIMERS>,
    /// The clock of each `every`.
    pub everys: [ClockWith<T, 1>; TIMERS],
}

impl<F, T: crate::engine::time::Time, const TIMERS: usize> StateParts<F, T, TIMERS> {
    /// The clock of a state that has `N` timers.
    pub fn clock<const N: usize>(&self) -> ClockWith<T, N> {
        Clock::new(self.clock.elapsed(), core::array::from_fn(|timer| self.clock.timers[timer]))
    }
}

/// Reads the parts that states and machines share.
pub struct Reader<'a, 'de, L: Load<'de, TIMERS>, const TIMERS: usize> {
    pub draft: &'a mut L,
    pub parts: StateParts<L::Fields, <L::State as Saved>::Time, TIMERS>,
    pub owner: Owner<L::State>,
    /// The active child, or the last region, that has been read.
    pub child: Option<L::State>,
}

impl<'a, 'de, L: Load<'de, TIMERS>, const TIMERS: usize> Reader<'a, 'de, L, TIMERS> {
    pub fn new(draft: &'a mut L, owner: Owner<L::State>) -> Self {
        Self {
            draft,
            parts: StateParts {
                fields: None,
                is_suspended: false,
                clock: ClockWith::default(),
                everys: [ClockWith::default(); TIMERS],
            },
            owner,
            child: None,
        }
    }

    /// Starts whatever the save did not have inside the owner, because it is new or skipped.
    pub fn start_the_rest<E: Error>(&mut self) -> Result<(), E> {
        for child in self.owner.children() {
            if (child.node().is_region || child.node().is_initial) && !self.is_slot_full(child) {
                self.refuse_twice(child)?;
                let mut reader = Reader::new(&mut *self.draft, Owner(Some(child)));
                reader.parts.fields = reader.owner.has(part::FIELDS).then(|| Self::new_fields(child)).transpose()?;
                reader.enter(child)?;
            }
        }
        Ok(())
    }

    fn is_slot_full(&self, child: L::State) -> bool {
        if child.node().is_region { self.draft.has_region(child) } else { self.child.is_some() }
    }

    fn new_fields<E: Error>(state: L::State) -> Result<L::Fields, E> {
        let name = state.node().name;
        match L::initial_fields(state) {
            Some(fields) => Ok(fields),
            None if is_loaded(state) => L::fields(state, Nothing(PhantomData)).map_err(|cause: E| {
                E::custom(format_args!("the save lacks `{name}`, whose fields have no serde defaults: {cause}"))
            }),
            None => Err(E::custom(format_args!(
                "`{name}` is not saved, and cannot start afresh: its initialisers read `self` or the context"
            ))),
        }
    }

    fn enter<E: Error>(mut self, state: L::State) -> Result<(), E> {
        if self.parts.fields.is_none() && self.owner.has(part::FIELDS) {
            self.parts.fields = Some(L::fields(state, Nothing::<E>(PhantomData))?);
        }
        self.start_the_rest()?;
        self.draft.enter(state, self.parts);
        Ok(())
    }

    fn refuse_twice<E: Error>(&self, state: L::State) -> Result<(), E> {
        if self.child == Some(state) || self.draft.is_suspended(state) {
            let (name, parent) = (state.node().name, self.owner.name());
            return Err(E::custom(format_args!("`{name}` is on the stack of `{parent}` twice")));
        }
        Ok(())
    }

    /// Refuses a state that has no place in the owner.
    fn admit<E: Error>(&self, state: L::State, is_suspended: bool) -> Result<(), E> {
        let (name, is_region, parent) = (state.node().name, state.node().is_region, self.owner.name());
        if state.parent() != self.owner.0 {
            let home = Owner(state.parent()).name();
            Err(E::custom(format_args!("the save has `{name}` directly in `{parent}`, but its place is in `{home}`")))
        } else if !is_region && !is_loaded(state) {
            Err(E::custom(format_args!("the save is in `{name}`, which serde is told to skip")))
        } else if !is_suspended && self.is_slot_full(state) {
            Err(E::custom(format_args!("`{name}` is one active state too many in `{parent}`")))
        } else {
            self.refuse_twice(state)
        }
    }

    /// Reads an active or a suspended child.
    pub fn read_child<D: Deserializer<'de>>(
        &mut self,
        state: L::State,
        is_suspended: bool,
        from: D,
        is_buffered: bool,
    ) -> Result<(), D::Error> {
        self.admit(state, is_suspended)?;
        if !is_loaded(state) {
            return ignore(from);
        }
        if !is_suspended {
            self.child = Some(state);
        }
        let owner = Owner(Some(state));
        let mut reader = Reader::new(&mut *self.draft, owner);
        reader.parts.is_suspended = is_suspended;
        read_struct(owner, from, is_buffered, &mut reader)?;
        reader.enter(state)
    }
}

fn is_loaded<S: Saved>(state: S) -> bool {
    !S::UNLOADED.iter().any(|unloaded| contains(*unloaded, state))
}

impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> Parts<'de> for Reader<'_, 'de, L, TIMERS> {
    fn read<D: Deserializer<'de>>(&mut self, part: &'static str, from: D) -> Result<(), D::Error> {
        let (owner, clock) = (self.owner, &mut self.parts.clock);
        match (part, owner.0) {
            // Even where there are no children any more: the one in the save must not vanish unnoticed.
            (part::ACTIVE, _) => {
                if read_map(from, self)? == 0 && owner.needs_a_child() {
                    return Err(Error::custom(format_args!("the save has no active state in `{}`", owner.name())));
                }
            }
            // Likewise where there is no stack any more.
            (part::SUSPENDED, _) => from.deserialize_seq(Suspended(self))?,
            _ if !owner.has(part) => ignore(from)?,
            (part::FIELDS, Some(state)) => self.parts.fields = Some(L::fields(state, from)?),
            (part::STATE_TIME, _) => {
                clock.state_time = Time::deserialize(from)?.as_clock(owner.name()).map_err(Error::custom)?;
            }
            (part::TIMERS, _) => clock.timers = load_timers(owner.name(), owner.shape().timers, from)?,
            (part::EVERY, _) if const { L::State::HAS_EVERY } => {
                self.parts.everys = load_everys(owner.name(), owner.shape().everys, from)?
            }
            (part::SEQUENCE, _) => self.draft.sequence(owner.0, from)?,
            _ => unreachable!("`{part}` is no part of `{}`", owner.name()),
        }
        Ok(())
    }
}

/// The entries of `active`.
impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> Entries<'de, L::State> for Reader<'_, 'de, L, TIMERS> {
    fn read<D: Deserializer<'de>>(&mut self, state: L::State, from: D, is_buffered: bool) -> Result<(), D::Error> {
        self.read_child(state, false, from, is_buffered)
    }
}
