//! Runs a sequence from one wait to the next.

use core::mem;

use super::faults;
use super::machine::Machine;
use super::sequence::{Awaited, Frame, Sequence};
use super::states::States;
use super::time::Time;

/// Runs the next stretch of the sequence of `owner`, which `find` leads to.
///
/// The frame is moved out for `stretch`, which also gets the place for its next wait and the time that a `wait tick`
/// is owed. So a stretch that panics leaves a sequence that has ended.
#[inline(always)]
pub fn run_stretch<M: Machine<Cx>, Cx, F: Frame>(
    machine: &mut M,
    owner: Option<M::State>,
    find: impl Fn(&mut M) -> Option<&mut Sequence<F, M::Time>>,
    stretch: impl FnOnce(&mut M, F, &mut Sequence<F, M::Time>, M::Time),
) {
    // A machine that the user's code has put in the place of this one has sequences of its own.
    if const { M::MAY_REQUEST } && !machine.fsm_queue().is_in_step() {
        return;
    }
    let Some(stored) = find(machine) else { return };
    let Sequence { frame: Some(frame), awaited } = mem::replace(stored, Sequence::ENDED) else { return };
    let dt = if let Awaited::Tick(clock) = &awaited { clock.state_time } else { Time::zero() };
    let mut next = Sequence::ENDED;
    let queue = machine.fsm_queue_mut();
    queue.take_off();
    if const { M::MAY_REQUEST } {
        queue.running = owner;
    }
    stretch(machine, frame, &mut next, dt);

    let name = || owner.map_or(M::State::MACHINE, |state| state.node().name);
    if matches!(&next.awaited, Awaited::Delay(clock) if clock.timers[0].delay.partial_cmp(&Time::zero()).is_none()) {
        faults::bad_delay(M::State::MACHINE, "wait", name());
    }
    #[cfg(feature = "tracing")]
    super::trace::stretch(M::State::MACHINE, name(), next.frame.as_ref().map(|frame| frame as &dyn Frame));
    let queue = machine.fsm_queue_mut();
    queue.land();
    if const { M::MAY_REQUEST } {
        queue.running = None;
        if !queue.is_in_step() {
            return;
        }
    }
    if let Awaited::Turn | Awaited::Nothing = next.awaited {
        queue.unsettle();
    }
    if let Some(stored) = find(machine) {
        *stored = next;
    }
}
