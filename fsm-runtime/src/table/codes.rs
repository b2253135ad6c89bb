//! A small table with each cell as one byte, which is what the fast paths work on.

use core::marker::PhantomData;

use super::cells::Cells;
use super::definition::{Table, width};

/// How many cells a byte can tell apart.
pub(super) const MOST_KEYS: usize = 256;

/// A cell's key is `event * states + state`. Its code has the old state XOR the new one in its low bits, and the
/// output's number above them if there is room. So a cell that does nothing has the code 0.
pub(super) struct Codes<T>(PhantomData<T>);

impl<T: Table> Codes<T> {
    pub const KEYS: usize = T::STATES.len() * T::EVENTS;
    /// Whether the table is small enough. If not, all codes are 0.
    pub const EXIST: bool = matches!(T::CELLS, Cells::Spelled(_)) && 0 < Self::KEYS && Self::KEYS <= MOST_KEYS;
    pub const HAVE_OUTPUTS: bool = Self::EXIST && T::OUTPUTS.len() * width::<T>() <= MOST_KEYS;
    pub const STATE_MASK: u8 = (width::<T>() - 1) as u8;
    pub const BY_KEY: &'static [u8; MOST_KEYS] = &Self::by_key();

    /// The keys whose code is not 0.
    pub const ACTIVE_KEYS: &'static [u8] = Self::PADDED_ACTIVE_KEYS.0.split_at(Self::PADDED_ACTIVE_KEYS.1).0;
    const PADDED_ACTIVE_KEYS: &'static ([u8; MOST_KEYS], usize) = &Self::active_keys();

    /// The position of the state after a step.
    pub const fn target(state: usize, event: usize) -> usize {
        state ^ (Self::BY_KEY[event * T::STATES.len() + state] & Self::STATE_MASK) as usize
    }

    const fn by_key() -> [u8; MOST_KEYS] {
        let mut codes = [0; MOST_KEYS];
        let mut key = 0;
        let Cells::Spelled(cells) = T::CELLS else { return codes };
        while Self::EXIST && key < Self::KEYS {
            let event = key / T::STATES.len();
            let state = key % T::STATES.len();
            let cell = cells[state * T::EVENTS + event];
            let output = if Self::HAVE_OUTPUTS { cell.output * width::<T>() } else { 0 };
            codes[key] = (output | (state ^ cell.next(state))) as u8;
            key += 1;
        }
        codes
    }

    const fn active_keys() -> ([u8; MOST_KEYS], usize) {
        let mut keys = [0; MOST_KEYS];
        let mut count = 0;
        let mut key = 0;
        while key < MOST_KEYS {
            if Self::BY_KEY[key] != 0 {
                keys[count] = key as u8;
                count += 1;
            }
            key += 1;
        }
        (keys, count)
    }
}
