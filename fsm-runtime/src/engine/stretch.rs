//! Runs a sequence from one wait to the next.

use core::mem;

use super::budget::Budget;
use super::faults;
use super::lanes::{Cue, Lanes};
use super::machine::Machine;
use super::sequence::{Awaited, Frame, Sequence};
use super::states::States;
use super::time::Time;
use crate::report::report;

/// Runs the next stretch of the sequence of `owner`, which `find` leads to.
///
/// The frame is moved out for `stretch`, which also gets the place for its next wait and the time that a `wait tick`
/// is owed, with what has `passed`. So a stretch that panics leaves a sequence that has ended.
#[inline(always)]
pub fn run_stretch<M: Machine<Cx>, Cx, F: Frame>(
    machine: &mut M,
    owner: Option<M::State>,
    passed: M::Time,
    find: impl Fn(&mut M) -> Option<&mut Sequence<F, M::Time>>,
    stretch: impl FnOnce(&mut M, F, &mut Sequence<F, M::Time>, M::Time),
) {
    // A machine that the user's code has put in the place of this one has sequences of its own.
    if const { M::MAY_REQUEST } && !machine.fsm_queue().is_in_step() {
        return;
    }
    let Some(stored) = find(machine) else { return };
    let Some(frame) = stored.frame.take() else { return };
    let dt = stored.awaited.owed().plus(passed);
    stored.awaited = Awaited::Nothing;
    let mut next = Sequence { frame: None, awaited: Awaited::Nothing };
    let queue = machine.fsm_queue_mut();
    queue.take_off();
    if const { M::MAY_REQUEST } {
        queue.running = owner;
    }
    stretch(machine, frame, &mut next, dt);

    if is_bad_delay(&next.awaited) {
        faults::bad_delay(M::State::MACHINE, "wait", name_of(owner));
    }
    report!(stretch(machine, owner, next.frame.as_ref().map(|frame| frame as &dyn Frame)));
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

/// The same for the arm in `lane` of a sequence that may have arms. Says whether it went on.
///
/// An `event` goes on to each later arm for which `takes_event` is true, until the wait is over.
#[inline]
pub fn run_lane<M: Machine<Cx>, Cx, F: Frame + Lanes<M::Time>>(
    machine: &mut M,
    owner: Option<M::State>,
    passed: M::Time,
    find: impl Fn(&mut M) -> Option<&mut Sequence<F, M::Time>>,
    (mut lane, event, cx): (usize, &mut Option<M::Event>, &mut Cx),
    takes_event: impl Fn(&M, &F, Option<&M::Event>, &mut Cx, usize) -> bool,
    stretch: impl Fn(&mut M, F, &mut Sequence<F, M::Time>, M::Time, &mut Option<M::Event>, &mut Cx, &mut Cue),
) -> bool {
    let mut is_declined = false;
    run_stretch(machine, owner, passed, find, |machine, mut frame, next, mut dt| {
        let has_event = event.is_some();
        // The first to bind the event may take it, so all are asked beforehand.
        for later in (lane + 1..F::LANES).filter(|_| has_event) {
            let is_taken = matches!(frame.lane(later), Some(Awaited::Event))
                && takes_event(machine, &frame, event.as_ref(), cx, later);
            if let Some(awaited) = frame.lane_mut(later).filter(|_| is_taken) {
                *awaited = Awaited::Offered;
            }
        }
        let mut budget = Budget::FULL;
        let mut gets_event = true;
        loop {
            let mut cue = Cue { lane, ..Cue::default() };
            let owed = frame.lane(lane).map_or(dt, |awaited| awaited.owed().plus(dt));
            let mut nothing = None;
            stretch(machine, frame, next, owed, if gets_event { &mut *event } else { &mut nothing }, cx, &mut cue);
            is_declined = cue.is_declined;

            // An arm that has won, but let a loser go first, has yet to run.
            if !cue.has_paid || matches!(next.lane(lane), Some(Awaited::Turn)) {
                let Some(later) = has_event.then(|| next_with_event(next)).flatten() else { break };
                lane = later;
            }
            gets_event = !matches!(next.lane(lane), Some(Awaited::Turn));
            let Some(waiting) = mem::replace(next, Sequence::ENDED).frame else { break };
            frame = waiting;
            dt = Time::zero();
            budget.spend(owner.unwrap_or(M::State::VALUES[0]));
        }
        next.visit_lanes(0, &mut |_, awaited| {
            if is_bad_delay(awaited) {
                faults::bad_delay(M::State::MACHINE, "wait", name_of(owner));
            }
            if let Awaited::Turn = awaited {
                machine.fsm_queue_mut().unsettle();
            }
        });
    });
    !is_declined
}

/// The next lane to run while an event has yet to reach one. An arm that took it may first come to end the wait.
fn next_with_event<F: Lanes<T>, T: Time>(sequence: &Sequence<F, T>) -> Option<usize> {
    let offered = sequence.first_lane(|_, awaited| matches!(awaited, Awaited::Offered))?;
    sequence.lane_with_turn().or(Some(offered))
}

#[inline(always)]
fn is_bad_delay<T: Time>(awaited: &Awaited<T>) -> bool {
    T::ROUNDS && matches!(awaited, Awaited::Delay(clock) if clock.timers[0].delay.partial_cmp(&T::zero()).is_none())
}

fn name_of<S: States>(owner: Option<S>) -> &'static str {
    owner.map_or(S::MACHINE, |state| state.node().name)
}

/// Takes the frame of the sequence that `find` leads to, whose state is being left.
///
/// A copy of the machine would take the sequence for one that has ended, so none can be made until the state is gone.
#[inline]
pub fn take_to_cancel<M: Machine<Cx>, Cx, F>(
    machine: &mut M,
    _: &Cx,
    find: impl FnOnce(&mut M) -> Option<&mut Sequence<F, M::Time>>,
) -> Option<F> {
    let frame = mem::replace(find(machine)?, Sequence::ENDED).frame?;
    machine.fsm_queue_mut().take_off();
    Some(frame)
}

/// Lets `stretch` run the open `defer`s of a frame, and drop it.
#[inline]
pub fn cancel<F, T: Time>(frame: Option<F>, stretch: impl FnOnce(F, &mut Sequence<F, T>, T, &mut Cue)) {
    if let Some(frame) = frame {
        stretch(frame, &mut { Sequence::ENDED }, T::zero(), &mut Cue { is_cancelled: true, ..Cue::default() });
    }
}
