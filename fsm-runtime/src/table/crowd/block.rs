//! The two halves of stepping a crowd in blocks: the work to do, and a way to look codes up.

use crate::table::codes::MOST_KEYS;

/// The number of machines in a block.
pub const LANES: usize = 64;

/// A byte for each machine of a block.
pub type Block = [u8; LANES];

/// Work on whole blocks, which needs a way to turn keys into codes.
pub trait Batch {
    /// Every key is less than this.
    const KEYS: usize;
    /// The keys whose code may be other than 0.
    const ACTIVE_KEYS: &'static [u8];
    /// Whether it ignores the high four bits of a code.
    #[cfg_attr(not(feature = "simd"), expect(dead_code, reason = "only shuffles gain from it"))]
    const READS_NIBBLES: bool;

    /// The code for each key.
    fn codes(&self) -> [u8; MOST_KEYS];

    fn run(self, lookup: &impl Lookup);
}

/// A way to turn keys into codes.
pub trait Lookup {
    fn codes_of<B: Batch>(&self, keys: &Block) -> Block;
}
