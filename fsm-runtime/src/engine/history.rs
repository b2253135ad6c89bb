//! What a machine remembers for `history`.

use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut};

use super::states::States;

/// The last active child of each remembered state, once that has been left.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where S: Clone))]
pub struct LastChildren<S, const N: usize>(#[cfg_attr(feature = "bevy", reflect(clone))] pub [Option<S>; N]);

impl<S, const N: usize> Default for LastChildren<S, N> {
    #[inline]
    fn default() -> Self {
        Self([const { None }; N])
    }
}

impl<S, const N: usize> Deref for LastChildren<S, N> {
    type Target = [Option<S>];

    #[inline(always)]
    fn deref(&self) -> &[Option<S>] {
        &self.0
    }
}

impl<S, const N: usize> DerefMut for LastChildren<S, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Option<S>] {
        &mut self.0
    }
}

/// A derived comparison branches twice for each state, which would be half of the time that a rollback spends on `==`.
impl<S: States, const N: usize> PartialEq for LastChildren<S, N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let mut is_equal = true;
        let mut record = 0;
        while record < N {
            is_equal &= number(self.0[record]) == number(other.0[record]);
            record += 1;
        }
        is_equal
    }
}

/// The number that the `Option` is stored as.
#[inline(always)]
fn number<S: States>(child: Option<S>) -> usize {
    if let Some(child) = child { child.position() } else { const { S::VALUES.len() } }
}

impl<S: States, const N: usize> Eq for LastChildren<S, N> {}

impl<S: Hash, const N: usize> Hash for LastChildren<S, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}
