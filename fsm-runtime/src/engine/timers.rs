//! Lets time pass on the active clocks, and fires the timers that come due on the way.

use super::clock::{Phase, Timer};
use super::due::{self, Due};
use super::machine::Machine;
use super::quiet::advance_if_quiet;
use super::rule::Cause;
use super::settle::{Level, settle, unsettled};
use super::time::{Exact, Time};
use super::{events, transition};
use crate::report::report;

/// How far a tick has come. Its times are [exact](Time::Exact).
struct Lapse<S, T> {
    dt: T,
    /// The time that has yet to pass.
    rest: T,
    level: Level<S>,
    /// Whether no timer has been tried yet.
    is_at_start: bool,
    /// Whether any code has run.
    has_run: bool,
}

/// Goes from timer to timer until `dt` is used up, and then on with each `wait tick`. Says whether any code ran.
///
/// Queued ticks nest through here, so the work is left to calls, which keeps this frame small without optimisation.
#[inline(never)]
pub(crate) fn pass<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, level: &Level<M::State>, cx: &mut Cx) -> bool {
    let is_awaited = const { M::AWAITS_TICKS } && begin_tick(machine, None);
    let dt = dt.widen();
    let mut lapse = Lapse { dt, rest: dt, level: *level, is_at_start: true, has_run: false };
    while run_next(machine, &mut lapse, level, cx) {
        lapse.has_run = true;
        if !settle_within(machine, &mut lapse.level, cx) {
            return true;
        }
        if use_up_if_quiet(machine, lapse.rest) {
            break;
        }
    }
    let has_ended_waits = const { M::AWAITS_TICKS } && is_awaited && end_tick(machine, level, cx);
    lapse.has_run || has_ended_waits
}

/// Makes the sequences that are at a `wait tick` wait for the end of this one, and says whether there are any.
///
/// They get the time that has `passed` without them.
#[inline]
pub(crate) fn begin_tick<M: Machine<Cx>, Cx>(machine: &mut M, passed: Option<Exact<M::Time>>) -> bool {
    let mut is_awaited = false;
    machine.fsm_clocks(|id, clock| {
        if id.is_tick {
            if let Some(span) = passed {
                clock.advance(span);
            }
            clock.timers[0].phase = Phase::EndOfTick;
            is_awaited = true;
        }
    });
    is_awaited
}

/// Goes on with each of those that is still there, and says whether any was.
#[inline(never)]
pub(crate) fn end_tick<M: Machine<Cx>, Cx>(machine: &mut M, level: &Level<M::State>, cx: &mut Cx) -> bool {
    let mut has_run = false;
    while let Some(rule) = due::first_at_end_of_tick(machine) {
        transition::take_timed(machine, rule, cx);
        has_run = true;
        if !settle_within(machine, &mut { *level }, cx) {
            break;
        }
    }
    has_run
}

#[inline]
fn use_up_if_quiet<M: Machine<Cx>, Cx>(machine: &mut M, rest: Exact<M::Time>) -> bool {
    advance_if_quiet::<M, Cx, false>(machine, rest).is_some()
}

/// Settles after code has run, and says whether the tick can go on.
#[inline]
fn settle_within<M: Machine<Cx>, Cx>(machine: &mut M, level: &mut Level<M::State>, cx: &mut Cx) -> bool {
    let Some(chosen) = unsettled(machine, cx) else { return true };
    settle(machine, chosen, level, cx);
    machine.fsm_queue().can_go_on()
}

/// Advances to the next code that time sets off, and runs it. If there is none, it uses up the tick and says so.
///
/// The budget is as `at_start` again whenever time has passed.
#[inline]
fn run_next<M: Machine<Cx>, Cx>(
    machine: &mut M,
    lapse: &mut Lapse<M::State, Exact<M::Time>>,
    at_start: &Level<M::State>,
    cx: &mut Cx,
) -> bool {
    while let Some(due) = due::first_timer(machine, lapse.rest, lapse.dt, lapse.is_at_start) {
        if let Phase::Unset = due.phase {
            set_timer(machine, &due, lapse.is_at_start, cx);
            lapse.has_run = true;
            continue;
        }
        lapse.is_at_start = false;
        let wait = lapse.time_until(&due);
        if lapse.rest.minus(wait) < lapse.rest {
            lapse.rest = lapse.rest.minus(wait);
            lapse.level.budget = at_start.budget;
        }
        if let Some(state) = fire(machine, &due, wait, cx) {
            lapse.level.budget.spend(state);
            return true;
        }
        if const { M::HAS_EVERY } {
            // A period that is too short to count would otherwise be refused for ever.
            lapse.level.budget.spend(M::RULES[due.rule].source.unwrap_or_else(|| machine.fsm_leaf()));
        }
    }
    machine.fsm_clocks(|_, clock| clock.advance(lapse.rest));
    events::age_buffered(machine, lapse.rest);
    false
}

