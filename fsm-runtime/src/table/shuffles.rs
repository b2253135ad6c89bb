//! Turns keys into codes with byte shuffles, each of which looks up a whole vector in one part of the table.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

use super::blocks::{Block, Job, LANES, Lookup};
use super::codes::MOST_KEYS;

/// The best level that this processor has, unless it has no byte shuffle.
#[inline]
pub(super) fn level() -> Option<Level> {
    let level = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    level.as_sse4_2()?;
    (!level.is_fallback()).then_some(level)
}

pub(super) fn run<J: Job>(level: Level, job: J) {
    dispatch!(level, simd => run_best(simd, job));
}

#[inline(always)]
fn run_best<S: Simd, J: Job>(simd: S, job: J) {
    // AVX-512 and NEON look up in 64 bytes with one instruction.
    if const { S::u8s::LEN == 64 || cfg!(target_arch = "aarch64") } {
        run_wide(simd, job);
    } else {
        run_narrow(simd, job);
    }
}

/// The key from which on codes are kept in the high bits of the earlier ones, if that saves enough shuffles.
const fn fold<J: Job>() -> Option<usize> {
    if J::READS_NIBBLES && J::KEYS > 64 { Some(J::KEYS.next_power_of_two() / 2) } else { None }
}

/// Runs `job` with the table in parts of 16 bytes.
#[inline(always)]
fn run_narrow<S: Simd, J: Job>(simd: S, job: J) {
    let mut codes = job.codes();
    if let Some(fold) = const { fold::<J>() } {
        for key in 0..fold {
            codes[key] = codes[key] & 15 | codes[key + fold] << 4;
        }
    }
    let mut parts = [S::u8s::splat(simd, 0); MOST_KEYS / 16];
    for (part, codes) in parts.iter_mut().zip(codes.as_chunks::<16>().0) {
        *part = S::u8s::block_splat(u8x16::from_slice(simd, codes));
    }
    job.run(&Narrow { simd, parts });
}

/// Runs `job` with the table in parts of 64 bytes.
#[inline(always)]
pub(super) fn run_wide<S: Simd, J: Job>(simd: S, job: J) {
    let codes = job.codes();
    let mut parts = [u8x64::splat(simd, 0); MOST_KEYS / 64];
    for (part, codes) in parts.iter_mut().zip(codes.as_chunks::<64>().0) {
        *part = u8x64::from_slice(simd, codes);
    }
    job.run(&Wide { simd, parts });
}

struct Narrow<S: Simd> {
    simd: S,
    parts: [S::u8s; MOST_KEYS / 16],
}

impl<S: Simd> Lookup for Narrow<S> {
    #[inline(always)]
    fn codes_of<J: Job>(&self, keys: &Block) -> Block {
        let mut codes = [0; LANES];
        for (codes, keys) in codes.chunks_exact_mut(S::u8s::LEN).zip(keys.chunks_exact(S::u8s::LEN)) {
            let keys = S::u8s::from_slice(self.simd, keys);
            let fold = const { fold::<J>() };
            let (mut found, mut count) = (self.parts, fold.unwrap_or(J::KEYS).div_ceil(16));
            for part in &mut found[..count] {
                *part = part.swizzle_dyn_within_blocks(keys & 15);
            }
            // Each higher bit of a key halves the parts that its code can be in.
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

struct Wide<S: Simd> {
    simd: S,
    parts: [u8x64<S>; MOST_KEYS / 64],
}

impl<S: Simd> Lookup for Wide<S> {
    #[inline(always)]
    fn codes_of<J: Job>(&self, keys: &Block) -> Block {
        let keys = u8x64::from_slice(self.simd, keys);
        let mut codes = self.parts[0].swizzle_dyn(keys & 63);
        for part in 1..J::KEYS.div_ceil(64) {
            codes = keys.simd_ge(part as u8 * 64).select(self.parts[part].swizzle_dyn(keys & 63), codes);
        }
        codes.to_array()
    }
}
