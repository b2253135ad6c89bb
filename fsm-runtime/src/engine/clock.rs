//! The types that can measure time.

use core::convert::Infallible;
use core::fmt::Debug;
use core::time::Duration;

/// A length of time.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a machine's clock",
    label = "write `f32`, `f64`, `u32`, `u64` or `core::time::Duration`"
)]
pub trait Clock: Copy + PartialOrd + Debug {
    /// No time at all.
    fn zero() -> Self;
    /// The sum, which stops at the largest finite value.
    fn plus(self, other: Self) -> Self;
    /// The difference, which stops at zero.
    fn minus(self, other: Self) -> Self;
    /// A value that is equal exactly when the representations are.
    fn bits(self) -> u128;
    /// Whether it is neither negative, NaN nor infinite.
    fn is_span(self) -> bool {
        true
    }
}

macro_rules! exact_clock {
    ($($time:ty: $zero:expr, $bits:expr;)*) => {$(
        impl Clock for $time {
            #[inline]
            fn zero() -> Self {
                $zero
            }
            #[inline]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }
            #[inline]
            fn minus(self, other: Self) -> Self {
                self.saturating_sub(other)
            }
            #[inline]
            fn bits(self) -> u128 {
                $bits(self)
            }
        }
    )*};
}

exact_clock! {
    u32: 0, u128::from;
    u64: 0, u128::from;
    Duration: Duration::ZERO, |time: Duration| time.as_nanos();
}

macro_rules! float_clock {
    ($($time:ty),*) => {$(
        impl Clock for $time {
            #[inline]
            fn zero() -> Self {
                0.0
            }
            #[inline]
            fn plus(self, other: Self) -> Self {
                let sum = self + other;
                if sum > Self::MAX { Self::MAX } else { sum }
            }
            #[inline]
            fn minus(self, other: Self) -> Self {
                if self > other { self - other } else { 0.0 }
            }
            #[inline]
            fn bits(self) -> u128 {
                self.to_bits().into()
            }
            #[inline]
            fn is_span(self) -> bool {
                (0.0..=Self::MAX).contains(&self)
            }
        }
    )*};
}

float_clock!(f32, f64);

/// The clock of a machine that has no `tick`. It has no values, so a queued tick takes no room.
impl Clock for Infallible {
    fn zero() -> Self {
        super::faults::not_active()
    }
    fn plus(self, _: Self) -> Self {
        self
    }
    fn minus(self, _: Self) -> Self {
        self
    }
    fn bits(self) -> u128 {
        match self {}
    }
}
