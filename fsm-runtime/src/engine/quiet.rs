//! Lets time pass on the active clocks where no timer comes due, as in most ticks.

use core::hint::cold_path;

use super::clock::Times;
use super::events;
use super::machine::Machine;
use super::time::Exact;

/// The sequences that are at a `wait tick`.
pub(crate) struct TickWaits {
    pub count: usize,
    /// The rule of one of them.
    pub rule: usize,
}

/// Lets all of `span` pass if no timer needs attention. Otherwise it changes nothing and gives `None`.
///
/// If the span `IS_WHOLE_TICK`, the `wait tick`s are only counted, and the caller gives them their time.
///
/// Finding the clocks is most of the work, so it advances them in the same pass, and sets them back if it was wrong.
#[inline(always)]
pub(crate) fn advance_if_quiet<M: Machine<Cx>, Cx, const IS_WHOLE_TICK: bool>(
    machine: &mut M,
    span: Exact<M::Time>,
) -> Option<TickWaits> {
    let mut before = <M::Times<Exact<M::Time>>>::all(span);
    let mut is_quiet = true;
    let mut waits = TickWaits { count: 0, rule: 0 };
    machine.fsm_clocks(
        #[inline(always)]
        |id, clock| {
            if const { IS_WHOLE_TICK && M::AWAITS_TICKS } && id.is_tick {
                waits.count += 1;
                waits.rule = id.first_rule;
            } else if !clock.advance_quietly(span, M::MAY_WRITE_CLOCKS, before.of(id.lane)) {
                is_quiet = false;
            }
        },
    );
    if !is_quiet {
        cold_path();
        machine.fsm_clocks(|id, clock| {
            if !(IS_WHOLE_TICK && id.is_tick) {
                clock.set_elapsed(*before.of(id.lane));
            }
        });
        return None;
    }
    if const { M::HAS_BUFFER } {
        events::age_buffered(machine, span);
    }
    Some(waits)
}
