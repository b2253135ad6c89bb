//! What a change of state means for the record, and for the values that a `push` took off.

use super::host::Providers;
use super::record::{MOVED, UNCLAIMED};
use super::set::Set;

/// Comes before a change of state. `renewed` are the providers that count as others from now on.
#[inline]
pub fn note_change<M: Providers>(machine: &mut M, renewed: M::Set) {
    claim(machine);
    let record = machine.fsm_synced_mut();
    record.flags |= MOVED;
    record.current = record.current.without(renewed);
}

/// Notes which components a loaded machine had, while it is still in the states that it was saved in.
#[inline]
pub(crate) fn claim<M: Providers>(machine: &mut M) {
    if machine.fsm_synced().flags & UNCLAIMED != 0 {
        core::hint::cold_path();
        let wanted = machine.fsm_wanted();
        let record = machine.fsm_synced_mut();
        record.flags &= !UNCLAIMED;
        record.given = wanted;
    }
}

/// Comes after a change of state, and drops the held values that no `pop` will put back.
///
/// `ended` are the providers that were paused before it. A `pop` ends none, since the next `sync` needs those values.
#[inline]
pub fn drop_unneeded<M: Providers>(machine: &mut M, renewed: M::Set, ended: M::Set) {
    let resumed = machine.fsm_wanted().without(ended);
    machine.fsm_hold_only(machine.fsm_paused().or(resumed).without(renewed));
}

/// Whether the value of `provider`, which has just been removed, is to come back with a `pop`.
#[inline]
pub fn is_paused<M: Providers>(machine: &M, provider: usize) -> bool {
    machine.fsm_paused().and(machine.fsm_synced().current).has(provider)
}
