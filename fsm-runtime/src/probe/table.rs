//! The reports of a table, which has no tag and so is known by its place alone.

use super::{Inspect, Passage, Place, Report, begin_step, tally, tell};
use crate::Change;
use crate::chart::Trigger;
use crate::table::Table;

/// Reports that `machine` is about to get the event at `event`.
#[inline(always)]
pub(crate) fn send<T: Table>(machine: &T::State, event: usize) {
    if Place::of(machine).may_be_watched()
        && let Some(inspected) = T::inspected(machine)
    {
        report_send(inspected, Place::of(machine), T::state_index(*machine), event);
    }
}

/// The same for a `goto`.
#[inline(always)]
pub(crate) fn goto<T: Table>(machine: &T::State, to: usize) {
    if Place::of(machine).may_be_watched()
        && let Some(inspected) = T::inspected(machine)
    {
        report_goto(inspected, Place::of(machine), T::state_index(*machine), to);
    }
}

#[cold]
fn report_send(machine: &dyn Inspect, place: Place, from: usize, event: usize) {
    tally::add(machine.fsm_source(), Passage::Resting(from));
    let tag = begin_step(machine.fsm_source(), place, None);
    if !tag.is_heard() {
        return;
    }
    let chart = (machine.fsm_source().chart)();
    let first_in = |source| {
        let triggers = [Trigger::Event(event), Trigger::AnyEvent];
        chart.transitions.iter().position(|row| row.source == source && triggers.contains(&row.trigger))
    };
    let row = first_in(Some(from)).or_else(|| first_in(None));
    let name = chart.events[event];
    tell(machine, tag, &Report::Offered { name, event: &format_args!("{name}"), guards: &[], is_taken: row.is_some() });
    let Some(row) = row else { return };
    tell(machine, tag, &Report::Taken { row: Some(row) });
    if let Some(to) = chart.transitions[row].target {
        tell(machine, tag, &Report::Changed(Change::Exited(from)));
        tell(machine, tag, &Report::Changed(Change::Entered(to)));
    }
}

#[cold]
fn report_goto(machine: &dyn Inspect, place: Place, from: usize, to: usize) {
    tally::add(machine.fsm_source(), Passage::Resting(from));
    let tag = begin_step(machine.fsm_source(), place, None);
    tell(machine, tag, &Report::Taken { row: None });
    tell(machine, tag, &Report::Changed(Change::Exited(from)));
    tell(machine, tag, &Report::Changed(Change::Entered(to)));
}
