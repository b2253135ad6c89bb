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
pub struct Journal<S> {
    notes: Vec<Change<S>>,
    #[cfg(feature = "bevy")]
    cursors: Cursors,
}

/// How many notes each of the two readers has had: the user, and Bevy's observers.
#[cfg(feature = "bevy")]
#[derive(Default)]
struct Cursors {
    read: usize,
    /// `None` until a sync has looked at the journal. There may never be one.
    announced: Option<usize>,
}

impl<S: Copy> Journal<S> {
    /// Adds a note.
    pub fn note(&mut self, change: Change<S>) {
        self.notes.push(change);
    }

    /// Takes out all notes, and keeps their room for the next.
    #[cfg(not(feature = "bevy"))]
    pub fn drain(&mut self) -> impl Iterator<Item = Change<S>> {
        self.notes.drain(..)
    }

    /// Gives the notes that have not been read, and keeps them for the observers.
    ///
    /// Before the first sync it keeps only these, so that a journal which is read and never synced stays short.
    #[cfg(feature = "bevy")]
    pub fn drain(&mut self) -> impl Iterator<Item = Change<S>> {
        if self.cursors.announced.is_none() && self.cursors.read < self.notes.len() {
            self.notes.drain(..core::mem::take(&mut self.cursors.read));
        }
        let first = core::mem::replace(&mut self.cursors.read, self.notes.len());
        self.notes[first..].iter().copied()
    }

    /// Gives the notes that the observers have not had. The user can still read them.
    #[cfg(feature = "bevy")]
    pub(crate) fn announce(&mut self) -> &[Change<S>] {
        let first = self.cursors.announced.replace(self.notes.len());
        &self.notes[first.unwrap_or(0)..]
    }

    /// Drops the notes that the observers have had, whether or not they have been read.
    #[cfg(feature = "bevy")]
    pub(crate) fn forget_announced(&mut self) {
        if let Some(announced) = self.cursors.announced.as_mut().map(core::mem::take) {
            self.notes.drain(..announced);
            self.cursors.read = self.cursors.read.saturating_sub(announced);
        }
    }
}

impl<S> Default for Journal<S> {
    fn default() -> Self {
        Self {
            notes: Vec::new(),
            #[cfg(feature = "bevy")]
            cursors: Cursors::default(),
        }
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
