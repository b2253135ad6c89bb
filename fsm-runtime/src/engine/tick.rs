//! The step that lets time pass.

use core::hint::cold_path;

use super::machine::Machine;
use super::request::Request;
use super::settle::{Level, finish, finish_quietly};
use super::states::States;
use super::step::{Readiness, get_ready, while_busy};
use super::time::Time;
use super::{faults, timers};

/// Lets `dt` pass, now or before the running step returns. Says whether more than clocks may have changed.
#[inline(always)]
#[track_caller]
pub fn tick<M: Machine<Cx>, Cx>(dt: M::Time, machine: &mut M, cx: &mut Cx) -> bool {
    check::<M, Cx>(dt);
    let readiness = get_ready(machine, cx);
    if let Readiness::Busy = readiness {
        machine.fsm_queue_mut().push(Request::Tick(dt));
        return true;
    }
    let has_run = while_busy(
        machine,
        #[inline(always)]
        |machine| {
            let mut awaited = None;
            if !timers::advance_if_quiet(machine, dt.widen(), Some(dt), &mut awaited) {
                cold_path();
                return tick_eventfully(machine, dt, cx);
            }
            if const { M::AWAITS_TICKS }
                && let Some(rule) = awaited
            {
                machine.fsm_run_stretch(rule, &mut None, cx);
                finish(machine, cx);
                return true;
            }
            finish_quietly(machine, cx)
        },
    );
    has_run || matches!(readiness, Readiness::CaughtUp)
}

/// Runs and ends a tick in which timers need attention, and says whether any code ran.
#[inline(never)]
fn tick_eventfully<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, cx: &mut Cx) -> bool {
    if !timers::pass(machine, dt, &Level::OUTERMOST, cx) {
        return finish_quietly(machine, cx);
    }
    finish(machine, cx);
    true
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
    if !dt.is_span() {
        faults::bad_dt(M::State::MACHINE, &{ dt });
    }
    #[cfg(feature = "inspect")]
    crate::probe::situation::note_tick(dt);
}
