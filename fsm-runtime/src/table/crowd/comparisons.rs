//! Turns keys into codes by comparing with each active key in turn, which any vector unit can do.

use super::block::{Batch, Block, LANES, Lookup};
use crate::table::codes::MOST_KEYS;

/// The code for each key.
pub struct Comparisons([u8; MOST_KEYS]);

impl Comparisons {
    /// With more active keys than this, looking up one machine at a time is faster.
    pub const MOST_ACTIVE_KEYS: usize = 16;

    #[inline(always)]
    pub fn run(batch: impl Batch) {
        let lookup = Self(batch.codes());
        batch.run(&lookup);
    }
}

impl Lookup for Comparisons {
    #[inline(always)]
    fn codes_of<B: Batch>(&self, keys: &Block) -> Block {
        let mut codes = [0; LANES];
        for &active in B::ACTIVE_KEYS {
            let code = self.0[usize::from(active)];
            for lane in 0..LANES {
                codes[lane] |= code & u8::from(keys[lane] == active).wrapping_neg();
            }
        }
        codes
    }
}
