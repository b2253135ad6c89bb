//! Lets time pass, and fires the timers that come due.

use core::hint::cold_path;
use core::iter::successors;

use super::budget::Budget;
use super::clock::{ClockId, Phase, Timer, Times};
use super::machine::Machine;
use super::request::Request;
use super::rule::{Cause, Rule};
use super::states::States;
use super::step::{Readiness, finish, get_ready, settle, unsettled, while_busy};
use super::time::Time;
use super::{faults, sequence, transition};

/// Lets `dt` pass, now or before the running step returns. Says whether more than clocks may have changed.
#[inline(always)]
#[track_caller]
pub fn tick<M: Machine<Cx>, Cx>(dt: M::Time, machine: &mut M, cx: &mut Cx) -> bool {
    check::<M, Cx>(dt);
    let readiness = get_ready(machine, cx);
    if let Readiness::Busy = readiness {
        machine.fsm_queue().push(Request::Tick(dt));
        return true;
    }
    let has_run = while_busy(
        machine,
        0,
        #[inline(always)]
        |machine| {
            let is_quiet = advance_if_quiet(machine, dt);
            let is_awaited = const { M::AWAITS_TICKS } && sequence::begin_tick(machine, dt);
            let has_fired = !is_quiet && run(machine, dt, &Budget::FULL, cx);
            if const { M::AWAITS_TICKS } && is_awaited && sequence::end_tick(machine, &Budget::FULL, cx) {
                return true;
            }
            finish(machine, cx) || has_fired
        },
    );
    has_run || matches!(readiness, Readiness::CaughtUp)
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
    let is_awaited = const { M::AWAITS_TICKS } && sequence::begin_tick(machine, dt);
    run(machine, dt, budget, cx);
    if const { M::AWAITS_TICKS } && is_awaited {
        sequence::end_tick(machine, budget, cx);
    }
    if others_wait {
        machine.fsm_queue().remove_barrier();
    }
}

/// Lets all of `dt` pass if no timer needs attention, as in most ticks, and says whether it did.
///
/// Finding the clocks is most of the work, so it advances them in the same pass, and sets them back if it was wrong.
#[inline(always)]
fn advance_if_quiet<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time) -> bool {
    let (mut before, mut is_quiet) = (M::Times::all(dt), true);
    machine.fsm_clocks(
        #[inline(always)]
        |id, clock| {
            *before.of(id.lane) = clock.state_time;
            is_quiet &= clock.advance_quietly(dt);
        },
    );
    if !is_quiet {
        cold_path();
        machine.fsm_clocks(|id, clock| clock.state_time = *before.of(id.lane));
    }
    is_quiet
}

/// How far a tick has come.
struct Progress<S, T> {
    /// The time that has yet to pass.
    rest: T,
    budget: Budget<S>,
    /// Whether the timers that the last tick refused have yet to be woken.
    retries: bool,
    /// Whether any timer was set or fired.
    has_run: bool,
}

/// Goes from timer to timer until `dt` is used up, and says whether any was set or fired.
///
/// Queued ticks nest through here, so the work is left to calls, which keeps this frame small without optimisation.
#[inline(never)]
fn run<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, at_start: &Budget<M::State>, cx: &mut Cx) -> bool {
    let mut progress = Progress { rest: dt, budget: *at_start, retries: true, has_run: false };
    while fire_next(machine, &mut progress, at_start, cx) {
        if let Some(chosen) = unsettled(machine, cx) {
            settle(machine, chosen, &mut progress.budget, cx);
            if !machine.fsm_queue().started() {
                return true;
            }
        }
        if advance_if_quiet(machine, progress.rest) {
            return true;
        }
    }
    machine.fsm_clocks(|_, clock| clock.state_time = clock.state_time.plus(progress.rest));
    progress.has_run
}

