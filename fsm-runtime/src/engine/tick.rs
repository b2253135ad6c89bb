//! The step that lets time pass.

use super::machine::Machine;
use super::picks::Choices;
use super::quiet::{TickWaits, advance_if_quiet};
use super::request::Request;
use super::rule::Reads;
use super::settle::{Level, choose_by_condition, finish, settle, settle_outermost};
use super::states::States;
use super::step::{Readiness, get_ready, own_step, while_busy};
use super::time::Time;
use super::{events, faults, timers};

/// Lets `dt` pass, now or before the running step returns. Says whether more than clocks may have changed.
#[inline(always)]
#[track_caller]
pub fn tick<M: Machine<Cx>, Cx>(dt: M::Time, machine: &mut M, cx: &mut Cx) -> bool {
    check::<M, Cx>(dt);
    let readiness = get_ready(machine, cx);
    if const { M::MAY_REQUEST }
        && let Readiness::Busy = readiness
    {
        machine.fsm_queue_mut().push(Request::Tick(dt));
        return true;
    }
    let has_run = match advance_if_quiet::<M, Cx, true>(machine, dt.widen()) {
        Some(TickWaits { count: 1, rule }) if const { M::AWAITS_TICKS } => {
            own_step(
                machine,
                cx,
                #[inline(always)]
                |machine, cx| machine.fsm_run_stretch(rule, dt, &mut None, cx),
            );
            true
        }
        Some(TickWaits { count: 2.., .. }) if const { M::AWAITS_TICKS } => end_waits(machine, dt, cx),
        Some(_) => finish_quietly(machine, cx),
        None => tick_eventfully(machine, dt, cx),
    };
    has_run || matches!(readiness, Readiness::CaughtUp)
}

/// Ends a tick in which no timer came due, and several sequences are at a `wait tick`.
#[inline(never)]
fn end_waits<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, cx: &mut Cx) -> bool {
    timers::begin_tick(machine, Some(dt.widen()));
    own_step(machine, cx, |machine, cx| timers::end_tick(machine, &Level::OUTERMOST, cx))
}

/// Runs and ends a tick in which timers need attention, and says whether any code ran.
#[inline(never)]
fn tick_eventfully<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, cx: &mut Cx) -> bool {
    let has_run = while_busy(machine, |machine| {
        let has_run = timers::pass(machine, dt, &Level::OUTERMOST, cx);
        if has_run {
            finish(machine, cx);
        }
        has_run
    });
    has_run || finish_quietly(machine, cx)
}

/// Ends a tick in which only time has passed, and says whether there was anything to do.
///
/// Only then is the machine marked as within a step, so most ticks write to nothing but their clocks.
#[inline(always)]
fn finish_quietly<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> bool {
    if const { M::HAS_BUFFER } && events::has_buffered(machine) {
        while_busy(machine, |machine| settle(machine, Choices::NONE, &mut { Level::AFTER_TIME }, cx));
        return true;
    }
    if const { (M::WHEN_READS | M::UNTIL_READS | M::DONE_READS) & Reads::CLOCKS != 0 }
        && let Some(chosen) = choose_by_condition::<M, Cx, { Reads::CLOCKS }>(machine, cx)
    {
        while_busy(machine, |machine| settle_outermost(machine, chosen, cx));
        return true;
    }
    false
}

/// [`tick`] for code that only runs within a step, and so needs no context.
#[track_caller]
pub fn queue_tick<M: Machine<Cx>, Cx>(dt: M::Time, machine: &mut M) {
    check::<M, Cx>(dt);
    machine.fsm_queue_mut().push(Request::Tick(dt));
}

#[inline(always)]
#[track_caller]
fn check<M: Machine<Cx>, Cx>(dt: M::Time) {
    // One test of a range does for both questions.
    #[cfg(feature = "inspect")]
    if crate::probe::situation::is_ordinary(dt) {
        return;
    }
    if !dt.is_span() {
        faults::bad_dt(M::State::MACHINE, &{ dt });
    }
    #[cfg(feature = "inspect")]
    crate::probe::situation::note_tick(dt);
}
