//! The types that can measure time.

use core::fmt::Debug;
use core::hash::{Hash, Hasher};
use core::time::Duration;

/// A length of time. Every tick calls these methods, so they are inlined even without optimisation.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a machine's clock",
    label = "write `f32`, `f64`, `u32`, `u64` or `core::time::Duration`"
)]
pub trait Time: Copy + PartialOrd + Debug + Send + Sync + 'static {
    /// The type in which such times are added up. A sum of `f32`s would drift within seconds, and stop within days.
    type Exact: Time;
    /// What a clock stores beside a `Self`, so that the two give the sum back.
    type Detail: Copy + Debug + Default + Send + Sync + 'static;

    /// Whether two times that are meant to be equal can differ.
    const ROUNDS: bool = false;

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

    /// The same time, to be added up.
    fn widen(self) -> Self::Exact;
    /// `sum` after `span` more, which stops at the largest `Self`.
    #[inline(always)]
    fn add_up(sum: Self::Exact, span: Self::Exact) -> Self::Exact {
        sum.plus(span)
    }
    /// A sum as a clock stores it.
    fn split(sum: Self::Exact) -> (Self, Self::Detail);
    /// The reverse. If `self` `may_be_written` and has been, the detail no longer counts.
    fn join(self, detail: Self::Detail, may_be_written: bool) -> Self::Exact;

    /// Its value, if it is a float.
    #[cfg(feature = "inspect")]
    #[inline(always)]
    fn as_float(self) -> Option<f64> {
        None
    }

    /// Whether it is neither negative, NaN nor infinite.
    #[inline(always)]
    fn is_span(self) -> bool {
        true
    }

    /// How far the end of this delay can lie from where it is meant to, if it is measured in ticks of `dt`.
    #[inline(always)]
    fn slack(self, _dt: Self) -> Self {
        Self::zero()
    }

    /// Whether this time falls short of `delay` by more than any [slack](Self::slack).
    #[inline(always)]
    fn is_well_before(self, delay: Self) -> bool {
        self < delay
    }
}

/// The type in which times of the type `T` are added up.
pub type Exact<T> = <T as Time>::Exact;

/// The items of a type that is precise enough for its own sums.
macro_rules! sums_in_itself {
    () => {
        type Exact = Self;
        type Detail = ();

        #[inline(always)]
        fn widen(self) -> Self {
            self
        }
        #[inline(always)]
        fn split(sum: Self) -> (Self, ()) {
            (sum, ())
        }
        #[inline(always)]
        fn join(self, (): (), _: bool) -> Self {
            self
        }
    };
}

macro_rules! whole_time {
    ($($time:ty: $zero:expr),*) => {$(
        impl Time for $time {
            sums_in_itself!();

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

whole_time!(u32: 0, u64: 0, Duration: Duration::ZERO);

/// The rounding of a delay and that of the `dt`s, as a share of either. Those of `f64` clocks often come from `f32`s.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;
/// The least slack, as a share of a short delay. It covers what a chain of delays hands on.
const HANDED_ON: f64 = 1.0 / 16384.0;
/// The longest delay that counts as short. No frame is longer, so ties are the same at any frame rate.
const SHORT: f64 = 0.25;

/// The least slack of a float `delay`, in ticks that are at least twice as long as this.
#[cfg(feature = "inspect")]
pub(crate) const fn grain(delay: f64) -> f64 {
    delay.min(SHORT) * HANDED_ON
}

macro_rules! float_items {
    () => {
        const ROUNDS: bool = true;

        #[cfg(feature = "inspect")]
        #[inline(always)]
        fn as_float(self) -> Option<f64> {
            Some(self.into())
        }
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
        #[inline(always)]
        fn slack(self, dt: Self) -> Self {
            let (shorter, longer) = if self < dt { (self, dt) } else { (dt, self) };
            let least = self.min(dt.max(SHORT as Self)) * HANDED_ON as Self;
            let slack = least.max(longer * ROUNDING as Self);
            // More would move a timer to another frame, or an `every` to another round.
            slack.min(shorter / 2.0)
        }
        #[inline(always)]
        fn is_well_before(self, delay: Self) -> bool {
            self < delay * (1.0 - 2.0 * HANDED_ON as Self)
        }
    };
}

impl Time for f64 {
    sums_in_itself!();
    float_items!();
}

impl Time for f32 {
    type Exact = f64;
    type Detail = PackedSum;

    float_items!();

    #[inline(always)]
    fn widen(self) -> f64 {
        self as f64
    }
    #[inline(always)]
    fn split(sum: f64) -> (Self, PackedSum) {
        (sum as f32, PackedSum(sum))
    }
    #[inline(always)]
    fn add_up(sum: f64, span: f64) -> f64 {
        let sum = sum + span;
        if sum > Self::MAX as f64 { Self::MAX as f64 } else { sum }
    }
    #[inline(always)]
    fn join(self, PackedSum(sum): PackedSum, may_be_written: bool) -> f64 {
        if !may_be_written || sum as f32 == self {
            return sum;
        }
        core::hint::cold_path();
        self as f64
    }
}

/// An `f64` that asks for no more alignment than the `f32`s around it.
#[derive(Debug, Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub struct PackedSum(f64);

/// The time of a machine that has no `tick`. It has no values, so a queued tick takes no room.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub enum NoTime {}

impl Time for NoTime {
    sums_in_itself!();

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
