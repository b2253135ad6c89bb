//! What a machine believes that it has put on its entity.
//!
//! An assignment loses this record or brings another, so hecs and Bevy keep one on the entity too. Where the two
//! differ, the machine has just arrived. On any other ECS this one is all there is.

use super::set::Set;
use crate::ecs::synced::Half;

/// The states may have changed since the entity was last seen to match.
pub(crate) const MOVED: u8 = 1;
/// The machine has been built, and not synced since.
pub(crate) const NEW: u8 = 2;
/// It is new, and took the place of another within a step. `given` is that one's.
pub(crate) const RESTARTED: u8 = 4;
/// `given` only says which components would have been saved or copied along with the machine.
pub(crate) const GUESSED: u8 = 8;
/// That guess has yet to be made, from the states that are still active.
pub(crate) const UNCLAIMED: u8 = 16;
/// An entity without a record of its own may have any of the machine's types, left there by another.
pub(crate) const STRIPS: u8 = 32;

/// One byte, and two bits for each provider. The order of the fields is for [`Set::mismatch`].
#[derive(Copy)]
#[repr(C)]
pub struct Record<S: Set> {
    /// The providers whose components were put on the entity.
    pub(crate) given: S,
    pub(crate) flags: u8,
    /// The providers whose state has not been entered anew since they were given, if they are declared in one.
    pub(crate) current: S,
}

impl<S: Set> Half for Record<S> {
    const NEW: Self = Self { flags: NEW, given: S::EMPTY, current: S::FULL };
    const LOADED: Self = Self { flags: GUESSED | UNCLAIMED | STRIPS, given: S::EMPTY, current: S::FULL };
}

/// A clone of a new machine is new only until that changes state. After that it is a snapshot.
#[expect(clippy::non_canonical_clone_impl, reason = "a plain copy is only less exact")]
impl<S: Set> Clone for Record<S> {
    #[inline]
    fn clone(&self) -> Self {
        if self.flags == NEW | MOVED { Self { flags: GUESSED | UNCLAIMED, ..Self::LOADED } } else { *self }
    }
}

impl<S: Set> Record<S> {
    /// Takes over from the record as it was `earlier` in the step, if the step has restarted the machine.
    #[inline]
    pub fn inherit(&mut self, earlier: Self) {
        let is_plainly_new = |record: &Self| record.flags & (NEW | RESTARTED) == NEW;
        if is_plainly_new(self) && !is_plainly_new(&earlier) {
            self.flags |= RESTARTED | earlier.flags & STRIPS;
            self.given = if earlier.flags & GUESSED == 0 { earlier.given } else { S::EMPTY };
        }
    }

    #[inline]
    pub(crate) fn note(&mut self, removed: S, added: S) {
        self.given = self.given.without(removed).or(added);
        self.current = self.current.or(added);
    }

    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        self.flags == 0
    }

    /// Whether the machine can tell by itself that it has not been synced as it is.
    #[inline]
    pub(crate) fn has_arrived(&self) -> bool {
        self.flags & !MOVED != 0
    }
}
