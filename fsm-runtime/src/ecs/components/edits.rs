//! Edits an entity to match a machine, one component at a time.
//!
//! The record is brought up to date with each edit, so a panic in the user's code leaves it true, and no value is in
//! flight but the one that this code was given.

#[cfg(not(feature = "bevy"))]
use core::marker::Sized as Hosted;
use core::ops::Range;

use super::record::{MOVED, Set, Synced, UNKNOWN};
use super::{Holds, Provide};
#[cfg(feature = "bevy")]
use crate::ecs::hosting::Hosted;

/// The part of a machine with components that does not depend on the entity's type.
///
/// With the feature `bevy`, a machine without components has it too, with the defaults.
pub trait Providers: Hosted {
    /// A set with room for all its providers.
    type Set: Set;

    /// The providers that the active states call for: at most one of each type.
    #[inline]
    fn fsm_wanted(&self) -> Self::Set {
        Set::EMPTY
    }

    /// The record of the last `sync`.
    #[inline]
    fn fsm_synced(&self) -> &Synced<Self::Set> {
        Self::Set::NOTHING_TO_DO
    }

    /// The record of the last `sync`.
    fn fsm_synced_mut(&mut self) -> &mut Synced<Self::Set> {
        unreachable!("a machine without components makes no edits")
    }
}

/// Something done for each type of component.
pub trait Pass<M, E: ?Sized> {
    /// Does it for `C`. `make` gives the value of one of `providers`, and `receive` hands it what was removed.
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        make: impl FnOnce(&mut M, usize) -> C,
        receive: impl FnOnce(&mut M, usize, Option<C>),
    ) where
        E: Holds<C>;
}

/// Lends a machine and its entity in turn, since the machine may be stored in the entity.
pub(crate) trait Host {
    type Entity: ?Sized;
    type Machine: Provide<Self::Entity>;

    /// The machine, unless an edit has caused it to be removed.
    fn machine(&mut self) -> Option<&mut Self::Machine>;

    fn entity(&mut self) -> &mut Self::Entity;
}

pub(crate) type SetOf<H> = <<H as Host>::Machine as Providers>::Set;

/// A machine that is not stored in its entity.
pub(crate) struct Apart<'a, M, E: ?Sized> {
    pub machine: &'a mut M,
    pub entity: &'a mut E,
}

impl<M: Provide<E>, E: ?Sized> Host for Apart<'_, M, E> {
    type Entity = E;
    type Machine = M;

    #[inline]
    fn machine(&mut self) -> Option<&mut M> {
        Some(self.machine)
    }

    #[inline]
    fn entity(&mut self) -> &mut E {
        self.entity
    }
}

/// What a `sync` has to do.
#[derive(Clone, Copy)]
pub(crate) enum Plan<S> {
    Resync,
    Change { leaving: S, coming: S },
}

impl<S: Set> Plan<S> {
    /// `None` if the entity matches `machine`.
    #[inline]
    pub fn of(machine: &impl Providers<Set = S>) -> Option<Self> {
        let (record, wanted) = (machine.fsm_synced(), machine.fsm_wanted());
        if record.is_unknown() {
            return Some(Self::Resync);
        }
        let staying = wanted.combine(record.current, |wanted, current| wanted & current);
        let (leaving, coming) = (record.given.without(staying), wanted.without(staying));
        (leaving != S::EMPTY || coming != S::EMPTY).then_some(Self::Change { leaving, coming })
    }

    /// [`Plan::of`], which looks no further than one flag until the machine next changes state.
    #[inline]
    pub fn if_moved(machine: &mut impl Providers<Set = S>) -> Option<Self> {
        if machine.fsm_synced().is_settled() {
            return None;
        }
        review(machine)
    }

    #[inline]
    pub fn apply<H: Host<Machine: Providers<Set = S>>>(self, host: &mut H) {
        match self {
            Self::Resync => resync(host),
            Self::Change { leaving, coming } => {
                H::Machine::fsm_types(&mut Remove { host, leaving });
                H::Machine::fsm_types(&mut Insert { host, coming });
            }
        }
    }
}

