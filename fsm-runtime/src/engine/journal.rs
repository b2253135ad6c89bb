//! The notes that a machine with `journal;` takes.

use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};
use core::hash::{Hash, Hasher};

/// A note in a machine's journal.
///
/// ```
/// use fsm_runtime::{Change, stateful};
///
/// stateful! {
///     struct Fuse;
///     journal;
///     state Lit { after 1.0 => Spent; }
///     state Spent;
/// }
///
/// let mut fuse = Fuse::new();
/// fuse.tick(1.0);
/// let notes: Vec<_> = fuse.journal().skip(1).collect();
/// assert_eq!(notes, [Change::Exited(FuseState::Lit), Change::Entered(FuseState::Spent)]);
/// assert_eq!((notes[1].state(), notes[1].to_string()), (FuseState::Spent, "entered Spent".to_owned()));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Change<State> {
    /// The state has been entered.
    Entered(State),
    /// The state has been left.
    Exited(State),
    /// A `push` has suspended the state.
    Suspended(State),
    /// A `pop` has resumed the state.
    Resumed(State),
}

impl<State> Change<State> {
    /// The state that it concerns.
    pub fn state(self) -> State {
        match self {
            Self::Entered(state) | Self::Exited(state) | Self::Suspended(state) | Self::Resumed(state) => state,
        }
    }
}

impl<State: Display> Display for Change<State> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entered(state) => write!(f, "entered {state}"),
            Self::Exited(state) => write!(f, "exited {state}"),
            Self::Suspended(state) => write!(f, "suspended {state}"),
            Self::Resumed(state) => write!(f, "resumed {state}"),
        }
    }
}

/// The notes that have not been read. They concern the past, so clones, equality and hashes leave them out.
pub struct Journal<S>(Vec<Change<S>>);

impl<S> Journal<S> {
    /// Adds a note.
    pub fn note(&mut self, change: Change<S>) {
        self.0.push(change);
    }

    /// The notes, oldest first.
    #[inline]
    pub fn notes(&self) -> &[Change<S>] {
        &self.0
    }

    /// Takes out all notes, and keeps their room for the next.
    pub fn drain(&mut self) -> impl Iterator<Item = Change<S>> {
        self.0.drain(..)
    }
}

impl<S> Default for Journal<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<S> Clone for Journal<S> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<S> PartialEq for Journal<S> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<S> Eq for Journal<S> {}

impl<S> Hash for Journal<S> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
