//! Spreads a table's cells over the grids in which a step looks them up, at compile time.

use super::cells::{Cell, Cells, HANDLED, IGNORED, TRANSITIONED};
use super::definition::Table;

/// The value of [`Table::TARGET_GRID`].
pub const fn target_grid<T: Table, const WIDTH: usize, const ROWS: usize>() -> [[T::State; WIDTH]; ROWS] {
    let mut unchanged = [T::STATES[0]; WIDTH];
    unchanged.split_at_mut(T::STATES.len()).0.copy_from_slice(T::STATES);
    spread(T::CELLS, Content::Target, T::STATES, &unchanged)
}

/// The value of [`Table::POSITION_GRID`].
pub const fn position_grid<T: Table, const WIDTH: usize, const ROWS: usize>() -> [[u16; WIDTH]; ROWS] {
    let mut positions = [0; WIDTH];
    let mut position = 0;
    while position < WIDTH {
        positions[position] = position as u16;
        position += 1;
    }
    spread(T::CELLS, Content::Target, &positions, &positions)
}

/// The value of [`Table::OUTPUT_GRID`].
pub const fn output_grid<T: Table, const WIDTH: usize, const ROWS: usize>() -> [[T::Output; WIDTH]; ROWS] {
    if T::OUTPUTS.len() == 1 {
        return [[T::OUTPUTS[0]; WIDTH]; ROWS];
    }
    spread(T::CELLS, Content::Output, T::OUTPUTS, &[T::OUTPUTS[0]; WIDTH])
}

/// The value of [`Table::OUTCOME_GRID`].
pub const fn outcome_grid<T: Table, const WIDTH: usize, const ROWS: usize>() -> [[u8; WIDTH]; ROWS] {
    spread(T::CELLS, Content::Outcome, &[IGNORED, HANDLED, TRANSITIONED], &[IGNORED; WIDTH])
}

/// What a grid holds of each cell.
#[derive(Clone, Copy)]
enum Content {
    Target,
    Output,
    Outcome,
}

impl Content {
    /// Its position among the values that it can have.
    const fn of(self, cell: Cell, state: usize) -> usize {
        match self {
            Self::Target => cell.next(state),
            Self::Output => cell.output,
            Self::Outcome => cell.outcome as usize,
        }
    }
}

/// A grid with one of `values` for each cell. `ignored` is the row of an event that no state takes.
const fn spread<V: Copy, const WIDTH: usize, const ROWS: usize>(
    cells: Cells,
    content: Content,
    values: &[V],
    ignored: &[V; WIDTH],
) -> [[V; WIDTH]; ROWS] {
    let events = ROWS - 1;
    let mut index = 0;
    match cells {
        Cells::Spelled(cells) => {
            let mut grid = [*ignored; ROWS];
            while index < cells.len() {
                let state = index / events;
                let event = index % events;
                grid[event][state] = values[content.of(cells[index], state)];
                index += 1;
            }
            grid
        }
        Cells::Packed { named, others } => {
            // Copying one row is much quicker than writing millions of cells.
            let mut usual = *ignored;
            while index < others.len() {
                let record = others.get(index);
                usual[record.state] = values[content.of(Cell::of(&record), record.state)];
                index += 1;
            }
            let mut grid = [usual; ROWS];
            let mut index = 0;
            let count = named.len();
            grid[events] = *ignored;
            while index < count {
                let record = named.get(index);
                grid[record.event][record.state] = values[content.of(Cell::of(&record), record.state)];
                index += 1;
            }
            grid
        }
    }
}
