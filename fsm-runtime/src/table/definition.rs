//! What the derive tells the runtime about one table.

use super::cells::Cells;
use crate::Chart;

/// One machine's data. The derive implements it on a private type, so the three types may be private too.
///
/// A grid has a row of `STATES.len().next_power_of_two()` cells for each event, and a last row for no event.
///
/// Even `cargo check` works out each constant that is named outside generic code, which takes seconds for a large
/// table. So the `impl` has an idle parameter, and only generic functions name its constants.
pub trait Table {
    /// The user's enum.
    type State: Copy + 'static;
    /// The generated enum of events.
    type Event: Copy + 'static;
    /// What a step gives.
    type Output: Copy + 'static;

    /// Every state, in source order.
    const STATES: &'static [Self::State];
    /// The number of events.
    const EVENTS: usize;
    /// The default output, and then each other one that is written.
    const OUTPUTS: &'static [Self::Output];
    /// What each event does in each state.
    const CELLS: Cells;
    /// The public description.
    const CHART: Chart;

    /// Whether [`state_at`](Self::state_at) and [`state_index`](Self::state_index) are mere casts once optimised.
    const CONVERTS_FREELY: bool = false;

    /// The state after each step. Empty if there is a [`POSITION_GRID`](Self::POSITION_GRID).
    const TARGET_GRID: &'static [Self::State] = &[];
    /// The position of the state after each step, for a table too large to hold the states themselves.
    const POSITION_GRID: &'static [u16] = &[];
    /// The output of each step.
    const OUTPUT_GRID: &'static [Self::Output];
    /// The outcome of each step, as a number.
    const OUTCOME_GRID: &'static [u8];

    /// The position in [`STATES`](Self::STATES).
    fn state_index(state: Self::State) -> usize;

    /// The state at a position.
    #[inline]
    fn state_at(index: u8) -> Self::State {
        Self::STATES[usize::from(index)]
    }

    /// The machine as the probe sees it.
    #[cfg(feature = "inspect")]
    fn inspected(_state: &Self::State) -> Option<&dyn crate::probe::Inspect> {
        None
    }

    /// The position among the events.
    fn event_index(event: Self::Event) -> usize;
}

/// [`Table::CHART`], left for the compiler to work out when a program uses it.
pub const fn chart<T: Table>() -> Chart {
    T::CHART
}

/// The row of `state` in the chart.
pub fn describe<T: Table>(state: T::State) -> &'static crate::chart::State {
    &T::CHART.states[T::state_index(state)]
}

/// The length of a grid's rows. A power of two, so that finding a row takes no multiplication.
pub(super) const fn width<T: Table>() -> usize {
    T::STATES.len().next_power_of_two()
}
