//! What the generated `goto`, `try_goto`, `push`, `pop`, `send` and `can` call.

use super::active::slot_for;
use super::machine::Machine;
use super::queue::{queue_event, queue_goto, queue_pop, queue_push};
use super::rule::Cause;
use super::settle::finish;
use super::states::States;
use super::step::{Readiness, get_ready, own_step, while_busy};
use super::target::{Origin, PopFrom, Target};
use super::{events, transition};
use crate::{GotoError, Outcome};

/// Enters `target`, now or before the running step returns.
#[inline]
pub fn goto<M: Machine<Cx>, Cx>(target: Target<M::State, M::Arguments>, machine: &mut M, cx: &mut Cx) {
    match get_ready(machine, cx) {
        Readiness::Busy => queue_goto(target, None, machine.fsm_queue_mut()),
        _ => own_step(machine, cx, |machine, cx| transition::take_goto(machine, target, false, cx)),
    }
}

/// Suspends the active sibling of `target` and enters it, now or before the running step returns.
#[inline]
pub fn push<M: Machine<Cx>, Cx>(target: Target<M::State, M::Arguments>, machine: &mut M, cx: &mut Cx) {
    match get_ready(machine, cx) {
        Readiness::Busy => queue_push(target, None, machine.fsm_queue_mut()),
        _ => own_step(machine, cx, |machine, cx| transition::take_goto(machine, target, true, cx)),
    }
}

/// Resumes the nearest suspended state, now or before the running step returns.
#[inline]
pub fn pop<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    if let Readiness::Busy = get_ready(machine, cx) {
        // In a helper, it looks from the state that called that.
        let queue = machine.fsm_queue_mut();
        let from = queue.running.map_or(PopFrom::Leaf, |state| PopFrom::Body(Some(state)));
        return queue_pop(from, None, queue.origin(), queue);
    }
    own_step(machine, cx, |machine, cx| transition::take_pop(machine, PopFrom::Leaf, Origin::UNKNOWN, cx));
}

fn by_name<M: Machine<Cx>, Cx>(machine: &M, state: M::State) -> Result<Target<M::State, M::Arguments>, GotoError> {
    let blocker = if state.node().needs_arguments { Some(state) } else { slot_for(machine, state).err() };
    match blocker {
        Some(blocker) => Err(GotoError { target: state.node().name, missing_arguments: blocker.node().name }),
        None => Ok(Target::named(state)),
    }
}

/// Enters `state` unless that would need arguments.
pub fn try_goto<M: Machine<Cx>, Cx>(state: M::State, machine: &mut M, cx: &mut Cx) -> Result<(), GotoError> {
    by_name(machine, state).map(|target| goto(target, machine, cx))
}

/// [`try_goto`] for code that only runs within a step, and so needs no context.
pub fn queue_try_goto<M: Machine<Cx>, Cx>(state: M::State, machine: &mut M) -> Result<(), GotoError> {
    by_name(machine, state).map(|target| queue_goto(target, None, machine.fsm_queue_mut()))
}

/// Takes `event`, now or before the running step returns.
#[inline]
pub fn send<M: Machine<Cx>, Cx>(event: M::Event, machine: &mut M, cx: &mut Cx) -> Outcome {
    send_and_tell(event, machine, cx).0
}

/// [`send`], which also says whether the machine may have changed.
#[inline(always)]
pub fn send_and_tell<M: Machine<Cx>, Cx>(event: M::Event, machine: &mut M, cx: &mut Cx) -> (Outcome, bool) {
    let readiness = get_ready(machine, cx);
    if const { M::MAY_REQUEST }
        && let Readiness::Busy = readiness
    {
        return (queue_event(event, machine.fsm_queue_mut()), true);
    }
    let outcome = while_busy(
        machine,
        #[inline(always)]
        |machine| {
            let answer = events::offer(machine, &event, cx);
            let taken = events::dispatch::<M, Cx, { Cause::SENT }>(machine, &answer, event, cx);
            if taken.has_run() {
                finish(machine, cx);
            }
            taken.outcome
        },
    );
    (outcome, !matches!((outcome, readiness), (Outcome::Ignored, Readiness::Ready)))
}

/// Whether an active state has a transition for `event` whose guard holds.
#[inline]
pub fn can<M: Machine<Cx>, Cx>(event: &M::Event, machine: &M, cx: &mut Cx) -> bool {
    events::would_take(machine, event, cx)
}