/// What is left to do. If that is nothing, the record says so from now on.
#[inline]
fn review<M: Providers>(machine: &mut M) -> Option<Plan<M::Set>> {
    let plan = Plan::of(machine);
    if plan.is_none() {
        machine.fsm_synced_mut().flags = 0;
    }
    plan
}

#[inline]
pub(crate) fn sync(host: &mut impl Host) {
    if let Some(plan) = host.machine().and_then(Plan::if_moved) {
        plan.apply(host);
    }
}

pub(crate) fn resync<H: Host>(host: &mut H) {
    if !SetOf::<H>::HAS_ROOM {
        return;
    }
    survey(host);
    let Some(machine) = host.machine() else { return };
    let coming = machine.fsm_wanted().without(machine.fsm_synced().given);
    H::Machine::fsm_types(&mut Insert { host, coming });
}

pub(crate) fn detach<H: Host>(host: &mut H) {
    if !SetOf::<H>::HAS_ROOM {
        return;
    }
    if host.machine().is_some_and(|machine| machine.fsm_synced().is_unknown()) {
        survey(host);
    }
    let Some(record) = host.machine().map(Providers::fsm_synced_mut) else { return };
    record.flags |= MOVED;
    let leaving = record.given;
    H::Machine::fsm_types(&mut Remove { host, leaving });
}

/// Makes the record true, and removes the types that are not wanted.
fn survey<H: Host>(host: &mut H) {
    let set_flags = |host: &mut H, flags| {
        if let Some(machine) = host.machine() {
            machine.fsm_synced_mut().flags = flags;
        }
    };
    // After a panic, the next `sync` takes the survey up again.
    set_flags(host, UNKNOWN);
    H::Machine::fsm_types(&mut Survey { host });
    set_flags(host, MOVED);
}

#[inline]
fn take_back<H: Host<Entity: Holds<C>>, C>(
    host: &mut H,
    provider: usize,
    receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
) {
    let old = host.entity().remove();
    if let Some(machine) = host.machine() {
        machine.fsm_synced_mut().note(provider, false);
        receive(machine, provider, old);
        review(machine);
    }
}

struct Remove<'h, H: Host> {
    host: &'h mut H,
    leaving: SetOf<H>,
}

impl<H: Host> Pass<H::Machine, H::Entity> for Remove<'_, H> {
    #[inline]
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        _make: impl FnOnce(&mut H::Machine, usize) -> C,
        receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
    ) where
        H::Entity: Holds<C>,
    {
        if let Some(provider) = self.leaving.find(&providers) {
            take_back(self.host, provider, receive);
        }
    }
}

struct Insert<'h, H: Host> {
    host: &'h mut H,
    coming: SetOf<H>,
}

impl<H: Host> Pass<H::Machine, H::Entity> for Insert<'_, H> {
    #[inline]
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        make: impl FnOnce(&mut H::Machine, usize) -> C,
        _receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
    ) where
        H::Entity: Holds<C>,
    {
        let Some(provider) = self.coming.find(&providers) else { return };
        let Some(machine) = self.host.machine() else { return };
        // An observer of an earlier edit may have moved the machine on, or synced it.
        if machine.fsm_wanted().has(provider) && machine.fsm_synced().given.find(&providers).is_none() {
            let value = make(machine, provider);
            machine.fsm_synced_mut().note(provider, true);
            review(machine);
            self.host.entity().insert(value);
        }
    }
}

struct Survey<'h, H> {
    host: &'h mut H,
}

impl<H: Host> Pass<H::Machine, H::Entity> for Survey<'_, H> {
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        _make: impl FnOnce(&mut H::Machine, usize) -> C,
        receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
    ) where
        H::Entity: Holds<C>,
    {
        let is_there = self.host.entity().contains();
        let Some(machine) = self.host.machine() else { return };
        let (wanted, record) = (machine.fsm_wanted().find(&providers), machine.fsm_synced_mut());
        match (is_there, wanted, record.given.find(&providers)) {
            (true, None, Some(given)) => take_back(self.host, given, receive),
            // No provider made this value. After a rollback it is from a future that must leave no trace.
            (true, None, None) => drop(self.host.entity().remove()),
            _ => providers.for_each(|provider| record.note(provider, is_there && wanted == Some(provider))),
        }
    }
}
