//! The part of a machine that concerns its entity.

use core::hash::{Hash, Hasher};

/// What a machine knows of its last `sync`. A half that it does not need is `()`.
///
/// It describes an entity and not the machine, so all are equal and hash alike.
#[derive(Clone, Copy)]
pub struct Synced<R, T> {
    /// The components that it has given.
    pub record: R,
    /// The states that it has left since.
    pub trail: T,
}

/// A half of [`Synced`].
pub trait Half: Copy + Send + Sync + 'static {
    /// In a machine that has just been built.
    const NEW: Self;
    /// In one that has been loaded.
    const LOADED: Self;
}

impl Half for () {
    const NEW: Self = ();
    const LOADED: Self = ();
}

impl<R: Half, T: Half> Synced<R, T> {
    /// That of a machine that has just been built.
    pub const NEW: Self = Self { record: R::NEW, trail: T::NEW };

    /// That of a loaded machine.
    #[must_use]
    pub const fn unknown() -> Self {
        Self { record: R::LOADED, trail: T::LOADED }
    }
}

/// Reflection fills in the default where it rebuilds a machine, which is a load.
impl<R: Half, T: Half> Default for Synced<R, T> {
    fn default() -> Self {
        Self::unknown()
    }
}

impl<R, T> PartialEq for Synced<R, T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<R, T> Eq for Synced<R, T> {}

impl<R, T> Hash for Synced<R, T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
