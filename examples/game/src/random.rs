//! Chance that repeats: the same seed gives the same game.

use serde::{Deserialize, Serialize};

/// SplitMix64. Even neighbouring seeds give unrelated numbers, so it also serves as a hash.
#[derive(Serialize, Deserialize)]
pub struct Random(pub u64);

impl Random {
    /// A number from 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from -1 up to 1.
    pub fn signed(&mut self) -> f32 {
        self.unit() * 2.0 - 1.0
    }
}
