//! Works out which of an entity's components belong to a machine that has come by a spawn, an assignment or a load.
//!
//! Afterwards the machine's record and the entity's agree, and an ordinary `sync` does the rest.

use core::ops::Range;

use super::changes::claim;
use super::host::{Host, Pass, Providers, SetOf};
use super::probe::Defaults;
use super::record::{GUESSED, MOVED, NEW, RESTARTED, Record, STRIPS};
use super::set::Set;
use super::{Holds, Provide};

/// Whether the machine is another than the one that the entity was last synced with.
pub(crate) fn is_due(host: &mut impl Host) -> bool {
    let given = host.given();
    let differs = |record: &Record<_>| record.has_arrived() || given.is_some_and(|given| given != record.given);
    host.machine().is_some_and(|machine| differs(machine.fsm_synced()))
}

#[cold]
pub(crate) fn arrive<H: Host>(host: &mut H) {
    let on_entity = host.given();
    let was_vacant = host.was_vacant();
    let first_claims = host.take_first_claims();
    let Some(machine) = host.machine() else { return };
    claim(machine);
    let Record { flags, given, current } = *machine.fsm_synced();
    let wanted = machine.fsm_wanted();
    let is = |flag: u8| flags & flag != 0;
    let claimed = match on_entity {
        _ if is(RESTARTED) => Set::EMPTY,
        Some(_) if is(NEW) => wanted.and(current),
        None if !is(STRIPS) => Set::EMPTY,
        _ => given,
    };
    // A machine that was replaced before its first sync is in no entity's record, but may have brought components.
    let replaced = if is(RESTARTED) && was_vacant { given.or(first_claims) } else { first_claims };
    H::Machine::fsm_types(&mut Arrive {
        host,
        claimed,
        owners: on_entity.unwrap_or(if is(RESTARTED) { given } else { Set::EMPTY }),
        stale: if is(NEW) { replaced } else { replaced.without(claimed) },
        strips: is(STRIPS) && (on_entity.is_none() || is(RESTARTED) && was_vacant),
        is_new: is(NEW),
        adds_missing: is(GUESSED) || was_vacant,
    });
    if let Some(machine) = host.machine() {
        machine.fsm_synced_mut().flags = MOVED;
    }
}

struct Arrive<'h, H: Host> {
    host: &'h mut H,
    /// The providers whose components may have come with the machine.
    claimed: SetOf<H>,
    /// Those that made the components on the entity, for an earlier machine.
    owners: SetOf<H>,
    /// Those whose components came with an earlier machine that was never synced.
    stale: SetOf<H>,
    /// Whether a component goes even if no machine is known to have put it there.
    strips: bool,
    /// A new machine starts with new values, also where the old one had the same provider.
    is_new: bool,
    /// Whether a component that someone else has removed comes back.
    adds_missing: bool,
}

impl<H: Host> Pass<H::Machine, H::Entity> for Arrive<'_, H> {
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        defaults: Defaults<C>,
        _make: impl FnOnce(&mut H::Machine, usize) -> C,
        _receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
    ) where
        H::Entity: Holds<C>,
    {
        let owner = self.owners.find(&providers);
        let is_stale = self.stale.find(&providers).is_some();
        let entity = self.host.entity();
        let kept = self.claimed.find(&providers).filter(|claimant| {
            if owner == Some(*claimant) && !self.is_new {
                return !self.adds_missing || entity.contains();
            }
            !is_stale && entity.fsm_adopt(owner.is_some(), &defaults)
        });
        let mut is_stray = || (is_stale || self.strips) && entity.contains() && !entity.fsm_is_needed();
        if kept.is_none() && (owner.is_some() || is_stray()) {
            // The value belongs to a machine that is gone, or to a future that must leave no trace. Nothing gets it.
            drop(entity.fsm_take_back(defaults));
        }
        let all = Set::of(providers);
        self.host.note(all, Set::of(kept));
        if let Some(record) = self.host.machine().map(Providers::fsm_synced_mut) {
            record.given = record.given.without(all).or(Set::of(kept));
        }
    }
}
