//! Steps of one machine. States and events come as positions, since a `const fn` cannot call a trait's methods.

use super::cells::{HANDLED, IGNORED};
use super::definition::{Table, width};
use crate::Outcome;
#[cfg(feature = "inspect")]
use crate::probe;
#[cfg(feature = "tracing")]
use {super::definition::describe, crate::engine::trace};

/// An event out of range finds the last row. The optimiser sees that both indices fit, and checks neither.
#[inline(always)]
const fn cell<T: Table, V: Copy>(grid: &[V], state: usize, event: usize) -> V {
    let width = const { width::<T>() };
    let row = if event < T::EVENTS { event } else { T::EVENTS };
    // Finding the row first keeps that work out of the chain from one state to the next.
    grid.split_at(row * width).1[state % width]
}

/// The state after `event`.
#[inline(always)]
pub const fn next<T: Table>(state: usize, event: usize) -> T::State {
    if T::POSITION_GRID.is_empty() {
        return cell::<T, _>(T::TARGET_GRID, state, event);
    }
    let (position, last) = (cell::<T, _>(T::POSITION_GRID, state, event) as usize, T::STATES.len() - 1);
    // The limit is never reached, but it takes the place of a bounds check.
    T::STATES[if position < last { position } else { last }]
}

/// The output for `event`.
#[inline(always)]
pub const fn output<T: Table>(state: usize, event: usize) -> T::Output {
    cell::<T, _>(T::OUTPUT_GRID, state, event)
}

#[inline(always)]
fn outcome<T: Table>(state: T::State, event: T::Event) -> Outcome {
    match cell::<T, _>(T::OUTCOME_GRID, T::state_index(state), T::event_index(event)) {
        IGNORED => Outcome::Ignored,
        HANDLED => Outcome::Handled,
        _ => Outcome::Transitioned,
    }
}

/// Whether a transition takes `event`.
#[inline]
pub fn can<T: Table>(state: T::State, event: T::Event) -> bool {
    outcome::<T>(state, event) != Outcome::Ignored
}

/// Moves `state` on, and returns the outcome.
#[inline]
pub fn send<T: Table>(state: &mut T::State, event: T::Event) -> Outcome {
    let before = *state;
    #[cfg(feature = "inspect")]
    probe::table::send::<T>(state, T::event_index(event));
    *state = next::<T>(T::state_index(before), T::event_index(event));
    let outcome = outcome::<T>(before, event);
    #[cfg(feature = "tracing")]
    {
        let machine = T::CHART.name;
        let event = T::CHART.events[T::event_index(event)];
        let from = describe::<T>(before).name;
        let to = describe::<T>(*state).name;
        let cause = format_args!("event {event}");
        match outcome {
            Outcome::Transitioned => trace::transition(machine, from, to, cause),
            Outcome::Handled => trace::handled(machine, from, cause),
            Outcome::Ignored | Outcome::Queued => trace::ignored(machine, from, event),
        }
    }
    outcome
}

/// Sets `state`, whatever the table says.
#[inline]
pub fn goto<T: Table>(state: &mut T::State, target: T::State) {
    #[cfg(feature = "tracing")]
    trace::transition(T::CHART.name, describe::<T>(*state).name, describe::<T>(target).name, format_args!("goto"));
    #[cfg(feature = "inspect")]
    probe::table::goto::<T>(state, T::state_index(target));
    *state = target;
}

/// Moves `state` on, and returns the output.
#[inline(always)]
pub fn step<T: Table>(state: &mut T::State, event: usize) -> T::Output {
    let before = T::state_index(*state);
    *state = next::<T>(before, event);
    output::<T>(before, event)
}
