//! Edits an entity to match a machine, one component at a time.
//!
//! The machine's record is brought up to date before any of its code runs, so a panic there leaves it true, and no
//! value is in flight but the one that this code was given.

#[cfg(not(feature = "bevy"))]
use core::marker::Sized as Hosted;
use core::ops::Range;

use super::probe::Defaults;
use super::record::{MOVED, Record};
use super::set::Set;
use super::{Holds, Provide, arrival};
#[cfg(feature = "bevy")]
use crate::ecs::hosting::Hosted;

/// The part of a machine with components that does not depend on the entity's type.
///
/// With the feature `bevy`, a machine without components has it too, with the defaults.
pub trait Providers: Hosted {
    /// A set with room for all its providers.
    type Set: Set;

    /// The providers whose removed value may go to the machine.
    const RECEIVING: Self::Set = Set::EMPTY;

    /// The providers that the active states call for: at most one of each type.
    #[inline]
    fn fsm_wanted(&self) -> Self::Set {
        Set::EMPTY
    }

    /// The providers whose value the machine holds for a `pop`, should it be taken off now.
    #[inline]
    fn fsm_paused(&self) -> Self::Set {
        Set::EMPTY
    }

    /// Drops the values that are held for a `pop`, but for those of `needed`.
    #[inline]
    fn fsm_hold_only(&mut self, _needed: Self::Set) {}

    /// The record of the last `sync`.
    #[inline]
    fn fsm_synced(&self) -> &Record<Self::Set> {
        Self::Set::NOTHING_TO_DO
    }

    /// The record of the last `sync`.
    fn fsm_synced_mut(&mut self) -> &mut Record<Self::Set> {
        unreachable!("a machine without components makes no edits")
    }
}

/// Something done for each type of component.
pub trait Pass<M, E: ?Sized> {
    /// Does it for `C`. `make` gives the value of one of `providers`, and `receive` hands it what was removed.
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        defaults: Defaults<C>,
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

    /// The providers whose components the entity has by its own record, if it keeps one.
    fn given(&mut self) -> Option<SetOf<Self>> {
        None
    }

    /// Brings that record up to date.
    #[inline]
    fn note(&mut self, _removed: SetOf<Self>, _added: SetOf<Self>) {}

    /// Whether the entity has been without a machine, and so may have lost components that its record lists.
    fn was_vacant(&mut self) -> bool {
        false
    }

    /// The providers whose components came with a machine that has not been synced, if the ECS told of that.
    fn take_first_claims(&mut self) -> SetOf<Self> {
        Set::EMPTY
    }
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
    /// The machine's record is not about this entity, so that comes first.
    Arrive,
    Change {
        leaving: S,
        coming: S,
    },
}

impl<S: Set> Plan<S> {
    /// `None` if the entity matches `machine`, as far as that can tell.
    #[inline]
    pub fn of(machine: &impl Providers<Set = S>) -> Option<Self> {
        let record = machine.fsm_synced();
        if record.has_arrived() {
            return Some(Self::Arrive);
        }
        let wanted = machine.fsm_wanted();
        let staying = wanted.and(record.given).and(record.current);
        let leaving = record.given.without(staying);
        let coming = wanted.without(staying);
        (leaving.or(coming) != S::EMPTY).then_some(Self::Change { leaving, coming })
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
        let plan = match self {
            Self::Arrive => {
                arrival::arrive(host);
                host.machine().and_then(review)
            }
            plan => Some(plan),
        };
        if let Some(Self::Change { leaving, coming }) = plan {
            change(host, leaving, coming);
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

pub(crate) fn detach<H: Host>(host: &mut H) {
    if SetOf::<H>::ROOM == 0 {
        return;
    }
    if arrival::is_due(host) {
        arrival::arrive(host);
    }
    let Some(record) = host.machine().map(Providers::fsm_synced_mut) else { return };
    record.flags |= MOVED;
    let leaving = record.given;
    change(host, leaving, Set::EMPTY);
}

/// Removes the components of the `leaving` providers, and then inserts those of the `coming` ones.
#[inline]
pub(crate) fn change<H: Host>(host: &mut H, leaving: SetOf<H>, coming: SetOf<H>) {
    let mut remove = Remove { host, leaving, unnoted: Set::EMPTY };
    H::Machine::fsm_types(&mut remove);
    let mut insert = Insert { unnoted: remove.unnoted, host, coming };
    H::Machine::fsm_types(&mut insert);
    let unnoted = insert.unnoted;
    if unnoted != Set::EMPTY {
        note_removals(host, unnoted, |_| {});
    }
}

/// Takes `removed` out of both records, and then runs `receive` on the machine.
#[inline]
pub(super) fn note_removals<H: Host>(host: &mut H, removed: SetOf<H>, receive: impl FnOnce(&mut H::Machine)) {
    host.note(removed, Set::EMPTY);
    if let Some(machine) = host.machine() {
        machine.fsm_synced_mut().note(removed, Set::EMPTY);
        receive(machine);
        review(machine);
    }
}

struct Remove<'h, H: Host> {
    host: &'h mut H,
    leaving: SetOf<H>,
    /// The removals that the records lack. Finding those takes time, so these wait until the machine is needed anyway.
    unnoted: SetOf<H>,
}

impl<H: Host> Pass<H::Machine, H::Entity> for Remove<'_, H> {
    #[inline]
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        defaults: Defaults<C>,
        _make: impl FnOnce(&mut H::Machine, usize) -> C,
        receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
    ) where
        H::Entity: Holds<C>,
    {
        let Some(provider) = self.leaving.find(&providers) else { return };
        let old = self.host.entity().fsm_take_back(defaults);
        self.unnoted.put(provider, true);
        if H::Machine::RECEIVING.has(provider) {
            let removed = core::mem::replace(&mut self.unnoted, Set::EMPTY);
            note_removals(self.host, removed, |machine| receive(machine, provider, old));
        }
    }
}

struct Insert<'h, H: Host> {
    host: &'h mut H,
    coming: SetOf<H>,
    unnoted: SetOf<H>,
}

impl<H: Host> Pass<H::Machine, H::Entity> for Insert<'_, H> {
    #[inline]
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        _defaults: Defaults<C>,
        make: impl FnOnce(&mut H::Machine, usize) -> C,
        _receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
    ) where
        H::Entity: Holds<C>,
    {
        let Some(provider) = self.coming.find(&providers) else { return };
        let Some(machine) = self.host.machine() else { return };
        machine.fsm_synced_mut().note(self.unnoted, Set::EMPTY);
        // An observer of an earlier edit may have moved the machine on, or synced it.
        if machine.fsm_wanted().has(provider) && machine.fsm_synced().given.find(&providers).is_none() {
            let value = make(machine, provider);
            machine.fsm_synced_mut().note(Set::EMPTY, Set::of([provider]));
            review(machine);
            self.host.note(core::mem::replace(&mut self.unnoted, Set::EMPTY), Set::of([provider]));
            self.host.entity().insert(value);
        }
    }
}
