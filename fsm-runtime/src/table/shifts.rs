//! Steps by shifts, for a table of up to 8 states.
//!
//! A lookup by state makes each step wait five cycles for the one before. Here the event loads a word with a byte for
//! each state, and the state only shifts it, which takes three.
//!
//! Safe code can turn a byte into a state for free only if the optimiser sees that it is in range. A mask shows that
//! for a power of two. So a position is stored as the sum of two parts, whose masks add up to the last position.

use core::marker::PhantomData;

use super::Table;
use super::codes::Codes;

const MOST_STATES: usize = size_of::<u64>();
/// A row for each event, and a last one for no event.
const MOST_ROWS: usize = 32;
const ONE_IN_EACH_BYTE: u64 = u64::from_le_bytes([1; MOST_STATES]);

pub(super) struct Shifts<T>(PhantomData<T>);

impl<T: Table> Shifts<T> {
    pub const EXIST: bool = Codes::<T>::EXIST && T::STATES.len() <= MOST_STATES && T::EVENTS < MOST_ROWS;
    const LOW_MASK: u8 = ((1_usize << T::STATES.len().ilog2()) - 1) as u8;
    const REST_MASK: u8 = (T::STATES.len() - (1 << T::STATES.len().ilog2())) as u8;
    /// The low parts with a word for each event, and the rests likewise.
    const ROWS: &'static [[u64; MOST_ROWS]; 2] = &Self::rows();

    /// The state after `event`. One out of range is no event.
    #[inline(always)]
    pub fn next(state: T::State, event: usize) -> T::State {
        let ([low, rest], row) = (Self::ROWS, event.min(T::EVENTS) % MOST_ROWS);
        let shift = T::state_byte(state).wrapping_mul(8).into();
        // Masking the whole word does not have to wait for the state, and makes the masks in `sum` fall away.
        let part = |word: u64, mask: u8| (word & (ONE_IN_EACH_BYTE * u64::from(mask))).wrapping_shr(shift) as u8;
        Self::sum(part(low[row], Self::LOW_MASK), part(rest[row], Self::REST_MASK))
    }

    /// A function of its own, so that the optimiser drops the range check before it drops the masks.
    #[inline]
    fn sum(low: u8, rest: u8) -> T::State {
        T::state_at((low & Self::LOW_MASK) + (rest & Self::REST_MASK))
    }

    const fn rows() -> [[u64; MOST_ROWS]; 2] {
        let (mut rows, mut key) = ([[0; MOST_ROWS]; 2], 0);
        while Self::EXIST && key < Codes::<T>::KEYS + T::STATES.len() {
            let (event, state) = (key / T::STATES.len(), key % T::STATES.len());
            let target = if event < T::EVENTS { Codes::<T>::target(state, event) } else { state } as u8;
            let rest = if target > Self::LOW_MASK { Self::REST_MASK } else { 0 };
            rows[0][event] |= ((target - rest) as u64) << (8 * state);
            rows[1][event] |= (rest as u64) << (8 * state);
            key += 1;
        }
        rows
    }
}
