//! The range of a `for` that holds a wait.
//!
//! The macro cannot know the type of the counter, so it is stored as an `i64`. A marker that only the compiler infers
//! gives the type back. It asks for no more alignment than the numbers around it, unless `Reflect` must borrow it.

use core::marker::PhantomData;
use core::ops::{Range, RangeFrom, RangeInclusive};

/// The type of a counter that can be stored.
#[diagnostic::on_unimplemented(
    message = "a `for` that holds a `wait` cannot count in `{Self}`",
    label = "it runs over a range of integers with at most 64 bits"
)]
pub trait Counter: Copy + PartialOrd {
    /// The largest.
    const MAX: Self;
    /// The same bits, extended.
    fn widen(self) -> i64;
    /// The reverse.
    fn narrow(wide: i64) -> Self;
}

macro_rules! counters {
    ($($integer:ty)*) => {$(
        #[allow(clippy::unnecessary_cast, reason = "one of them is `i64`")]
        impl Counter for $integer {
            const MAX: Self = Self::MAX;
            #[inline(always)]
            fn widen(self) -> i64 {
                self as i64
            }
            #[inline(always)]
            fn narrow(wide: i64) -> Self {
                wide as Self
            }
        }
    )*};
}

counters!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

/// The rounds that are still to come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(not(feature = "bevy"), repr(Rust, packed(4)))]
pub struct Rounds {
    next: i64,
    left: u64,
}

impl Rounds {
    /// All rounds of `a..b`.
    #[inline]
    pub fn exclusive<T: Counter>(_: PhantomData<T>, Range { start, end }: Range<T>) -> Self {
        let left = if start < end { end.widen().wrapping_sub(start.widen()).cast_unsigned() } else { 0 };
        Self { next: start.widen(), left }
    }

    /// All rounds of `a..=b`.
    #[inline]
    pub fn inclusive<T: Counter>(marker: PhantomData<T>, range: RangeInclusive<T>) -> Self {
        let (start, end) = range.into_inner();
        let Self { next, left } = Self::exclusive(marker, start..end);
        Self { next, left: left.saturating_add(u64::from(start <= end)) }
    }

    /// The rounds of `a..` for which its type has a counter.
    #[inline]
    pub fn open<T: Counter>(marker: PhantomData<T>, range: RangeFrom<T>) -> Self {
        Self::inclusive(marker, range.start..=T::MAX)
    }

    /// The same rounds, ready to be reversed or thinned out.
    #[inline]
    pub fn strides(self) -> Strides {
        Strides { next: self.next, left: self.left, step: 1 }
    }

    /// Starts the next round, and gives its counter.
    #[inline]
    pub fn next<T: Counter>(&mut self, _: PhantomData<T>) -> Option<T> {
        let counter = self.next;
        self.left = self.left.checked_sub(1)?;
        self.next = counter.wrapping_add(1);
        Some(T::narrow(counter))
    }
}

/// The rounds that are still to come of a range that is reversed or has a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(not(feature = "bevy"), repr(Rust, packed(4)))]
pub struct Strides {
    next: i64,
    left: u64,
    step: i64,
}

impl Strides {
    /// The same rounds, last first.
    #[inline]
    #[must_use]
    pub fn rev(self) -> Self {
        let last = self.next.wrapping_add(self.step.wrapping_mul(self.left.wrapping_sub(1).cast_signed()));
        Self { next: last, step: self.step.wrapping_neg(), ..self }
    }

    /// The first round, and then every `step`th.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn step_by(self, step: usize) -> Self {
        assert!(step != 0, "a `for` cannot step by zero");
        Self { left: self.left.div_ceil(step as u64), step: self.step.wrapping_mul(step as i64), ..self }
    }

    /// Starts the next round, and gives its counter.
    #[inline]
    pub fn next<T: Counter>(&mut self, _: PhantomData<T>) -> Option<T> {
        let counter = self.next;
        self.left = self.left.checked_sub(1)?;
        self.next = counter.wrapping_add(self.step);
        Some(T::narrow(counter))
    }
}

/// Where a `for` over `a..` has run out of numbers.
#[cold]
#[track_caller]
pub fn counter_overflow() -> ! {
    panic!("the counter of a `for` without an end has overflowed: give it a larger type, as in `0u64..`")
}

/// A counter as it is stored.
#[inline(always)]
pub fn widen<T: Counter>(counter: T, _: PhantomData<T>) -> i64 {
    counter.widen()
}

/// A stored counter, with the type of the marker.
#[inline(always)]
pub fn narrow<T: Counter>(wide: i64, _: PhantomData<T>) -> T {
    T::narrow(wide)
}
