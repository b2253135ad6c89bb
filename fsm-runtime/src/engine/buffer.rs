//! The events that a `buffer` has kept, as the machine stores them.

use core::hash::{Hash, Hasher};

#[cfg(feature = "alloc")]
use super::growing::Growing;
use super::list::{Fixed, List};
use super::time::{Exact, Time};

/// An event that came too early. `T` is an [exact](Time::Exact) time.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub struct Buffered<E, T> {
    /// The event.
    pub event: E,
    /// How much longer it may be kept, if its `buffer` says `for`.
    pub time_left: Option<T>,
    /// Whether no state wanted it at the last offer. It goes unless more happens in that settling.
    #[cfg_attr(feature = "bevy", reflect(ignore, clone))]
    is_unwanted: bool,
}

/// A [list](List) of such events, oldest first.
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub struct Buffer<L>(L);

/// Room for `N` events, in a machine whose clock has the type `T`.
pub type FixedBuffer<E, T, const N: usize> = Buffer<Fixed<Buffered<E, Exact<T>>, N>>;

/// Room for `N` events in place, and for any more on the heap.
#[cfg(feature = "alloc")]
pub type GrowingBuffer<E, T, const N: usize> =
    Buffer<Growing<Buffered<E, Exact<T>>, alloc::collections::VecDeque<Buffered<E, Exact<T>>>, N>>;

/// The events of a buffer, whatever its room.
pub trait Events<E, T> {
    /// How many there are.
    fn count(&self) -> usize;

    /// The one at `position`, oldest first.
    fn get(&self, position: usize) -> Option<&Buffered<E, T>>;

    /// Keeps one more.
    ///
    /// # Errors
    /// Gives the number that fit, if there is no room.
    fn keep(&mut self, event: E, time_left: Option<T>) -> Result<(), usize>;

    /// Takes out the one at `position`.
    fn take(&mut self, position: usize) -> Option<E>;

    /// Notes whether any state wanted the one at `position`.
    fn mark(&mut self, position: usize, is_unwanted: bool);

    /// Drops those that no state wanted.
    fn drop_unwanted(&mut self);

    /// Lets `span` pass, and drops those that have been kept for too long by then.
    fn age(&mut self, span: T);
}

impl<E, T: Time, L: List<Item = Buffered<E, T>>> Buffer<L> {
    /// Lets `change` have each event.
    pub fn change_each(&mut self, mut change: impl FnMut(&mut E)) {
        for position in 0..self.0.len() {
            self.0.get_mut(position).into_iter().for_each(|buffered| change(&mut buffered.event));
        }
    }

    /// Passes each event once through the list, so that this takes time in line with their number.
    fn retain(&mut self, mut keeps: impl FnMut(&mut Buffered<E, T>) -> bool) {
        for _ in 0..self.0.len() {
            if let Some(mut buffered) = self.0.remove(0)
                && keeps(&mut buffered)
            {
                _ = self.0.push(buffered);
            }
        }
    }

    fn keys<'a>(&'a self) -> impl Iterator<Item = (&'a E, Option<Bits<T>>)>
    where
        E: 'a,
    {
        self.0.iter().map(|buffered| (&buffered.event, buffered.time_left.map(Bits)))
    }
}

impl<E, T: Time, L: List<Item = Buffered<E, T>>> Events<E, T> for Buffer<L> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn get(&self, position: usize) -> Option<&Buffered<E, T>> {
        self.0.get(position)
    }

    fn keep(&mut self, event: E, time_left: Option<T>) -> Result<(), usize> {
        self.0.push(Buffered { event, time_left, is_unwanted: false }).map_err(|_| self.0.len())
    }

    fn take(&mut self, position: usize) -> Option<E> {
        self.0.remove(position).map(|buffered| buffered.event)
    }

    fn mark(&mut self, position: usize, is_unwanted: bool) {
        if let Some(buffered) = self.0.get_mut(position) {
            buffered.is_unwanted = is_unwanted;
        }
    }

    fn drop_unwanted(&mut self) {
        self.retain(|buffered| !buffered.is_unwanted);
    }

    fn age(&mut self, span: T) {
        self.retain(|buffered| {
            let Some(left) = buffered.time_left else { return true };
            buffered.time_left = Some(left.minus(span));
            span <= left.plus(left.slack(span))
        });
    }
}

/// A time that compares by its bits, as clocks do.
struct Bits<T>(T);

impl<T: Time> PartialEq for Bits<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_identical(other.0)
    }
}

impl<T: Time> Hash for Bits<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash_bits(hasher);
    }
}

impl<L: List> Default for Buffer<L> {
    #[inline]
    fn default() -> Self {
        Self(L::EMPTY)
    }
}

/// A clone has its events in place if they fit, so that a rollback need not allocate.
#[allow(clippy::non_canonical_clone_impl, reason = "a list that grows is not `Copy`")]
impl<L: List<Item: Clone>> Clone for Buffer<L> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        self.0.iter().for_each(|buffered| _ = clone.0.push(buffered.clone()));
        clone
    }
}

impl<L: List<Item: Clone> + Copy> Copy for Buffer<L> {}

impl<E: PartialEq, T: Time, L: List<Item = Buffered<E, T>>> PartialEq for Buffer<L> {
    fn eq(&self, other: &Self) -> bool {
        self.keys().eq(other.keys())
    }
}

impl<E: Eq, T: Time, L: List<Item = Buffered<E, T>>> Eq for Buffer<L> {}

impl<E: Hash, T: Time, L: List<Item = Buffered<E, T>>> Hash for Buffer<L> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.len().hash(hasher);
        self.keys().for_each(|key| key.hash(hasher));
    }
}
