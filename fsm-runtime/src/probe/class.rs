//! Turns what the engine does into [`Report`]s. Each entry point only tests the tag, and leaves the rest to a cold
//! call.

use core::fmt::{Display, from_fn};

use super::{Place, Report, begin_step, take_reached, tell};
use crate::Change;
use crate::chart::{StackMove, Transition, Trigger};
use crate::engine::active::is;
use crate::engine::machine::Machine;
use crate::engine::picks::Replacement;
use crate::engine::states::{Slot, States};
use crate::engine::target::{Origin, Stacking};

#[inline(always)]
pub(crate) fn is_heard<M: Machine<Cx>, Cx>(machine: &M) -> bool {
    machine.fsm_queue().tag.is_heard()
}

/// Whether a step that begins now may be heard.
#[inline(always)]
pub(crate) fn may_be_watched<M: Machine<Cx>, Cx>(machine: &M) -> bool {
    is_heard(machine) || Place::of(machine).may_be_watched()
}

/// Runs `report` if anybody wants the reports of this step.
#[inline(always)]
fn if_heard<M: Machine<Cx>, Cx>(machine: &M, report: impl FnOnce(&dyn Fn(Report<'_>))) {
    #[cold]
    #[inline(never)]
    fn run<M: Machine<Cx>, Cx>(machine: &M, report: impl FnOnce(&dyn Fn(Report<'_>))) {
        report(&|report| tell(machine.fsm_inspected(), machine.fsm_queue().tag, &report));
    }
    if is_heard(machine) {
        run(machine, report);
    }
}

/// A step begins, or goes on in a machine that was put in the place of another.
#[inline(always)]
pub(crate) fn step<M: Machine<Cx>, Cx>(machine: &mut M) {
    #[cold]
    #[inline(never)]
    fn begin<M: Machine<Cx>, Cx>(machine: &mut M) {
        let tag = Some(machine.fsm_queue().tag);
        machine.fsm_queue_mut().tag = begin_step(M::State::source(), Place::of(machine), tag);
    }
    if may_be_watched(machine) {
        begin(machine);
    }
}

#[inline(always)]
pub(crate) fn offered<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event, is_taken: bool) {
    if_heard(machine, move |tell| {
        let guards = &take_reached(&machine.fsm_queue().tag);
        let shown = from_fn(|f| M::fsm_show_event(event, f));
        tell(Report::Offered { name: M::fsm_event_name(event), event: &shown, guards, is_taken });
    });
}

#[inline(always)]
pub(crate) fn asked<M: Machine<Cx>, Cx>(machine: &M) {
    if_heard(machine, move |_| _ = take_reached(&machine.fsm_queue().tag));
}

/// Comes after the guards of the `when`s, or of the `done`s.
#[inline(always)]
pub fn polled<M: Machine<Cx>, Cx>(machine: &M) {
    if_heard(machine, move |tell| {
        let guards = &take_reached(&machine.fsm_queue().tag);
        if !guards.is_empty() {
            tell(Report::Polled { guards });
        }
    });
}

#[inline(always)]
pub(crate) fn timer_due<M: Machine<Cx>, Cx>(machine: &M, rule: usize, is_granted: bool) {
    if_heard(machine, move |tell| {
        let guards = &take_reached(&machine.fsm_queue().tag);
        if let Some(row) = M::RULES[rule].row.filter(|_| !is_granted) {
            tell(Report::Refused { row: row as usize, guards });
        }
    });
}

#[inline(always)]
pub(crate) fn rule<M: Machine<Cx>, Cx>(machine: &M, rule: usize, event: Option<&M::Event>) {
    if_heard(machine, move |tell| {
        let Some(first) = M::RULES[rule].row else { return };
        // `on A | B` has a row for each event.
        let chart = (M::State::source().chart)();
        let fits = |row: &usize| match chart.transitions[*row].trigger {
            Trigger::Event(own) => event.is_some_and(|event| M::fsm_event_name(event) == chart.events[own]),
            _ => true,
        };
        tell(Report::Taken { row: (first as usize..chart.transitions.len()).find(fits) });
    });
}

#[inline(always)]
pub(crate) fn goto<M: Machine<Cx>, Cx>(machine: &M, replacement: Replacement<M::State>, origin: Origin) {
    if_heard(machine, move |tell| {
        let (stack, target) = match replacement.stacking {
            Stacking::Keep(_) => (None, Some(replacement.to.position())),
            Stacking::Push => (Some(StackMove::Push), Some(replacement.to.position())),
            Stacking::Pop => (Some(StackMove::Pop), None),
        };
        let fits = |row: &Transition| {
            matches!(row.trigger, Trigger::Goto(method) if Some(&method) == { origin.method }) && row.target == target
        };
        // Several states may define the method. A push that finds nothing to suspend is a plain `goto`.
        let likelihood = |row: &Transition| {
            let is_active = row.source.is_none_or(|source| is(machine, M::State::VALUES[source]));
            (is_active, row.stack == stack, row.source)
        };
        let rows = (M::State::source().chart)().transitions.iter().enumerate();
        let best = rows.filter(|(_, row)| fits(row)).max_by_key(|(_, row)| likelihood(row));
        tell(Report::Taken { row: best.map(|(position, _)| position) });
    });
}

/// The active states in `slot`, outermost first.
fn active_in<M: Machine<Cx>, Cx>(machine: &M, slot: Slot) -> impl DoubleEndedIterator<Item = usize> {
    let states = M::State::VALUES.iter().filter(move |state| slot.holds(**state) && is(machine, **state));
    states.map(|state| state.position())
}

#[inline(always)]
pub(crate) fn leaving<M: Machine<Cx>, Cx>(machine: &M, slot: Slot, stacking: Stacking) {
    if_heard(machine, move |tell| {
        let change = if stacking == Stacking::Push { Change::Suspended } else { Change::Exited };
        active_in(machine, slot).rev().for_each(|state| tell(Report::Changed(change(state))));
    });
}

#[inline(always)]
pub(crate) fn arrived<M: Machine<Cx>, Cx>(machine: &M, slot: Slot, stacking: Stacking) {
    if_heard(machine, move |tell| {
        let change = if stacking == Stacking::Pop { Change::Resumed } else { Change::Entered };
        active_in(machine, slot).for_each(|state| tell(Report::Changed(change(state))));
    });
}

#[inline(always)]
pub(crate) fn stretch<M: Machine<Cx>, Cx>(machine: &M, owner: Option<M::State>, wait: Option<&dyn Display>) {
    if_heard(machine, move |tell| tell(Report::Ran { state: owner.map(States::position), wait }));
}
