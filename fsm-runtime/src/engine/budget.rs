//! Stops a step that would never end, and names the states that it goes through.

use core::fmt;

use super::faults;
use super::states::States;

const LIMIT: u32 = 1000;
/// How many requests of a backlog, such as a long list of collisions, are taken before they count.
const BACKLOG: u32 = 1_000_000;
const NAMED: usize = 16;

/// Counts the transitions of a step since time last passed.
#[derive(Clone, Copy)]
pub(crate) struct Budget<S> {
    spent: u32,
    backlog: u32,
    /// States seen in the later half of the count, by when a loop has left its lead-in behind.
    looping: [Option<S>; NAMED],
}

impl<S: States> Budget<S> {
    pub(crate) const FULL: Self = Self { spent: 0, backlog: 0, looping: [None; NAMED] };

    /// Counts a transition that concerns `state`.
    #[inline]
    pub(crate) fn spend(&mut self, state: S) {
        self.spent += 1;
        if self.spent > LIMIT / 2 {
            self.watch(state);
        }
    }

    /// Counts a transition while other requests wait, which is more likely a long list of work than a loop.
    #[inline]
    pub(crate) fn spend_on_backlog(&mut self, state: S) {
        if self.backlog < BACKLOG { self.backlog += 1 } else { self.spend(state) }
    }

    #[cold]
    fn watch(&mut self, state: S) {
        if let Some(place) = self.looping.iter_mut().find(|seen| seen.is_none_or(|seen| seen == state)) {
            *place = Some(state);
        }
        if self.spent >= LIMIT {
            faults::endless(S::MACHINE, LIMIT, self);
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
