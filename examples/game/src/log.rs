//! The latest notes from the machines' journals, for the overlay.

use std::collections::VecDeque;
use std::fmt::Display;

use fsm_runtime::{Change, StateMachine};

pub const LINES_KEPT: usize = 6;

#[derive(Debug, Default)]
pub struct Log {
    /// The newest first.
    pub lines: VecDeque<String>,
}

impl Log {
    pub fn record<M: StateMachine<State: Display>>(&mut self, journal: impl Iterator<Item = Change<M::State>>) {
        for change in journal {
            // An exit is plain from the entry that follows it.
            if !matches!(change, Change::Exited(_)) && !M::describe(change.state()).is_region {
                self.lines.push_front(format!("{} {change}", M::CHART.name));
            }
        }
        self.lines.truncate(LINES_KEPT);
    }
}
