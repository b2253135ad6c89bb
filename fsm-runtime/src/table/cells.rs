//! What each event does in each state. The macro has already settled which transition wins.

use super::packed::{Packed, Record};
use crate::chart::rows;

// A grid of enums takes the compiler far longer to check than one of numbers.
pub(super) const IGNORED: u8 = 0;
pub(super) const HANDLED: u8 = 1;
pub(super) const TRANSITIONED: u8 = 2;

/// What one event does in one state.
#[derive(Clone, Copy)]
pub struct Cell {
    pub(super) outcome: u8,
    /// The position of the next state, if the outcome is a transition.
    pub(super) target: usize,
    /// A position in `Table::OUTPUTS`.
    pub(super) output: usize,
}

/// No transition takes the event.
pub const IGNORE: Cell = Cell { outcome: IGNORED, target: 0, output: 0 };

/// A transition without a target takes the event.
pub const STAY: Cell = Cell { outcome: HANDLED, ..IGNORE };

/// A transition leads to the state at this position.
pub const fn enter(target: usize) -> Cell {
    Cell { outcome: TRANSITIONED, target, output: 0 }
}

impl Cell {
    /// Adds the output at this position.
    #[must_use]
    pub const fn giving(self, output: usize) -> Self {
        Self { output, ..self }
    }

    pub(super) const fn of(&Record { target, output, .. }: &Record) -> Self {
        Self { outcome: if target == rows::STAY { HANDLED } else { TRANSITIONED }, target, output }
    }

    /// The position of the state that follows `state`.
    pub(super) const fn next(self, state: usize) -> usize {
        if self.outcome == TRANSITIONED { self.target } else { state }
    }
}

/// A cell for each state and event.
#[derive(Clone, Copy)]
pub enum Cells {
    /// Every cell of a small table, state by state.
    Spelled(&'static [Cell]),
    /// The cells of a large table. Those that have no record ignore their event.
    Packed {
        /// The cells of events that a transition names.
        named: Packed,
        /// For some states, what all their other cells do.
        others: Packed,
    },
}

impl Cells {
    /// Takes a row for each state.
    pub const fn spelled<const EVENTS: usize>(rows: &'static [[Cell; EVENTS]]) -> Self {
        Self::Spelled(rows.as_flattened())
    }

    /// The value of `TABLE`: for each of `all` states and each event, the state that follows.
    pub const fn targets<S: Copy, const STATES: usize, const EVENTS: usize>(
        self,
        all: [S; STATES],
    ) -> [[S; EVENTS]; STATES] {
        let mut table = [[all[0]; EVENTS]; STATES];
        let mut state = 0;
        while state < STATES {
            table[state] = [all[state]; EVENTS];
            state += 1;
        }
        let mut index = 0;
        match self {
            Self::Spelled(cells) => {
                while index < cells.len() {
                    let state = index / EVENTS;
                    let event = index % EVENTS;
                    table[state][event] = all[cells[index].next(state)];
                    index += 1;
                }
            }
            Self::Packed { named, others } => {
                while index < others.len() {
                    let record = others.get(index);
                    table[record.state] = [all[Cell::of(&record).next(record.state)]; EVENTS];
                    index += 1;
                }
                index = 0;
                while index < named.len() {
                    let record = named.get(index);
                    table[record.state][record.event] = all[Cell::of(&record).next(record.state)];
                    index += 1;
                }
            }
        }
        table
    }
}
