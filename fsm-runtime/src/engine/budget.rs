//! Stops a step that would never end, and names the states that it goes through.

use core::fmt;

use super::faults;
use super::states::States;

/// The most transitions and stretches with no time passing, and the most requests that can wait.
pub(crate) const LIMIT: u32 = 1_000_000;
/// The most ticks within each other. They fit a stack of one megabyte, also without optimisation.
const DEEPEST: u32 = 1000;
const NAMED: usize = 16;

/// Counts the transitions of a step since time last passed.
#[derive(Clone, Copy)]
pub(crate) struct Budget<S> {
    spent: u32,
    /// How many queued ticks are running.
    depth: u32,
    /// States seen in the later half of a count, by when a loop has left its lead-in behind.
    looping: [Option<S>; NAMED],
}

impl<S: States> Budget<S> {
    pub(crate) const FULL: Self = Self { spent: 0, depth: 0, looping: [None; NAMED] };

    /// Counts a transition or a stretch that concerns `state`.
    #[inline]
    pub(crate) fn spend(&mut self, state: S) {
        self.spent += 1;
        if self.spent > LIMIT / 2 {
            self.watch(state);
        }
    }

    /// The budget of a tick that was queued in `state`.
    pub(crate) fn nested(&self, state: S) -> Self {
        let mut inner = Self { depth: self.depth + 1, ..*self };
        if inner.depth > DEEPEST / 2 {
            inner.watch(state);
        }
        inner
    }

    #[cold]
    fn watch(&mut self, state: S) {
        if let Some(place) = self.looping.iter_mut().find(|seen| seen.is_none_or(|seen| seen == state)) {
            *place = Some(state);
        }
        if self.spent > LIMIT {
            faults::endless(S::MACHINE, LIMIT, "transitions with no time passing", self);
        }
        if self.depth > DEEPEST {
            faults::endless(S::MACHINE, DEEPEST, "ticks within each other", self);
        }
    }
}

impl<S: States> fmt::Display for Budget<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, state) in self.looping.iter().flatten().enumerate() {
            write!(f, "{}`{}`", if position == 0 { "" } else { ", " }, state.node().name)?;
        }
        if self.looping[NAMED - 1].is_some() { f.write_str(" and perhaps more") } else { Ok(()) }
    }
}
