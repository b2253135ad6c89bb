//! `resync`, which trusts the entity's components and no record.

use core::ops::Range;

use super::changes::claim;
use super::edits;
use super::host::{Host, Pass, Providers, SetOf};
use super::probe::Defaults;
use super::record::{GUESSED, MOVED, RESTARTED, STRIPS};
use super::set::Set;
use super::{Holds, Provide};

pub(crate) fn resync<H: Host>(host: &mut H) {
    if SetOf::<H>::ROOM == 0 {
        return;
    }
    let owners = host.given().unwrap_or(Set::EMPTY);
    let Some(machine) = host.machine() else { return };
    claim(machine);
    let record = machine.fsm_synced_mut();
    if record.flags & RESTARTED != 0 {
        record.given = Set::EMPTY;
    }
    // After a panic, the next `sync` goes on as it would after a load.
    record.flags = GUESSED | STRIPS;
    H::Machine::fsm_types(&mut Survey { host, owners });
    let Some(machine) = host.machine() else { return };
    machine.fsm_synced_mut().flags = MOVED;
    let coming = machine.fsm_wanted().without(machine.fsm_synced().given);
    edits::change(host, Set::EMPTY, coming);
}

/// Makes the records true, and removes the types that are not wanted.
struct Survey<'h, H: Host> {
    host: &'h mut H,
    /// The providers that made the components, by the entity's record.
    owners: SetOf<H>,
}

impl<H: Host> Pass<H::Machine, H::Entity> for Survey<'_, H> {
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        defaults: Defaults<C>,
        _make: impl FnOnce(&mut H::Machine, usize) -> C,
        receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
    ) where
        H::Entity: Holds<C>,
    {
        let is_there = self.host.entity().contains();
        let Some(machine) = self.host.machine() else { return };
        let wanted = machine.fsm_wanted().find(&providers);
        let given = machine.fsm_synced().given.find(&providers);
        let is_owned = self.owners.find(&providers).is_some();
        let kept = wanted.filter(|_| is_there && (is_owned || self.host.entity().fsm_adopt(false, &defaults)));
        if is_there && wanted.is_none() && (is_owned || !self.host.entity().fsm_is_needed()) {
            let old = self.host.entity().fsm_take_back(defaults);
            // A value that no provider made is dropped. After a rollback it is from a future that must leave no trace.
            if let Some(given) = given {
                edits::note_removals(self.host, Set::of([given]), |machine| receive(machine, given, old));
            }
        }
        let all = Set::of(providers);
        self.host.note(all, Set::of(kept));
        if let Some(machine) = self.host.machine() {
            machine.fsm_synced_mut().note(all, Set::of(kept));
        }
    }
}
