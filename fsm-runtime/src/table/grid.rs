//! Spreads the rules over grids with a cell for each event and state, at compile time.

use super::definition::Table;
use super::rules::{Rule, Rules};
use crate::chart::rows::NONE;

// A grid of enums takes the compiler far longer to check than one of numbers.
pub(super) const IGNORED: u8 = 0;
pub(super) const HANDLED: u8 = 1;
const TRANSITIONED: u8 = 2;

/// The value of [`Table::TARGET_GRID`].
pub const fn target_grid<T: Table, const WIDTH: usize, const ROWS: usize>() -> [[T::State; WIDTH]; ROWS] {
    let mut unchanged = [T::STATES[0]; WIDTH];
    unchanged.split_at_mut(T::STATES.len()).0.copy_from_slice(T::STATES);
    spread(T::RULES, Part::Target, T::STATES, &unchanged)
}

/// The value of [`Table::POSITION_GRID`].
pub const fn position_grid<T: Table, const WIDTH: usize, const ROWS: usize>() -> [[u16; WIDTH]; ROWS] {
    let (mut positions, mut position) = ([0; WIDTH], 0);
    while position < WIDTH {
        positions[position] = position as u16;
        position += 1;
    }
    spread(T::RULES, Part::Target, &positions, &positions)
}

/// The value of [`Table::OUTPUT_GRID`].
pub const fn output_grid<T: Table, const WIDTH: usize, const ROWS: usize>() -> [[T::Output; WIDTH]; ROWS] {
    if T::OUTPUTS.len() == 1 {
        return [[T::OUTPUTS[0]; WIDTH]; ROWS];
    }
    spread(T::RULES, Part::Output, T::OUTPUTS, &[T::OUTPUTS[0]; WIDTH])
}

/// The value of [`Table::OUTCOME_GRID`].
pub const fn outcome_grid<T: Table, const WIDTH: usize, const ROWS: usize>() -> [[u8; WIDTH]; ROWS] {
    spread(T::RULES, Part::HasTarget, &[HANDLED, TRANSITIONED], &[IGNORED; WIDTH])
}

/// The number in a rule that picks a cell's value.
#[derive(Clone, Copy)]
enum Part {
    Target,
    Output,
    HasTarget,
}

/// A grid in which each cell has the value that its first rule picks, or else the one that `blank` has for its state.
const fn spread<V: Copy, const WIDTH: usize, const ROWS: usize>(
    rules: Rules,
    part: Part,
    values: &[V],
    blank: &[V; WIDTH],
) -> [[V; WIDTH]; ROWS] {
    let mut grid = [*blank; ROWS];
    let (count, shared, mut rank) = (rules.len(), rules.shared(), 0);
    while rank < count {
        let Rule { source, event, target, output } = rules.by_strength(shared, rank);
        let pick = match part {
            Part::Target => target,
            Part::Output => output,
            Part::HasTarget => (target != NONE) as usize,
        };
        let (mut row, end) = if event == NONE { (0, ROWS - 1) } else { (event, event + 1) };
        while row < end {
            match (source, pick) {
                (NONE, NONE) => grid[row] = *blank,
                (NONE, _) => grid[row] = [values[pick]; WIDTH],
                (_, NONE) => grid[row][source] = blank[source],
                _ => grid[row][source] = values[pick],
            }
            row += 1;
        }
        rank += 1;
    }
    grid
}
