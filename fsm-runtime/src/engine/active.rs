//! Questions about the active states.

use super::machine::Machine;
use super::picks::Choices;
use super::states::{Slot, States, contains, outwards};

/// Whether `state` is active.
#[inline]
pub fn is<M: Machine<Cx>, Cx>(machine: &M, state: M::State) -> bool {
    let mut active = false;
    machine.fsm_leaves(&mut |leaf| active |= contains(state, leaf));
    active
}

/// The slot whose content gives way to `target`, or a state on the way there that needs arguments.
#[inline]
pub(crate) fn slot_for<M: Machine<Cx>, Cx>(machine: &M, target: M::State) -> Result<Slot, M::State> {
    let mut outermost = target;
    while let Some(parent) = outermost.parent().filter(|parent| !is(machine, *parent)) {
        if parent.node().needs_arguments {
            return Err(parent);
        }
        outermost = parent;
    }
    Ok(Slot::of(outermost))
}

/// The first innermost active state in `slot`.
#[inline]
pub(crate) fn leaf_in<M: Machine<Cx>, Cx>(machine: &M, slot: Slot) -> M::State {
    let mut found = None;
    if M::Choices::WIDTH > 1 {
        machine.fsm_leaves(&mut |leaf| found = found.or(slot.holds(leaf).then_some(leaf)));
    }
    found.unwrap_or_else(|| machine.fsm_leaf())
}

/// The last active state in `slot` that is among `states`, which are in source order.
pub(crate) fn last_among<M: Machine<Cx>, Cx>(machine: &M, slot: Slot, states: &[M::State]) -> Option<M::State> {
    let is_among = |state: &M::State| states.binary_search_by_key(&state.position(), |it| it.position()).is_ok();
    let mut last: Option<M::State> = None;
    machine.fsm_leaves(&mut |leaf| {
        let innermost = outwards(leaf).take_while(|state| slot.holds(*state)).find(is_among);
        last = last.into_iter().chain(innermost).max_by_key(|state| state.position());
    });
    last
}
