//! The range of a `for` that holds a wait.
//!
//! The macro cannot know the type of the counter, so it is stored as an `i64`. A marker that only the compiler infers
//! gives the type back.

use core::marker::PhantomData;
use core::ops::{Range, RangeInclusive};

/// The type of a counter that can be stored.
#[diagnostic::on_unimplemented(
    message = "a `for` that holds a `wait` cannot count in `{Self}`",
    label = "it runs over a range of integers with at most 64 bits"
)]
pub trait Counter: Copy + PartialOrd {
    /// The same bits, extended.
    fn widen(self) -> i64;
    /// The reverse.
    fn narrow(wide: i64) -> Self;
}

macro_rules! counters {
    ($($integer:ty)*) => {$(
        #[allow(clippy::unnecessary_cast, reason = "one of them is `i64`")]
        impl Counter for $integer {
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

    /// Starts the next round, and gives its counter.
    #[inline]
    pub fn next<T: Counter>(&mut self, _: PhantomData<T>) -> Option<T> {
        let counter = self.next;
        (self.left, self.next) = (self.left.checked_sub(1)?, counter.wrapping_add(1));
        Some(T::narrow(counter))
    }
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

/// Tells the compiler the type of a marker.
pub fn is_type_of<T>(_: PhantomData<T>, _: T) {}
