//! Many events through one machine, where each step has to wait for the one before.

use super::codes::{Codes, MOST_KEYS};
use super::definition::Table;
use super::single::next;

/// The bits of a shift by less than 64.
const FIELD: usize = 6;

/// Moves `state` through all of `events`.
#[inline]
pub fn run<T: Table>(state: &mut T::State, events: &[T::Event]) {
    let indices = events.iter().map(|event| T::event_index(*event));
    *state = if const { fits_in_words::<T>() } {
        // A shift takes one cycle where a lookup takes four or five, and `wrapping_shr` masks its operand for free.
        let words = const { &words::<T>() };
        let start = (T::state_index(*state) * FIELD) as u64;
        let end = indices.fold(start, |shift, event| words[event % MOST_KEYS].wrapping_shr(shift as u32));
        T::STATES[(end % 64) as usize / FIELD]
    } else {
        indices.fold(*state, |state, event| next::<T>(T::state_index(state), event))
    };
}

const fn fits_in_words<T: Table>() -> bool {
    Codes::<T>::EXIST && T::STATES.len() * FIELD <= 64
}

/// A word for each event, with a field for each state. The field holds the place of the next state's field.
const fn words<T: Table>() -> [u64; MOST_KEYS] {
    let mut words = [0; MOST_KEYS];
    let mut key = 0;
    while fits_in_words::<T>() && key < Codes::<T>::KEYS {
        let event = key / T::STATES.len();
        let state = key % T::STATES.len();
        words[event] |= ((Codes::<T>::target(state, event) * FIELD) as u64) << (state * FIELD);
        key += 1;
    }
    words
}
