//! What a machine remembers of its last `sync`.

use core::hash::{Hash, Hasher};
use core::ops::Range;

/// A set of providers, with a bit for each. The providers of one type have consecutive numbers.
pub trait Set: Copy + Eq + Send + Sync + 'static {
    /// No provider.
    const EMPTY: Self;
    /// Whether the machine has any providers.
    const HAS_ROOM: bool;
    /// Stands in for the record that a machine without providers does not store.
    const NOTHING_TO_DO: &'static Synced<Self>;

    /// Whether `provider` is in the set.
    fn has(&self, provider: usize) -> bool;

    /// Adds or removes `provider`.
    fn put(&mut self, provider: usize, is_in: bool);

    /// Applies a bitwise operation.
    #[must_use]
    fn combine(self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self;

    /// The providers that are not also in `other`.
    #[inline]
    #[must_use]
    fn without(self, other: Self) -> Self {
        self.combine(other, |own, other| own & !other)
    }

    /// The first of `providers` that is in the set.
    #[inline]
    fn find(&self, providers: &Range<usize>) -> Option<usize> {
        providers.clone().find(|provider| self.has(*provider))
    }
}

impl<const BYTES: usize> Set for [u8; BYTES] {
    const EMPTY: Self = [0; BYTES];
    const HAS_ROOM: bool = BYTES > 0;
    const NOTHING_TO_DO: &'static Synced<Self> = &Synced { flags: 0, given: Self::EMPTY, current: Self::EMPTY };

    #[inline]
    fn has(&self, provider: usize) -> bool {
        self[provider / 8] & (1 << (provider % 8)) != 0
    }

    #[inline]
    fn put(&mut self, provider: usize, is_in: bool) {
        let (byte, bit) = (&mut self[provider / 8], 1 << (provider % 8));
        *byte = if is_in { *byte | bit } else { *byte & !bit };
    }

    #[inline]
    fn combine(self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        core::array::from_fn(|byte| operation(self[byte], other[byte]))
    }
}

/// The set of a machine without components.
pub type NoProviders = [u8; 0];

/// The states may have changed since the entity was last seen to match. A world's scan reads no more than this.
pub(crate) const MOVED: u8 = 1;
/// The record cannot be trusted, so the next `sync` is a `resync`.
pub(crate) const UNKNOWN: u8 = 2;

/// The record of the last `sync`: one byte, and two bits for each provider.
///
/// It describes an entity and not the machine, so all records are equal and hash alike. The default is that of a new
/// machine, which has added nothing. A loaded machine gets [`Synced::unknown`].
#[derive(Clone, Copy)]
pub struct Synced<S> {
    pub(crate) flags: u8,
    /// The providers whose components were put on the entity.
    pub(crate) given: S,
    /// Those of them whose state has not been left since, if they are declared in one.
    pub(crate) current: S,
}

impl<S: Set> Synced<S> {
    /// The record of a loaded machine, whose first `sync` is a `resync`.
    #[must_use]
    pub const fn unknown() -> Self {
        Self { flags: UNKNOWN, given: S::EMPTY, current: S::EMPTY }
    }

    /// Notes a change of state. `declared` are the providers declared in the states that it can leave.
    #[inline]
    pub fn leave(&mut self, declared: S) {
        self.flags |= MOVED;
        self.current = self.current.without(declared);
    }

    #[inline]
    pub(crate) fn note(&mut self, provider: usize, is_given: bool) {
        self.given.put(provider, is_given);
        self.current.put(provider, is_given);
    }

    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        self.flags == 0
    }

    #[inline]
    pub(crate) fn is_unknown(&self) -> bool {
        self.flags & UNKNOWN != 0
    }
}

impl<S: Set> Default for Synced<S> {
    #[inline]
    fn default() -> Self {
        Self { flags: MOVED, given: S::EMPTY, current: S::EMPTY }
    }
}

impl<S> PartialEq for Synced<S> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<S> Eq for Synced<S> {}

impl<S> Hash for Synced<S> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
