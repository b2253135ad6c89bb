//! Sets of providers and of states, with a bit for each.

use core::ops::Range;

use super::record::Record;

/// A set of small numbers. The providers of one type of component have consecutive ones.
pub trait Set: Copy + Eq + Send + Sync + 'static {
    /// No number.
    const EMPTY: Self;
    /// Every number.
    const FULL: Self;
    /// How many numbers there is room for.
    const ROOM: usize;
    /// Stands in for the record that a machine without providers does not store.
    const NOTHING_TO_DO: &'static Record<Self>;

    /// Whether `member` is in the set.
    fn has(&self, member: usize) -> bool;

    /// Adds or removes `member`.
    fn put(&mut self, member: usize, is_in: bool);

    /// Applies a bitwise operation.
    #[must_use]
    fn combine(self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self;

    /// Zero if the set equals `other` and there are no `flags`. Where those follow it in memory, one load gets both.
    fn mismatch(&self, flags: u8, other: &Self) -> u16;

    /// The set of these.
    #[inline]
    fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        members.into_iter().for_each(|member| set.put(member, true));
        set
    }

    /// The members of either.
    #[inline]
    #[must_use]
    fn or(self, other: Self) -> Self {
        self.combine(other, |own, other| own | other)
    }

    /// The members of both.
    #[inline]
    #[must_use]
    fn and(self, other: Self) -> Self {
        self.combine(other, |own, other| own & other)
    }

    /// The members that are not also in `other`.
    #[inline]
    #[must_use]
    fn without(self, other: Self) -> Self {
        self.combine(other, |own, other| own & !other)
    }

    /// The first of `candidates` that is in the set.
    #[inline]
    fn find(&self, candidates: &Range<usize>) -> Option<usize> {
        candidates.clone().find(|candidate| self.has(*candidate))
    }

    /// The members, from the lowest.
    #[inline]
    fn members(self) -> impl DoubleEndedIterator<Item = usize> {
        let end = if self == Self::EMPTY { 0 } else { Self::ROOM };
        (0..end).filter(move |member| self.has(*member))
    }
}

impl<const BYTES: usize> Set for [u8; BYTES] {
    const EMPTY: Self = [0; BYTES];
    const FULL: Self = [u8::MAX; BYTES];
    const ROOM: usize = BYTES * 8;
    const NOTHING_TO_DO: &'static Record<Self> = &Record { flags: 0, given: Self::EMPTY, current: Self::EMPTY };

    #[inline]
    fn has(&self, member: usize) -> bool {
        self[member / 8] & (1 << (member % 8)) != 0
    }

    #[inline]
    fn put(&mut self, member: usize, is_in: bool) {
        let byte = &mut self[member / 8];
        let bit = 1 << (member % 8);
        *byte = if is_in { *byte | bit } else { *byte & !bit };
    }

    #[inline]
    fn combine(self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        core::array::from_fn(|byte| operation(self[byte], other[byte]))
    }

    #[inline]
    fn mismatch(&self, flags: u8, other: &Self) -> u16 {
        let Some(((last, rest), (other_last, other_rest))) = self.split_last().zip(other.split_last()) else {
            return flags.into();
        };
        (u16::from_le_bytes([*last, flags]) ^ u16::from(*other_last)) | u16::from(rest != other_rest)
    }
}

/// The set of a machine without components.
pub type NoProviders = [u8; 0];
