//! Constructors for the rows of a chart, which generated code cannot write as literals.

pub use super::Trigger::{After, AnyEvent, Event, Goto, When};
use super::{Chart, History, State, Transition, Trigger};
use crate::engine::states::States;

/// Stands for the machine itself as a parent or a source, and for no target.
pub const NONE: usize = usize::MAX;

/// A flag of [`state`]: its parent starts in it.
pub const INITIAL: u8 = 1;
/// A flag of [`state`]: it is a region.
pub const REGION: u8 = 2;
/// A flag of [`state`]: it has an argument without a default.
pub const NEEDS_ARGUMENTS: u8 = 4;
/// A flag of [`state`]: there are states inside it.
pub const HAS_CHILDREN: u8 = 8;

const fn position(index: usize) -> Option<usize> {
    if index == NONE { None } else { Some(index) }
}

/// A whole chart.
pub const fn chart(
    name: &'static str,
    states: &'static [State],
    events: &'static [&'static str],
    transitions: &'static [Transition],
) -> Chart {
    Chart { name, states, events, transitions }
}

/// The chart of a machine whose states are `S`.
pub const fn chart_of<S: States>(events: &'static [&'static str], transitions: &'static [Transition]) -> Chart {
    chart(S::MACHINE, S::NODES, events, transitions)
}

/// A state whose descendants end before the position `end`.
pub const fn state(name: &'static str, parent: usize, end: usize, flags: u8) -> State {
    State {
        name,
        parent: position(parent),
        is_region: flags & REGION != 0,
        is_initial: flags & INITIAL != 0,
        has_children: flags & HAS_CHILDREN != 0,
        end,
        needs_arguments: flags & NEEDS_ARGUMENTS != 0,
    }
}

/// A transition with nothing optional.
pub const fn transition(source: usize, trigger: Trigger, target: usize) -> Transition {
    let (source, target) = (position(source), position(target));
    Transition { source, trigger, target, guard: None, output: None, reenter: false, history: None }
}

/// Adds a guard's text.
pub const fn guarded(row: Transition, guard: &'static str) -> Transition {
    Transition { guard: Some(guard), ..row }
}

/// Adds `reenter`.
pub const fn reentering(row: Transition) -> Transition {
    Transition { reenter: true, ..row }
}

/// Adds `history` or `deep history`.
pub const fn restoring(row: Transition, history: History) -> Transition {
    Transition { history: Some(history), ..row }
}

/// For each state and event, the target of the first transition that the event would try, or else the state.
pub const fn table<S: Copy, const STATES: usize, const EVENTS: usize>(
    all: [S; STATES],
    chart: Chart,
) -> [[S; EVENTS]; STATES] {
    let mut table = [[all[0]; EVENTS]; STATES];
    let mut state = 0;
    while state < STATES {
        table[state] = [all[state]; EVENTS];
        state += 1;
    }
    // Transitions are listed by source, outermost first. Writing them in that order lets a state's overwrite its
    // parent's, and writing each source's backwards lets its earlier ones win.
    let rows = chart.transitions;
    let mut first = 0;
    while first < rows.len() {
        let (from, to) = match rows[first].source {
            Some(source) => (source, chart.states[source].end),
            None => (0, STATES),
        };
        let mut end = first;
        while end < rows.len() && same(rows[end].source, rows[first].source) {
            end += 1;
        }
        let mut row = end;
        while row > first {
            row -= 1;
            let mut state = from;
            while state < to {
                let target = if let Some(target) = rows[row].target { all[target] } else { all[state] };
                match rows[row].trigger {
                    Event(event) => table[state][event] = target,
                    AnyEvent => table[state] = [target; EVENTS],
                    When | After(_) | Goto(_) => break,
                }
                state += 1;
            }
        }
        first = end;
    }
    table
}

const fn same(a: Option<usize>, b: Option<usize>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a == b,
        (None, None) => true,
        _ => false,
    }
}
