//! Turns keys into codes with byte shuffles, each of which looks up a whole vector in one page of 16 codes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::block::{Batch, Block, LANES, Lookup};
use crate::table::codes::MOST_KEYS;

/// The best level that this processor has, unless it has no byte shuffle.
#[inline]
pub fn level() -> Option<Level> {
    let level = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    level.as_sse4_2()?;
    (!level.is_fallback()).then_some(level)
}

pub fn run<B: Batch>(level: Level, batch: B) {
    dispatch!(level, simd => run_with(simd, batch));
}

/// The key from which on codes are kept in the high bits of the earlier ones, if that saves enough shuffles.
const fn fold<B: Batch>() -> Option<usize> {
    if B::READS_NIBBLES && B::KEYS > 64 { Some(B::KEYS.next_power_of_two() / 2) } else { None }
}

#[inline(always)]
fn run_with<S: Simd, B: Batch>(simd: S, batch: B) {
    let mut codes = batch.codes();
    if let Some(fold) = const { fold::<B>() } {
        for key in 0..fold {
            codes[key] = codes[key] & 15 | codes[key + fold] << 4;
        }
    }
    let mut pages = [S::u8s::splat(simd, 0); MOST_KEYS / 16];
    for (page, codes) in pages.iter_mut().zip(codes.as_chunks::<16>().0) {
        *page = S::u8s::block_splat(u8x16::from_slice(simd, codes));
    }
    batch.run(&Shuffles { simd, pages });
}

struct Shuffles<S: Simd> {
    simd: S,
    pages: [S::u8s; MOST_KEYS / 16],
}

impl<S: Simd> Lookup for Shuffles<S> {
    #[inline(always)]
    fn codes_of<B: Batch>(&self, keys: &Block) -> Block {
        let mut codes = [0; LANES];
        for (codes, keys) in codes.chunks_exact_mut(S::u8s::LEN).zip(keys.chunks_exact(S::u8s::LEN)) {
            let keys = S::u8s::from_slice(self.simd, keys);
            let fold = const { fold::<B>() };
            let mut found = self.pages;
            let mut count = fold.unwrap_or(B::KEYS).div_ceil(16);
            for page in &mut found[..count] {
                *page = page.swizzle_dyn_within_blocks(keys & 15);
            }
            // Each higher bit of a key halves the pages that its code can be in.
            for bit in [16, 32, 64, 128] {
                let is_set = (keys & bit).simd_eq(bit);
                for pair in 0..count / 2 {
                    found[pair] = is_set.select(found[2 * pair + 1], found[2 * pair]);
                }
                if count % 2 == 1 {
                    found[count / 2] = found[count - 1];
                }
                count = count.div_ceil(2);
            }
            if let Some(fold) = fold {
                found[0] = (keys & fold as u8).simd_eq(0).select(found[0], found[0] >> 4);
            }
            found[0].store_slice(codes);
        }
        codes
    }
}
