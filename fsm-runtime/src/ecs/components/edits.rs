//! Edits an entity to match a machine, one component at a time.
//!
//! The machine's record is brought up to date before any of its code runs, so a panic there leaves it true, and no
//! value is in flight but the one that this code was given.

use core::ops::Range;

use super::host::{Host, Pass, Providers, SetOf};
use super::probe::Defaults;
use super::record::MOVED;
use super::set::Set;
use super::{Holds, Provide, arrival};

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
