//! The states that a machine has left since its last sync, which a look at its active states cannot tell.

use super::components::set::Set;
use super::synced::Half;

/// How a machine came to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provenance {
    /// It has been synced before, or is a copy of one that has.
    Synced,
    New,
    /// It is a load, or a copy of a machine that has been played without an entity.
    Restored,
}

/// A bit for each state, and in the last two bits the machine's `Provenance`.
#[derive(Copy)]
pub struct Trail<S: Set>(S);

const NEW: u8 = 0x80;
const RESTORED: u8 = 0x40;

impl<S: Set> Trail<S> {
    /// Notes that the state at `position` is being left.
    #[inline(always)]
    pub fn leave(&mut self, position: usize) {
        self.0.put(position, true);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0 == S::EMPTY
    }

    /// Gives the provenance and the states left, and forgets both.
    #[inline]
    pub(crate) fn take(&mut self) -> (Provenance, S) {
        let mut left = core::mem::replace(&mut self.0, S::EMPTY);
        let provenance = match (left.has(S::ROOM - 1), left.has(S::ROOM - 2)) {
            (true, _) => Provenance::New,
            (_, true) => Provenance::Restored,
            _ => Provenance::Synced,
        };
        left.put(S::ROOM - 1, false);
        left.put(S::ROOM - 2, false);
        (provenance, left)
    }

    pub(crate) fn of(provenance: Provenance) -> Self {
        let mut bits = S::EMPTY;
        bits.put(S::ROOM - 1, provenance == Provenance::New);
        bits.put(S::ROOM - 2, provenance == Provenance::Restored);
        Self(bits)
    }
}

/// The exits of the original are not a clone's. A clone of a new machine is new only while nothing has been left.
#[expect(clippy::non_canonical_clone_impl, reason = "a plain copy is only less exact")]
impl<S: Set> Clone for Trail<S> {
    #[inline]
    fn clone(&self) -> Self {
        match Self(self.0).take() {
            (Provenance::New, left) if left != S::EMPTY => Self::of(Provenance::Restored),
            (provenance, _) => Self::of(provenance),
        }
    }
}

impl<const BYTES: usize> Half for Trail<[u8; BYTES]> {
    const NEW: Self = ending_in(NEW);
    const LOADED: Self = ending_in(RESTORED);
}

const fn ending_in<const BYTES: usize>(last: u8) -> Trail<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    bytes[BYTES - 1] = last;
    Trail(bytes)
}
