//! Lets time pass, and fires the timers that come due.

use core::iter::successors;

use super::budget::Budget;
use super::clock::{ActiveClock, ActiveClocks, Phase};
use super::machine::Machine;
use super::request::Request;
use super::rule::{Cause, Rule};
use super::states::States;
use super::step::{get_ready, own_step, settle, unsettled};
use super::time::Time;
use super::{faults, transition};

/// Lets `dt` pass, now or before the running step returns.
#[inline(always)]
#[track_caller]
pub fn tick<M: Machine<Cx>, Cx>(dt: M::Time, machine: &mut M, cx: &mut Cx) {
    check::<M, Cx>(dt);
    if !get_ready(machine, cx) {
        return machine.fsm_queue().push(Request::Tick(dt));
    }
    own_step(
        machine,
        cx,
        #[inline(always)]
        |machine, cx| {
            if !advance_if_quiet(machine.fsm_clocks().list(), dt) {
                run(machine, dt, &Budget::FULL, cx);
            }
        },
    );
}

/// [`tick`] for code that only runs within a step, and so needs no context.
#[track_caller]
pub fn queue_tick<M: Machine<Cx>, Cx>(dt: M::Time, machine: &mut M) {
    check::<M, Cx>(dt);
    machine.fsm_queue().push(Request::Tick(dt));
}

#[inline(always)]
#[track_caller]
fn check<M: Machine<Cx>, Cx>(dt: M::Time) {
    if !dt.is_span() {
        faults::bad_dt(M::State::MACHINE, &{ dt });
    }
}

/// Runs a queued tick in full, ahead of the requests that were queued after it.
pub(crate) fn run_queued<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, budget: &Budget<M::State>, cx: &mut Cx) {
    let others_wait = !machine.fsm_queue().is_empty();
    if others_wait {
        machine.fsm_queue().push_barrier();
    }
    run(machine, dt, budget, cx);
    if others_wait {
        machine.fsm_queue().remove_barrier();
    }
}

/// Lets all of `dt` pass if no timer needs attention, as in most ticks, and says whether it did.
#[inline(always)]
fn advance_if_quiet<T: Time>(clocks: &mut [Option<ActiveClock<'_, T>>], dt: T) -> bool {
    let mut unseen = &*clocks;
    while let [clock, rest @ ..] = unseen {
        if let Some((_, clock)) = clock
            && !clock.is_quiet_for(dt)
        {
            return false;
        }
        unseen = rest;
    }
    advance(clocks, dt);
    true
}

#[inline(always)]
fn advance<T: Time>(mut clocks: &mut [Option<ActiveClock<'_, T>>], dt: T) {
    while let [clock, rest @ ..] = clocks {
        if let Some((_, clock)) = clock {
            clock.state_time = clock.state_time.plus(dt);
        }
        clocks = rest;
    }
}

/// Goes from timer to timer until `dt` is used up. The budget is as `at_start` again whenever time has passed.
#[inline(never)]
fn run<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, at_start: &Budget<M::State>, cx: &mut Cx) {
    let (mut budget, mut rest, mut retries) = (*at_start, dt, true);
    loop {
        let before = rest;
        let Some(due) = advance_to_timer(machine.fsm_clocks().list(), M::RULES, &mut rest, retries) else { return };
        retries = false;
        if rest < before {
            budget = *at_start;
        }
        if !due.is_set {
            machine.fsm_set_timer(due.rule, cx);
            continue;
        }
        if matches!(M::RULES[due.rule].cause, Cause::GuardedTimer) {
            if !machine.fsm_timer_guard(due.rule, cx) {
                continue;
            }
            due.mark(machine.fsm_clocks().list(), Phase::Fired);
        }
        budget.spend(transition::take_rule(machine, due.rule, cx).state(machine));
        if let Some(whens) = unsettled(machine, cx) {
            settle(machine, whens, &mut budget, cx);
            if !machine.fsm_queue().started() {
                return;
            }
        }
    }
}

/// A timer that needs attention.
#[derive(Clone, Copy)]
struct Due<T> {
    rule: usize,
    /// The position of its clock among the active ones, and its own in that clock.
    position: (usize, usize),
    /// If not, its delay has yet to be evaluated.
    is_set: bool,
    wait: T,
    overdue: T,
}

impl<T: Time> Due<T> {
    #[inline(always)]
    fn mark(&self, clocks: &mut [Option<ActiveClock<'_, T>>], phase: Phase) {
        if let Some((_, clock)) = &mut clocks[self.position.0] {
            let timer = &mut clock.timers[self.position.1];
            timer.phase = phase;
            // Adding up floats can fall just short of the delay, which would look like a clock that was set back.
            if clock.state_time < timer.delay {
                clock.state_time = timer.delay;
            }
        }
    }

    /// Unset timers first, then the earliest; on a tie innermost, then in source order.
    #[cold]
    fn comes_before<S: States>(&self, other: &Self, rules: &[Rule<S>]) -> bool {
        if !(self.is_set && other.is_set) {
            return other.is_set;
        }
        let depth = |due: &Self| successors(rules[due.rule].source, |state| state.parent()).count();
        (self.wait, other.overdue, depth(other), self.rule) < (other.wait, self.overdue, depth(self), other.rule)
    }
}

/// Lets time pass up to the timer that comes due first within `rest`, or else all of it.
#[inline(always)]
fn advance_to_timer<S: States, T: Time>(
    clocks: &mut [Option<ActiveClock<'_, T>>],
    rules: &[Rule<S>],
    rest: &mut T,
    retries: bool,
) -> Option<Due<T>> {
    let Some(due) = first_due(clocks, rules, *rest, retries) else {
        advance(clocks, *rest);
        return None;
    };
    if due.is_set {
        let wait = if due.wait < *rest { due.wait } else { *rest };
        advance(clocks, wait);
        *rest = rest.minus(wait);
        let is_guarded = matches!(rules[due.rule].cause, Cause::GuardedTimer);
        due.mark(clocks, if is_guarded { Phase::Refused } else { Phase::Fired });
    }
    Some(due)
}

/// Wakes the timers whose clock was set back, and if it `retries` those that were refused, and finds the first due.
#[inline(always)]
fn first_due<S: States, T: Time>(
    mut clocks: &mut [Option<ActiveClock<'_, T>>],
    rules: &[Rule<S>],
    rest: T,
    retries: bool,
) -> Option<Due<T>> {
    let (mut first, mut lane) = (None::<Due<T>>, 0);
    while let [clock, later_clocks @ ..] = clocks {
        if let Some((first_rule, clock)) = clock {
            let (now, mut timers, mut position) = (clock.state_time, &mut clock.timers, 0);
            while let [timer, later_timers @ ..] = timers {
                match timer.phase {
                    Phase::Refused | Phase::Fired if now < timer.delay => timer.phase = Phase::Waiting,
                    Phase::Refused if retries => timer.phase = Phase::Waiting,
                    _ => {}
                }
                let is_set = !matches!(timer.phase, Phase::Unset);
                if !is_set || (matches!(timer.phase, Phase::Waiting) && now.plus(rest) >= timer.delay) {
                    let (wait, overdue) = (timer.delay.minus(now), now.minus(timer.delay));
                    let due = Due { rule: *first_rule + position, position: (lane, position), is_set, wait, overdue };
                    if !matches!(&first, Some(other) if !due.comes_before(other, rules)) {
                        first = Some(due);
                    }
                }
                (timers, position) = (later_timers, position + 1);
            }
        }
        (clocks, lane) = (later_clocks, lane + 1);
    }
    first
}
