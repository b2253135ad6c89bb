//! What the generated `goto`, `try_goto`, `send`, `can` and `is` call.

use super::machine::Machine;
use super::queue::{queue_event, queue_goto};
use super::route::Target;
use super::states::{States, contains};
use super::step::{get_ready, own_step};
use super::transition;
use crate::{GotoError, Outcome};

/// Enters `target`, now or before the running step returns.
#[inline]
pub fn goto<M: Machine<Cx>, Cx>(target: Target<M::State, M::Arguments>, machine: &mut M, cx: &mut Cx) {
    if get_ready(machine, cx) {
        own_step(machine, cx, |machine, cx| transition::take_goto(machine, target, cx));
    } else {
        queue_goto(target, None, machine.fsm_queue());
    }
}

fn by_name<M: Machine<Cx>, Cx>(machine: &M, state: M::State) -> Result<Target<M::State, M::Arguments>, GotoError> {
    let needy = if state.node().needs_arguments { Some(state) } else { transition::slot_for(machine, state).err() };
    match needy {
        Some(needy) => Err(GotoError { target: state.node().name, needy: needy.node().name }),
        None => Ok(Target::named(state)),
    }
}

/// Enters `state` unless that would need arguments.
pub fn try_goto<M: Machine<Cx>, Cx>(state: M::State, machine: &mut M, cx: &mut Cx) -> Result<(), GotoError> {
    by_name(machine, state).map(|target| goto(target, machine, cx))
}

/// [`try_goto`] for code that only runs within a step, and so needs no context.
pub fn queue_try_goto<M: Machine<Cx>, Cx>(state: M::State, machine: &mut M) -> Result<(), GotoError> {
    by_name(machine, state).map(|target| queue_goto(target, None, machine.fsm_queue()))
}

/// Takes `event`, now or before the running step returns.
#[inline]
pub fn send<M: Machine<Cx>, Cx>(event: M::Event, machine: &mut M, cx: &mut Cx) -> Outcome {
    if !machine.fsm_queue().is_idle() {
        core::hint::cold_path();
        return send_unless_busy(event, machine, cx);
    }
    if const { M::TRANSITIONS_ASK || M::HAS_WHEN } {
        return own_step(machine, cx, |machine, cx| transition::take_first_event(machine, event, cx));
    }
    transition::take_first_event(machine, event, cx)
}

/// [`send`] within a step, or where something has been waiting for one.
#[inline(never)]
fn send_unless_busy<M: Machine<Cx>, Cx>(event: M::Event, machine: &mut M, cx: &mut Cx) -> Outcome {
    if !get_ready(machine, cx) {
        return queue_event(event, machine.fsm_queue());
    }
    let taken = own_step(machine, cx, |machine, cx| transition::take_event_out_of_line(machine, event, cx));
    taken.map_or(Outcome::Ignored, |(outcome, _)| outcome)
}

/// Whether an active state has a transition for `event` whose guard holds.
#[inline]
pub fn can<M: Machine<Cx>, Cx>(event: &M::Event, machine: &M, cx: &mut Cx) -> bool {
    let mut can = false;
    machine.fsm_leaves(&mut |leaf| can = can || machine.fsm_pick(leaf, event, cx).is_some());
    can
}

/// Whether `state` is active.
#[inline]
pub fn is<M: Machine<Cx>, Cx>(machine: &M, state: M::State) -> bool {
    let mut active = false;
    machine.fsm_leaves(&mut |leaf| active |= contains(state, leaf));
    active
}
