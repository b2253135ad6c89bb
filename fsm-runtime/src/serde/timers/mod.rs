//! `after`s and `every`s. A save knows each by its label, or else by how it is written.

mod entries;
mod fingerprint;
mod matching;

use core::ops::Range;

pub(super) use entries::{ReadTimers, read_timers, save_afters, save_everys};
pub(super) use fingerprint::Fingerprint;
pub(super) use matching::{Pairing, Slot, match_timers, may_be};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Kind {
    After,
    Every,
}

/// A timer of the machine.
pub struct SavedTimer {
    /// The number of its state, or 0 for the machine.
    owner: usize,
    kind: Kind,
    /// `delay`, with `(new) ` and `'label: ` before it and ` if guard` and ` => Target` after it where it has them.
    text: &'static str,
    /// A hash of all else that it does, or zero if there is nothing.
    action: u32,
    /// Its earlier labels or texts.
    aliases: &'static [&'static str],
    /// The names that serde is given for its target.
    target_aliases: &'static [&'static str],
}

impl SavedTimer {
    /// An `after`.
    pub const fn after(owner: usize, text: &'static str, action: u32) -> Self {
        Self { owner, kind: Kind::After, text, action, aliases: &[], target_aliases: &[] }
    }

    /// An `every`.
    pub const fn every(owner: usize, text: &'static str, action: u32) -> Self {
        Self { kind: Kind::Every, ..Self::after(owner, text, action) }
    }

    /// Gives it aliases, and those of its target.
    #[must_use]
    pub const fn known_as(self, aliases: &'static [&'static str], target_aliases: &'static [&'static str]) -> Self {
        Self { aliases, target_aliases, ..self }
    }
}

/// Where an owner's timers of one kind are among all the machine's.
pub(super) fn positions(timers: &[SavedTimer], owner: usize, kind: Kind) -> Range<usize> {
    let start = timers.partition_point(|timer| (timer.owner, timer.kind) < (owner, kind));
    start..timers.partition_point(|timer| (timer.owner, timer.kind) <= (owner, kind))
}
