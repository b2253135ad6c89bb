//! The types that can measure time.

use core::convert::Infallible;
use core::fmt::Debug;
use core::hash::{Hash, Hasher};
use core::time::Duration;

/// A length of time. Every tick calls these methods, so they are inlined even without optimisation.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a machine's clock",
    label = "write `f32`, `f64`, `u32`, `u64` or `core::time::Duration`"
)]
pub trait Time: Copy + PartialOrd + Debug + 'static {
    /// No time at all.
    fn zero() -> Self;
    /// The sum, which stops at the largest finite value.
    fn plus(self, other: Self) -> Self;
    /// The difference, which stops at zero.
    fn minus(self, other: Self) -> Self;
    /// Whether the two have the same bits.
    fn is_identical(self, other: Self) -> bool;
    /// Hashes the bits.
    fn hash_bits(self, hasher: &mut impl Hasher);
    /// Whether it is neither negative, NaN nor infinite.
    #[inline(always)]
    fn is_span(self) -> bool {
        true
    }
}

macro_rules! exact_time {
    ($($time:ty: $zero:expr),*) => {$(
        impl Time for $time {
            #[inline(always)]
            fn zero() -> Self {
                $zero
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.saturating_sub(other)
            }
            #[inline(always)]
            fn is_identical(self, other: Self) -> bool {
                self == other
            }
            fn hash_bits(self, hasher: &mut impl Hasher) {
                self.hash(hasher);
            }
        }
    )*};
}

exact_time!(u32: 0, u64: 0, Duration: Duration::ZERO);

macro_rules! float_time {
    ($($time:ty),*) => {$(
        impl Time for $time {
            #[inline(always)]
            fn zero() -> Self {
                0.0
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                let sum = self + other;
                if sum > Self::MAX { Self::MAX } else { sum }
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                if self > other { self - other } else { 0.0 }
            }
            #[inline(always)]
            fn is_identical(self, other: Self) -> bool {
                self.to_bits() == other.to_bits()
            }
            fn hash_bits(self, hasher: &mut impl Hasher) {
                self.to_bits().hash(hasher);
            }
            #[inline(always)]
            fn is_span(self) -> bool {
                matches!(self, 0.0..=Self::MAX)
            }
        }
    )*};
}

float_time!(f32, f64);

/// The time of a machine that has no `tick`. It has no values, so a queued tick takes no room.
impl Time for Infallible {
    fn zero() -> Self {
        super::faults::not_active()
    }
    fn plus(self, _: Self) -> Self {
        self
    }
    fn minus(self, _: Self) -> Self {
        self
    }
    fn is_identical(self, _: Self) -> bool {
        match self {}
    }
    fn hash_bits(self, _: &mut impl Hasher) {}
}