/// Advances to the next timer that fires and runs its rule. Says whether there was one.
///
/// The budget is as `at_start` again whenever time has passed.
#[inline]
fn fire_next<M: Machine<Cx>, Cx>(
    machine: &mut M,
    Progress { rest, budget, retries, has_run }: &mut Progress<M::State, M::Time>,
    at_start: &Budget<M::State>,
    cx: &mut Cx,
) -> bool {
    while let Some(due) = first_due(machine, *rest, *retries) {
        *retries = false;
        if !due.is_set {
            machine.fsm_set_timer(due.rule, cx);
            *has_run = true;
            continue;
        }
        let wait = if due.wait < *rest { due.wait } else { *rest };
        if rest.minus(wait) < *rest {
            (*rest, *budget) = (rest.minus(wait), *at_start);
        }
        let is_guarded = matches!(M::RULES[due.rule].cause, Cause::GuardedTimer);
        advance_to(machine, &due, wait, if is_guarded { Phase::Refused } else { Phase::Fired });
        if is_guarded {
            if !machine.fsm_timer_guard(due.rule, cx) {
                continue;
            }
            advance_to(machine, &due, Time::zero(), Phase::Fired);
        }
        if const { M::HAS_EVERY } && matches!(M::RULES[due.rule].cause, Cause::Every) {
            start_next_round(machine, &due);
            if !machine.fsm_timer_guard(due.rule, cx) {
                // A period of zero would otherwise go round for ever.
                budget.spend(M::RULES[due.rule].source.unwrap_or_else(|| machine.fsm_leaf()));
                continue;
            }
        }
        *has_run = true;
        budget.spend(transition::take_timed(machine, due.rule, cx));
        return true;
    }
    false
}

/// Lets `wait` pass, which brings `due` to `phase`.
#[inline(always)]
fn advance_to<M: Machine<Cx>, Cx>(machine: &mut M, due: &Due<M::Time>, wait: M::Time, phase: Phase) {
    machine.fsm_clocks(|id, clock| {
        clock.state_time = clock.state_time.plus(wait);
        if id.lane == due.lane {
            let timer = &mut clock.timers[due.position];
            timer.phase = phase;
            // Adding up floats can fall just short of the delay, which would look like a clock that was set back.
            if clock.state_time < timer.delay {
                clock.state_time = timer.delay;
            }
        }
    });
}

/// Sets the clock of an `every` back. Its period is evaluated once the round has run, as any unset timer's is.
#[inline(always)]
fn start_next_round<M: Machine<Cx>, Cx>(machine: &mut M, due: &Due<M::Time>) {
    machine.fsm_clocks(|id, clock| {
        if id.lane == due.lane {
            (clock.state_time, clock.timers[0]) = (Time::zero(), Timer::unset());
        }
    });
}

/// A timer that needs attention.
#[derive(Clone, Copy)]
struct Due<T> {
    rule: usize,
    /// The lane of its clock, and its position there.
    lane: usize,
    position: usize,
    /// If not, its delay has yet to be evaluated.
    is_set: bool,
    wait: T,
    overdue: T,
}

impl<T: Time> Due<T> {
    /// Unset timers first, then the earliest; on a tie innermost, then in source order.
    #[cold]
    fn comes_before<S: States>(self, other: Self, rules: &[Rule<S>]) -> bool {
        if !(self.is_set && other.is_set) {
            return other.is_set;
        }
        let depth = |due: Self| successors(rules[due.rule].source, |state| state.parent()).count();
        let order = |due: Self| (rules[due.rule].source.map(S::position), rules[due.rule].rank, due.rule);
        (self.wait, other.overdue, depth(other), order(self)) < (other.wait, self.overdue, depth(self), order(other))
    }
}

/// The timer that comes due first within `rest`. Wakes those whose clock was set back, and if it `retries` the refused.
#[inline(always)]
fn first_due<M: Machine<Cx>, Cx>(machine: &mut M, rest: M::Time, retries: bool) -> Option<Due<M::Time>> {
    let mut first = None;
    machine.fsm_clocks(
        #[inline(always)]
        |ClockId { lane, first_rule }, clock| {
            let (now, mut timers, mut position) = (clock.state_time, &mut clock.timers, 0);
            while let [timer, later @ ..] = timers {
                match timer.phase {
                    Phase::Refused | Phase::Fired if now < timer.delay => timer.phase = Phase::Waiting,
                    Phase::Refused if retries => timer.phase = Phase::Waiting,
                    _ => {}
                }
                let is_set = !matches!(timer.phase, Phase::Unset);
                if !is_set || (matches!(timer.phase, Phase::Waiting) && now.plus(rest) >= timer.delay) {
                    let (wait, overdue) = (timer.delay.minus(now), now.minus(timer.delay));
                    let due = Due { rule: first_rule + position, lane, position, is_set, wait, overdue };
                    if !matches!(first, Some(other) if !due.comes_before(other, M::RULES)) {
                        first = Some(due);
                    }
                }
                (timers, position) = (later, position + 1);
            }
        },
    );
    first
}
