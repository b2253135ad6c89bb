//! The machinery of the derive on an enum, where every step is a lookup in constant data.

mod cells;
mod codes;
mod crowd;
mod definition;
mod grid;
mod packed;
mod positions;
mod single;
mod stream;
#[cfg(test)]
mod tests;

pub use cells::{Cell, Cells, IGNORE, STAY, enter};
pub use crowd::{broadcast, step_all, step_all_into};
pub use definition::{Table, chart, describe};
pub use grid::{outcome_grid, output_grid, position_grid, target_grid};
pub use packed::Packed;
pub use positions::Positions;
pub use single::{can, goto, next, output, send, step};
pub use stream::run;
