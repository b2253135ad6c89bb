//! The step that lets time pass.

use core::hint::cold_path;

use super::clock::Advance;
use super::machine::Machine;
use super::request::Request;
use super::settle::{Level, finish, finish_quietly};
use super::states::States;
use super::step::{Readiness, get_ready, while_busy};
use super::time::Time;
use super::{faults, timers, transition};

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
        |machine| match timers::advance_if_quiet::<M, Cx, true>(machine, dt.widen()) {
            Advance::Quiet => finish_quietly(machine, cx),
            Advance::Awaited(rule) if const { M::AWAITS_TICKS } => {
                transition::take_stretch(machine, rule, cx);
                finish(machine, cx);
                true
            }
            _ => {
                cold_path();
                if !timers::pass(machine, dt, &Level::OUTERMOST, cx) {
                    return finish_quietly(machine, cx);
                }
                finish(machine, cx);
                true
            }
        },
    );
    has_run || matches!(readiness, Readiness::CaughtUp)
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
