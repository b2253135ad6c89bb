//! Steps by shifts, for a table of up to 6 states, or of 8.
//!
//! A lookup by state makes each step wait five cycles for the one before. Here the event loads a word with a byte for
//! each state, and the state only shifts it, which takes three.
//!
//! Safe code can turn a byte into a state for free only if a mask shows the optimiser that it is in range. So the
//! states are split into a low and a high part, each a power of two in size, and a conditional move picks the part.

use core::hint::select_unpredictable;
use core::marker::PhantomData;

use super::Table;
use super::codes::Codes;

const MOST_STATES: usize = size_of::<u64>();
/// A row for each event, and a last one for no event.
const MOST_ROWS: usize = 32;
const ONE_IN_EACH_BYTE: u64 = u64::from_le_bytes([1; MOST_STATES]);

struct Rows {
    /// A byte for each state, with the position of its target.
    targets: [u64; MOST_ROWS],
    /// A bit for each state whose target is in the high part.
    go_high: [u32; MOST_ROWS],
}

pub(super) struct Shifts<T>(PhantomData<T>);

impl<T: Table> Shifts<T> {
    pub const EXIST: bool =
        Codes::<T>::EXIST && T::STATES.len() <= MOST_STATES && Self::HIGH.count_ones() <= 1 && T::EVENTS < MOST_ROWS;
    const LOW: usize = 1 << T::STATES.len().ilog2();
    const HIGH: usize = T::STATES.len() - Self::LOW;
    const ROWS: &'static Rows = &Self::rows();

    /// The state after `event`. One out of range is no event.
    #[inline(always)]
    pub fn next(state: T::State, event: usize) -> T::State {
        let (row, position) = (event.min(T::EVENTS) % MOST_ROWS, T::state_byte(state));
        // Masking the whole word does not have to wait for the state.
        let within = |part: usize| {
            let masked = Self::ROWS.targets[row] & (ONE_IN_EACH_BYTE * (part as u64 - 1));
            masked.wrapping_shr(position.wrapping_mul(8).into()) as u8
        };
        let low = T::state_at(within(Self::LOW));
        if Self::HIGH == 0 {
            return low;
        }
        let goes_high = Self::ROWS.go_high[row].wrapping_shr(position.into()) & 1 != 0;
        select_unpredictable(goes_high, T::state_at(Self::LOW as u8 | within(Self::HIGH)), low)
    }

    const fn rows() -> Rows {
        let (mut rows, mut key) = (Rows { targets: [0; MOST_ROWS], go_high: [0; MOST_ROWS] }, 0);
        while Self::EXIST && key < Codes::<T>::KEYS + T::STATES.len() {
            let (event, state) = (key / T::STATES.len(), key % T::STATES.len());
            let target = if event < T::EVENTS { Codes::<T>::target(state, event) } else { state };
            rows.targets[event] |= (target as u64) << (8 * state);
            rows.go_high[event] |= ((target >= Self::LOW) as u32) << state;
            key += 1;
        }
        rows
    }
}
