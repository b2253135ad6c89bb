//! Puts right the record of a machine that has been inserted into an entity, as a clone or in the place of another.

use core::ops::Range;

use super::edits::{Host, Pass, Providers, SetOf};
use super::record::{MOVED, Set};
use super::{Holds, Provide};

/// The providers whose components the entity has from `machine`, as far as that can be told.
pub(crate) fn claims<M: Providers>(machine: &M) -> M::Set {
    let record = machine.fsm_synced();
    if record.is_unknown() { machine.fsm_wanted() } else { record.given }
}

/// Removes what the machines before this one have `left_behind`, and has the next `sync` add what a copy came without.
///
/// Unlike a `resync`, it leaves alone a component that no machine put there.
pub(crate) fn arrive<H: Host>(host: &mut H, left_behind: SetOf<H>) {
    // A loaded machine looks at the whole entity anyway.
    if host.machine().is_some_and(|machine| !machine.fsm_synced().is_unknown()) {
        H::Machine::fsm_types(&mut Arrive { host, left_behind });
    }
}

struct Arrive<'h, H: Host> {
    host: &'h mut H,
    left_behind: SetOf<H>,
}

impl<H: Host> Pass<H::Machine, H::Entity> for Arrive<'_, H> {
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        _make: impl FnOnce(&mut H::Machine, usize) -> C,
        _receive: impl FnOnce(&mut H::Machine, usize, Option<C>),
    ) where
        H::Entity: Holds<C>,
    {
        let is_there = self.host.entity().contains();
        let Some(record) = self.host.machine().map(Providers::fsm_synced_mut) else { return };
        match (record.given.find(&providers), self.left_behind.find(&providers)) {
            // The value belongs to a machine that is gone, so no `keep` or `#[on_remove]` gets it.
            (None, Some(_)) => drop(self.host.entity().remove()),
            (Some(provider), None) if !is_there => {
                record.note(provider, false);
                record.flags |= MOVED;
            }
            _ => {}
        }
    }
}
