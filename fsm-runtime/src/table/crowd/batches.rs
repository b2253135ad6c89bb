//! Steps a crowd in blocks: states and events to keys, keys to codes, and codes to states and outputs.
//!
//! Each stage is a loop of fixed length over bytes, which the optimiser turns into vector code. Everything is inlined,
//! so that it is compiled for the processor features of its caller.

use core::hint::select_unpredictable;

use super::block::{Batch, Block, LANES, Lookup};
use crate::table::codes::{Codes, MOST_KEYS};
use crate::table::definition::{Table, width};
use crate::table::single::next;

/// `step_all`, or with `outputs` `step_all_into`.
pub(super) struct Steps<'a, T: Table, const WRITES_OUTPUTS: bool> {
    pub states: &'a mut [[T::State; LANES]],
    pub events: &'a [[T::Event; LANES]],
    pub outputs: &'a mut [[T::Output; LANES]],
}

impl<T: Table, const WRITES_OUTPUTS: bool> Batch for Steps<'_, T, WRITES_OUTPUTS> {
    const KEYS: usize = Codes::<T>::KEYS;
    const ACTIVE_KEYS: &'static [u8] = Codes::<T>::ACTIVE_KEYS;
    const READS_NIBBLES: bool = !WRITES_OUTPUTS && T::STATES.len() <= 16;

    #[inline(always)]
    fn codes(&self) -> [u8; MOST_KEYS] {
        *Codes::<T>::BY_KEY
    }

    #[inline(always)]
    fn run(self, lookup: &impl Lookup) {
        for (block, (states, events)) in self.states.iter_mut().zip(self.events).enumerate() {
            let before = indices::<T>(states);
            let mut keys = [0; LANES];
            for lane in 0..LANES {
                keys[lane] = (T::event_index(events[lane]) as u8).wrapping_mul(T::STATES.len() as u8) + before[lane];
            }
            let codes = lookup.codes_of::<Self>(&keys);
            write_states::<T>(states, &before, &codes);
            if WRITES_OUTPUTS {
                write_outputs::<T>(&mut self.outputs[block], &codes);
            }
        }
    }
}

/// `broadcast`. The keys are the states, so the number of events does not matter.
pub(super) struct Broadcast<'a, T: Table> {
    pub states: &'a mut [[T::State; LANES]],
    pub event: T::Event,
}

impl<T: Table> Batch for Broadcast<'_, T> {
    const KEYS: usize = if T::STATES.len() < MOST_KEYS { T::STATES.len() } else { MOST_KEYS };
    const ACTIVE_KEYS: &'static [u8] = EVERY_KEY.split_at(Self::KEYS).0;
    const READS_NIBBLES: bool = T::STATES.len() <= 16;

    #[inline(always)]
    fn codes(&self) -> [u8; MOST_KEYS] {
        let mut codes = [0; MOST_KEYS];
        for (state, code) in codes[..Self::KEYS].iter_mut().enumerate() {
            *code = (state ^ T::state_index(next::<T>(state, T::event_index(self.event)))) as u8;
        }
        codes
    }

    #[inline(always)]
    fn run(self, lookup: &impl Lookup) {
        for states in self.states {
            let before = indices::<T>(states);
            write_states::<T>(states, &before, &lookup.codes_of::<Self>(&before));
        }
    }
}

const EVERY_KEY: &[u8; MOST_KEYS] = &{
    let mut keys = [0; MOST_KEYS];
    let mut key = 0;
    while key < MOST_KEYS {
        keys[key] = key as u8;
        key += 1;
    }
    keys
};

#[inline(always)]
fn indices<T: Table>(states: &[T::State; LANES]) -> Block {
    let mut indices = [0; LANES];
    for lane in 0..LANES {
        indices[lane] = T::state_index(states[lane]) as u8;
    }
    indices
}

#[inline(always)]
fn write_states<T: Table>(states: &mut [T::State; LANES], before: &Block, codes: &Block) {
    for lane in 0..LANES {
        states[lane] = T::state_at(before[lane] ^ (codes[lane] & Codes::<T>::STATE_MASK));
    }
}

/// Safe code cannot make an output of any type from a byte, but it can choose among the few that there are.
#[inline(always)]
fn write_outputs<T: Table>(outputs: &mut [T::Output; LANES], codes: &Block) {
    const MOST_BYTES_TO_CHOOSE_FROM: usize = 32;
    let is_scalar = size_of::<T::Output>() == align_of::<T::Output>();
    if is_scalar && size_of_val(T::OUTPUTS) <= MOST_BYTES_TO_CHOOSE_FROM {
        let mut chosen = [T::OUTPUTS[0]; LANES];
        for number in 1..T::OUTPUTS.len() {
            let wanted = (number * width::<T>()) as u8;
            for lane in 0..LANES {
                let is_wanted = codes[lane] & !Codes::<T>::STATE_MASK == wanted;
                chosen[lane] = select_unpredictable(is_wanted, T::OUTPUTS[number], chosen[lane]);
            }
        }
        *outputs = chosen;
    } else {
        for lane in 0..LANES {
            outputs[lane] = T::OUTPUTS[usize::from(codes[lane]) / width::<T>()];
        }
    }
}
