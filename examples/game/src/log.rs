//! The latest notes from the machines' journals, for the overlay.

use std::collections::VecDeque;

use fsm_runtime::{Change, StateMachine};

pub const LINES_KEPT: usize = 6;

#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    pub machine: &'static str,
    pub verb: &'static str,
    pub state: &'static str,
}

#[derive(Debug, Default)]
pub struct Log {
    /// The newest first.
    pub lines: VecDeque<Line>,
}

impl Log {
    pub fn record<M: StateMachine>(&mut self, journal: impl Iterator<Item = Change<M::State>>) {
        for change in journal {
            let (verb, state) = match change {
                Change::Entered(state) => ("enters", state),
                Change::Suspended(state) => ("suspends", state),
                Change::Resumed(state) => ("resumes", state),
                // An exit is plain from the entry that follows it.
                _ => continue,
            };
            let about = M::describe(state);
            if !about.is_region {
                self.lines.push_front(Line { machine: M::CHART.name, verb, state: about.name });
            }
        }
        self.lines.truncate(LINES_KEPT);
    }
}
