//! Steps of many machines at once.

use super::Table;
use super::single::{next, step};

/// Gives each machine its own event.
#[track_caller]
pub fn step_all<T: Table>(states: &mut [T::State], events: &[T::Event]) {
    check_length(states.len(), events.len(), "events");
    for (state, event) in states.iter_mut().zip(events) {
        *state = next::<T>(T::state_index(*state), T::event_index(*event));
    }
}

/// Gives each machine its own event, and writes down its output.
#[track_caller]
pub fn step_all_into<T: Table>(states: &mut [T::State], events: &[T::Event], outputs: &mut [T::Output]) {
    check_length(states.len(), events.len(), "events");
    check_length(states.len(), outputs.len(), "outputs");
    for ((state, event), output) in states.iter_mut().zip(events).zip(outputs) {
        *output = step::<T>(state, T::event_index(*event));
    }
}

/// Gives every machine the same event.
pub fn broadcast<T: Table>(states: &mut [T::State], event: T::Event) {
    for state in states {
        *state = next::<T>(T::state_index(*state), T::event_index(event));
    }
}

#[inline]
#[track_caller]
fn check_length(machines: usize, length: usize, what: &str) {
    assert!(machines == length, "a crowd's slices must have the same length: {machines} states, but {length} {what}");
}