impl<S, T: Time> Lapse<S, T> {
    /// The time to let pass for `due`. Rounding counts for nothing, so that it cannot add up from timer to timer.
    #[inline(always)]
    fn time_until(&self, due: &Due<T>) -> T {
        let wait = due.wait();
        if self.rest <= wait.plus(due.delay.slack(self.dt)) {
            self.rest
        } else if wait <= due.own_slack(self.dt) {
            T::zero()
        } else {
            wait
        }
    }
}

/// Evaluates a delay that a save lacked, or the period of an `every` whose round has run.
fn set_timer<M: Machine<Cx>, Cx>(machine: &mut M, due: &Due<Exact<M::Time>>, is_at_start: bool, cx: &mut Cx) {
    machine.fsm_set_timer(due.rule, cx);
    if const { M::HAS_EVERY } && !is_at_start && matches!(M::RULES[due.rule].cause, Cause::Every) {
        // A period of zero is once in each tick.
        machine.fsm_clocks(|id, clock| {
            if id.lane == due.lane && clock.timers[0].delay().is_some_and(|period| period <= Time::zero()) {
                clock.timers[0].phase = Phase::PutOff;
            }
        });
    }
}

/// Lets `wait` pass, and then runs the rule of `due`, or a stretch that must come before that.
///
/// Gives the state that the code concerns, or `None` if the timer's guard is false.
#[inline(always)]
fn fire<M: Machine<Cx>, Cx>(
    machine: &mut M,
    due: &Due<Exact<M::Time>>,
    wait: Exact<M::Time>,
    cx: &mut Cx,
) -> Option<M::State> {
    let rule = &M::RULES[due.rule];
    let is_every = const { M::HAS_EVERY } && matches!(rule.cause, Cause::Every);
    let is_guarded = (is_every || matches!(rule.cause, Cause::GuardedTimer)) && !matches!(due.phase, Phase::Granted);
    advance_to(machine, due, wait, if is_guarded { Phase::PutOff } else { Phase::Fired });
    let is_granted = !is_guarded || machine.fsm_timer_guard(due.rule, cx);
    report!(timer_due(machine, due.rule, is_granted));
    if const { M::AWAITS_TICKS }
        && is_granted
        && let Some(slot) = transition::slot_left_by(machine, due.rule)
        && let Some(owed) = due::first_owed(machine, slot)
    {
        set_phase(machine, due, Phase::Granted);
        return Some(transition::take_timed(machine, owed, cx));
    }
    if is_every {
        start_next_round(machine, due);
    } else if is_guarded && is_granted {
        set_phase(machine, due, Phase::Fired);
    }
    if is_granted { Some(transition::take_timed(machine, due.rule, cx)) } else { None }
}

/// Lets `wait` pass, which brings `due` to `phase`.
#[inline(always)]
fn advance_to<M: Machine<Cx>, Cx>(machine: &mut M, due: &Due<Exact<M::Time>>, wait: Exact<M::Time>, phase: Phase) {
    events::age_buffered(machine, wait);
    machine.fsm_clocks(|id, clock| {
        let mut elapsed = M::Time::add_up(clock.elapsed(), wait);
        if id.lane == due.lane {
            clock.timers[due.position].phase = phase;
            // A sum that falls just short of the delay would look like a clock that was set back.
            if elapsed < due.delay {
                elapsed = due.delay;
            }
        }
        clock.set_elapsed(elapsed);
    });
}

#[inline]
fn set_phase<M: Machine<Cx>, Cx>(machine: &mut M, due: &Due<Exact<M::Time>>, phase: Phase) {
    machine.fsm_clocks(|id, clock| {
        if id.lane == due.lane {
            clock.timers[due.position].phase = phase;
        }
    });
}

/// Sets the clock of an `every` back. Its period is evaluated once the round has run, as any unset timer's is.
#[inline]
fn start_next_round<M: Machine<Cx>, Cx>(machine: &mut M, due: &Due<Exact<M::Time>>) {
    machine.fsm_clocks(|id, clock| {
        if id.lane == due.lane {
            clock.set_elapsed(Time::zero());
            clock.timers[0] = Timer::unset();
        }
    });
}
