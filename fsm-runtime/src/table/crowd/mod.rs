//! Steps of many machines at once: whole blocks by the fastest way that suits the table, and the rest one by one.

mod batches;
pub(super) mod block;
pub(super) mod comparisons;
#[cfg(feature = "simd")]
pub(super) mod shuffles;

use batches::{Broadcast, Steps};
use block::{Batch, LANES};
use comparisons::Comparisons;

use super::codes::Codes;
use super::definition::Table;
use super::single::{self, next};

/// Gives each machine its own event.
#[track_caller]
pub fn step_all<T: Table>(states: &mut [T::State], events: &[T::Event]) {
    check_length(states.len(), events.len(), "events");
    step_all_by::<T>(Fastest, states, events);
}

/// Gives each machine its own event, and writes down its output.
#[track_caller]
pub fn step_all_into<T: Table>(states: &mut [T::State], events: &[T::Event], outputs: &mut [T::Output]) {
    check_length(states.len(), events.len(), "events");
    check_length(states.len(), outputs.len(), "outputs");
    step_all_into_by::<T>(Fastest, states, events, outputs);
}

/// Gives every machine the same event.
pub fn broadcast<T: Table>(states: &mut [T::State], event: T::Event) {
    broadcast_by::<T>(Fastest, states, event);
}

#[inline]
#[track_caller]
fn check_length(machines: usize, length: usize, what: &str) {
    assert!(machines == length, "a crowd's slices must have the same length: {machines} states, but {length} {what}");
}

/// A way to do work on whole blocks.
pub(super) trait Kernel {
    /// Does all of `batch`, or none of it and returns false.
    fn take(self, batch: impl Batch) -> bool;
}

struct Fastest;

impl Kernel for Fastest {
    #[inline]
    fn take(self, batch: impl Batch) -> bool {
        // Without the optimiser blocks are many times slower than lookups. This is the nearest test for that.
        !cfg!(debug_assertions) && take_if_faster(batch)
    }
}

#[inline]
fn take_if_faster<B: Batch>(batch: B) -> bool {
    #[cfg(feature = "simd")]
    if let Some(level) = shuffles::level() {
        shuffles::run(level, batch);
        return true;
    }
    const HAS_VECTORS: bool = cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"));
    let is_faster = const { HAS_VECTORS && B::ACTIVE_KEYS.len() <= Comparisons::MOST_ACTIVE_KEYS };
    if is_faster {
        Comparisons::run(batch);
    }
    is_faster
}

/// How many of `length` machines `attempt` has stepped. It is not made for less than a block.
#[inline]
fn in_blocks(length: usize, attempt: impl FnOnce() -> bool) -> usize {
    if length >= LANES && attempt() { length - length % LANES } else { 0 }
}

#[inline]
pub(super) fn step_all_by<T: Table>(kernel: impl Kernel, states: &mut [T::State], events: &[T::Event]) {
    let done = in_blocks(states.len(), || {
        let states = states.as_chunks_mut().0;
        let events = events.as_chunks().0;
        (const { T::CONVERTS_FREELY && Codes::<T>::EXIST })
            && kernel.take(Steps::<T, false> { states, events, outputs: &mut [] })
    });
    step_each::<T>(&mut states[done..], &events[done..]);
}

#[inline]
fn step_each<T: Table>(states: &mut [T::State], events: &[T::Event]) {
    for (state, event) in states.iter_mut().zip(events) {
        *state = next::<T>(T::state_index(*state), T::event_index(*event));
    }
}

#[inline]
pub(super) fn step_all_into_by<T: Table>(
    kernel: impl Kernel,
    states: &mut [T::State],
    events: &[T::Event],
    outputs: &mut [T::Output],
) {
    let done = in_blocks(states.len(), || {
        let states = states.as_chunks_mut().0;
        let events = events.as_chunks().0;
        let outputs = outputs.as_chunks_mut().0;
        (const { T::CONVERTS_FREELY && Codes::<T>::HAVE_OUTPUTS })
            && kernel.take(Steps::<T, true> { states, events, outputs })
    });
    // Two passes are faster than one whose stores alternate between two slices.
    for ((state, event), output) in states[done..].iter().zip(&events[done..]).zip(&mut outputs[done..]) {
        *output = single::output::<T>(T::state_index(*state), T::event_index(*event));
    }
    step_each::<T>(&mut states[done..], &events[done..]);
}

#[inline]
pub(super) fn broadcast_by<T: Table>(kernel: impl Kernel, states: &mut [T::State], event: T::Event) {
    let done = in_blocks(states.len(), || {
        T::CONVERTS_FREELY && kernel.take(Broadcast::<T> { states: states.as_chunks_mut().0, event })
    });
    for state in &mut states[done..] {
        *state = next::<T>(T::state_index(*state), T::event_index(event));
    }
}
