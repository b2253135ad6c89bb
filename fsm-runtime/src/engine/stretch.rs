//! Runs a sequence from one wait to the next.

use core::mem;

use super::budget::Budget;
use super::faults;
use super::lanes::{Cue, Lanes};
use super::machine::Machine;
use super::sequence::{Awaited, Frame, Progress, Sequence};
use super::states::States;
use super::time::Time;

/// Runs the next stretch of the sequence of `owner`, which `find` leads to.
///
/// The sequence is moved out for `stretch`, which also gets the time that a `wait tick` is owed, with what has
/// `passed`. So a stretch that panics leaves a sequence that has ended.
#[inline(always)]
pub fn run_stretch<M: Machine<Cx>, Cx, F: Frame>(
    machine: &mut M,
    owner: Option<M::State>,
    passed: M::Time,
    find: impl Fn(&mut M) -> Option<&mut Sequence<F, M::Time>>,
    stretch: impl FnOnce(&mut M, &mut Sequence<F, M::Time>, M::Time),
) {
    // A machine that the user's code has put in the place of this one has sequences of its own.
    if const { M::MAY_REQUEST } && !machine.fsm_queue().is_in_step() {
        return;
    }
    let Some(stored @ Sequence { frame: Some(_), .. }) = find(machine) else { return };
    let dt = if const { M::AWAITS_TICKS } { stored.awaited.owed().plus(passed) } else { passed };
    // Part by part, since a move of the whole would copy its padding too.
    let mut sequence = Sequence { frame: stored.frame.take(), awaited: stored.awaited };
    stored.awaited = Awaited::Nothing;
    let queue = machine.fsm_queue_mut();
    queue.take_off();
    if const { M::MAY_REQUEST } {
        queue.running = owner;
    }
    stretch(machine, &mut sequence, dt);

    if is_bad_delay(&sequence.awaited) {
        faults::bad_delay(M::State::MACHINE, "wait", name_of(owner));
    }
    #[cfg(feature = "__reports")]
    if crate::report::points::is_wanted(machine) {
        // A borrow of the sequence itself would keep it out of the registers, also while nobody listens.
        let frame = sequence.frame.take();
        crate::report::points::stretch(machine, owner, frame.as_ref().map(|frame| frame as &dyn Frame));
        sequence.frame = frame;
    }
    let queue = machine.fsm_queue_mut();
    queue.land();
    if const { M::MAY_REQUEST } {
        queue.running = None;
        if !queue.is_in_step() {
            return;
        }
    }
    if let Awaited::Turn = sequence.awaited {
        queue.unsettle();
        if sequence.frame.is_none() {
            sequence.awaited = Awaited::Nothing;
        }
    }
    if let Some(stored) = find(machine) {
        stored.frame = sequence.frame;
        stored.awaited = sequence.awaited;
    }
}

/// The same for the arm in `lane` of a sequence that may have arms. Says whether it went on.
///
/// An `event` goes on to each later arm for which `takes_event` is true, until the wait is over.
#[inline]
pub fn run_lane<M: Machine<Cx>, Cx, F: Frame + Lanes<M::Time>>(
    machine: &mut M,
    owner: Option<M::State>,
    mut passed: M::Time,
    find: impl Fn(&mut M) -> Option<&mut Sequence<F, M::Time>>,
    (mut lane, event, cx): (usize, &mut Option<M::Event>, &mut Cx),
    takes_event: impl Fn(&M, &F, Option<&M::Event>, &mut Cx, usize) -> bool,
    stretch: impl Fn(&mut M, &mut Sequence<F, M::Time>, M::Time, &mut Option<M::Event>, &mut Cx, &mut Cue),
) -> bool {
    let mut is_declined = false;
    run_stretch(machine, owner, passed, find, |machine, sequence, _| {
        let has_event = event.is_some();
        if has_event && let Some(frame) = &mut sequence.frame {
            offer_to_later_arms(frame, lane, |frame, later| takes_event(machine, frame, event.as_ref(), cx, later));
        }
        let mut budget = Budget::FULL;
        let mut gets_event = true;
        loop {
            let mut cue = Cue { lane, ..Cue::default() };
            let dt = sequence.lane(lane).map_or(passed, |awaited| awaited.owed().plus(passed));
            let mut nothing = None;
            stretch(machine, sequence, dt, if gets_event { &mut *event } else { &mut nothing }, cx, &mut cue);
            is_declined = cue.is_declined;

            // An arm that has won, but let a loser go first, has yet to run.
            if !cue.has_paid || matches!(sequence.lane(lane), Some(Awaited::Turn)) {
                let Some(later) = has_event.then(|| next_with_event(sequence)).flatten() else { break };
                lane = later;
            }
            gets_event = !matches!(sequence.lane(lane), Some(Awaited::Turn));
            passed = Time::zero();
            budget.spend(owner.unwrap_or(M::State::VALUES[0]));
        }
        sequence.visit_lanes(0, &mut |_, awaited| {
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

/// Marks the arms after `lane` that take the event at hand. The first to bind it may move it, so all are asked now.
fn offer_to_later_arms<F: Lanes<T>, T: Time>(frame: &mut F, lane: usize, mut takes: impl FnMut(&F, usize) -> bool) {
    for later in lane + 1..F::LANES {
        let is_taken = matches!(frame.lane(later), Some(Awaited::Event)) && takes(frame, later);
        if is_taken && let Some(awaited) = frame.lane_mut(later) {
            *awaited = Awaited::Offered;
        }
    }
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
pub fn cancel<F, T: Time>(frame: Option<F>, stretch: impl FnOnce(Progress<'_, F, T>, T, &mut Cue)) {
    let mut sequence = Sequence { frame, awaited: Awaited::Nothing };
    stretch(sequence.progress(), T::zero(), &mut Cue { is_cancelled: true, ..Cue::default() });
}
