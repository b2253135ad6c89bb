//! What a machine and each of its states save.

use core::iter::successors;

use super::held::Component;
use super::time::SavedTime;
use super::timers::Label;
use crate::engine::states::States;

pub mod part {
    //! The names of the parts.

    /// A state's arguments and fields.
    pub const FIELDS: &str = "fields";
    /// The clock.
    pub const STATE_TIME: &str = "state_time";
    /// The `after`s.
    pub const TIMERS: &str = "timers";
    /// The `every`s.
    pub const EVERY: &str = "every";
    /// The wait that its sequence is at, with the locals.
    pub const SEQUENCE: &str = "sequence";
    /// The suspended children, from the bottom.
    pub const SUSPENDED: &str = "suspended";
    /// The active child, or the regions.
    pub const ACTIVE: &str = "active";
    /// The last active child of each state that has been left.
    pub const HISTORY: &str = "history";
    /// The kept fields of the states that are not active.
    pub const KEPT: &str = "kept";
    /// The values that `keep component`s hold.
    pub const HELD: &str = "held";
    /// Whether `init` and the first `on_enter` have run.
    pub const STARTED: &str = "started";
    /// The builder's target, while it waits for the context.
    pub const START_IN: &str = "start_in";
    /// In text, that target again if it has no arguments, since TOML drops an entry whose value is `None`.
    pub const START_AT: &str = "start_at";

    pub(in crate::serde) const OF_A_STATE: &[&str] = &[FIELDS, STATE_TIME, TIMERS, EVERY, SEQUENCE, SUSPENDED, ACTIVE];
    pub(in crate::serde) const OF_A_MACHINE: &[&str] =
        &[STATE_TIME, TIMERS, EVERY, SEQUENCE, SUSPENDED, ACTIVE, HISTORY, KEPT, HELD, STARTED, START_IN, START_AT];
}

/// What a state or a machine saves.
pub struct Shape {
    /// The parts that it has, in the order that they are written.
    pub parts: &'static [&'static str],
    /// Its `after`s.
    pub timers: &'static [Label],
    /// Its `every`s.
    pub everys: &'static [Label],
}

/// The state enum of a machine that can be saved or loaded.
pub trait Saved: States {
    /// The type of the machine's clocks.
    type Time: SavedTime;
    /// The machine's shape, and then each state's.
    const SHAPES: &'static [Shape];
    /// The states whose last active child is remembered, in the order of the machine's records.
    const REMEMBERED: &'static [Self];
    /// The states that are never saved, nor is anything inside them.
    const UNSAVED: &'static [Self];
    /// The states that are never loaded, nor is anything inside them.
    const UNLOADED: &'static [Self];
    /// Whether any shape has an `every`. If not, the code for those need not be compiled.
    const HAS_EVERY: bool = false;
    /// The `keep component`s.
    const COMPONENTS: &'static [Component];
}

/// A state, or with `None` the machine itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Owner<S>(pub Option<S>);

impl<S: Saved> Owner<S> {
    pub const MACHINE: Self = Self(None);

    pub fn name(self) -> &'static str {
        self.0.map_or(S::MACHINE, |state| state.node().name)
    }

    /// Its place in [`Saved::SHAPES`], which is also the position of its first child.
    fn number(self) -> usize {
        self.0.map_or(0, |state| state.position() + 1)
    }

    pub fn shape(self) -> &'static Shape {
        &S::SHAPES[self.number()]
    }

    pub fn has(self, part: &str) -> bool {
        self.shape().parts.contains(&part)
    }

    /// Its parts in a text format, or in a binary one.
    pub fn parts(self, is_text: bool) -> &'static [&'static str] {
        let parts = self.shape().parts;
        parts.strip_suffix(&[part::START_AT]).filter(|_| !is_text).unwrap_or(parts)
    }

    /// The parts that a save may have for it, whichever it has now.
    pub fn possible_parts(self) -> &'static [&'static str] {
        if self.0.is_some() { part::OF_A_STATE } else { part::OF_A_MACHINE }
    }

    /// The same for all states, since some formats check it and a state may be renamed.
    pub fn struct_name(self) -> &'static str {
        if self.0.is_some() { "State" } else { "Machine" }
    }

    /// The states or regions directly inside it.
    pub fn children(self) -> impl Iterator<Item = S> + Clone {
        let child_at = move |position: usize| S::VALUES.get(position).copied().filter(|state| state.parent() == self.0);
        successors(child_at(self.number()), move |child| child_at(child.node().end))
    }

    pub fn regions(self) -> impl Iterator<Item = S> + Clone {
        self.children().take_while(|child| child.node().is_region)
    }

    /// Whether it has children of which one is active at a time.
    pub fn needs_a_child(self) -> bool {
        self.children().next().is_some_and(|first| !first.node().is_region)
    }
}
