//! Which transition each event tries first in each state: all that a table does, and the `TABLE` of every form.

use std::collections::BTreeMap;

use crate::lower::chart::{Chart, Trigger};
use crate::model::{ROOT, StateId};

/// More cells than this are packed into bytes, which the compiler checks much sooner. The runtime's fast paths end at
/// the same size, and read only spelled cells.
const MOST_SPELLED: usize = 256;

/// What the transition that wins a cell does.
#[derive(Clone, Copy)]
pub struct Cell {
    pub target: Option<StateId>,
    /// The number of its output.
    pub output: usize,
}

/// The cells of one state.
#[derive(Default)]
pub struct StateCells {
    /// By event.
    pub named: BTreeMap<usize, Cell>,
    /// The cell of every other event, unless those are ignored.
    pub others: Option<Cell>,
}

pub struct Cells {
    /// By state, the root included.
    states: Vec<StateCells>,
    pub events: usize,
    pub are_spelled: bool,
}

impl StateCells {
    /// `None` if the state ignores the event.
    pub fn get(&self, event: usize) -> Option<Cell> {
        self.named.get(&event).copied().or(self.others)
    }

    /// Gives `cell` to `event`, or to all events, where no earlier offer has been taken.
    fn offer(&mut self, event: Option<usize>, cell: Cell) {
        match event {
            _ if self.others.is_some() => {}
            Some(event) => _ = self.named.entry(event).or_insert(cell),
            None => self.others = Some(cell),
        }
    }
}

impl Cells {
    /// A state's own transitions come first, as written, and then those of the states around it, innermost first.
    pub fn new(chart: &Chart) -> Self {
        let mut states: Vec<StateCells> =
            std::iter::repeat_with(Default::default).take(chart.states.len() + 1).collect();
        for row in &chart.transitions {
            if let Trigger::Event(event) = row.trigger {
                states[row.source].offer(event, Cell { target: row.target, output: row.output });
            }
        }
        // A parent comes before its children, so it has already inherited.
        for (id, row) in (ROOT + 1..).zip(&chart.states) {
            let (earlier, later) = states.split_at_mut(id);
            let parent = &earlier[row.parent];
            let state = &mut later[0];
            parent.named.iter().for_each(|(event, cell)| state.offer(Some(*event), *cell));
            parent.others.iter().for_each(|cell| state.offer(None, *cell));
        }
        let events = chart.events.len();
        Self { states, events, are_spelled: chart.states.len() * events <= MOST_SPELLED }
    }

    /// Every state but the root, with its cells.
    pub fn by_state(&self) -> impl ExactSizeIterator<Item = (StateId, &StateCells)> {
        self.states.iter().enumerate().skip(ROOT + 1)
    }
}
