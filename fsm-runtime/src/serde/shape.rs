//! What a machine and each of its states save.

use core::iter::successors;

use serde::Deserialize;
use serde::de::value::{self, StrDeserializer};

use super::held::Component;
use super::kept::KeptField;
use super::sequences::SavedSequence;
use super::time::SavedTime;
use super::timers::SavedTimer;
use crate::engine::states::{States, contains};

/// Declares the parts, each with its name in a save.
macro_rules! parts {
    ($($(#[$doc:meta])* $part:ident $name:literal,)*) => {
        /// A member of a saved state or machine. They are written in this order, which binary saves depend on.
        #[derive(Clone, Copy, PartialEq, PartialOrd)]
        pub enum SavedPart {
            $($(#[$doc])* $part,)*
        }

        impl SavedPart {
            const ALL: &[Self] = &[$(Self::$part),*];
            pub(super) const NAMES: &[&str] = &[$($name),*];
            /// The members of a machine in binary: blanks for older readers, the format, the layout and the parts.
            pub(super) const OF_A_MACHINE: &[&str] = &["_0", "_1", "_2", "_3", "_4", "_5", "format", "layout", $($name),*];
        }
    };
}

parts! {
    /// A state's arguments and fields.
    Fields "fields",
    /// The clock.
    StateTime "state_time",
    /// The `after`s.
    Timers "timers",
    /// The `every`s.
    Every "every",
    /// The wait that its sequence is at, with the locals.
    Sequence "sequence",
    /// The suspended children, from the bottom.
    Suspended "suspended",
    /// The active child, or the regions. The parts after this one are the machine's alone.
    Active "active",
    /// The last active child of each state that has been left.
    History "history",
    /// The kept fields of the states that are not active.
    Kept "kept",
    /// The values that components hold.
    Held "held",
    /// The events that a `buffer` has kept.
    Buffered "buffered",
    /// Whether `init` and the first `on_enter` have run.
    Started "started",
    /// The builder's target, while it waits for the context.
    StartIn "start_in",
    /// In text, that target again if it has no arguments, since TOML drops an entry whose value is `None`.
    StartAt "start_at",
}

impl SavedPart {
    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|part| part.name() == name)
    }
}

/// A state or the machine: the name under which it is saved, and its parts in any order.
pub struct Shape(pub &'static str, pub &'static [SavedPart]);

/// Some parts, in the order of a save.
#[derive(Clone)]
pub(super) struct PartSet(u16);

impl PartSet {
    fn of(parts: &[SavedPart]) -> Self {
        Self(parts.iter().map(|part| 1 << *part as u8).sum())
    }

    /// Leaves `part` out, unless it `is_kept`.
    pub fn keep_if(self, part: SavedPart, is_kept: bool) -> Self {
        if is_kept { self } else { Self(self.0 & !(1 << part as u8)) }
    }

    /// Those up to `last`.
    pub fn up_to(self, last: SavedPart) -> Self {
        Self(self.0 & ((2 << last as u8) - 1))
    }

    pub fn len(&self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Iterator for PartSet {
    type Item = SavedPart;

    fn next(&mut self) -> Option<SavedPart> {
        let part = *SavedPart::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(part)
    }
}

/// The state enum of a machine that can be saved or loaded.
pub trait Saved: States {
    /// The type of the machine's clocks.
    type Time: SavedTime;
    /// A hash of all that a format without names depends on, apart from timers and waits, which carry their own.
    const LAYOUT: u32;
    /// The machine's shape, and then each state's.
    const SHAPES: &'static [Shape];
    /// The states whose last active child is remembered, in the order of the machine's records.
    const REMEMBERED: &'static [Self] = &[];
    /// The states that are never saved, nor is anything inside them.
    const UNSAVED: &'static [Self] = &[];
    /// The states that are never loaded, nor is anything inside them.
    const UNLOADED: &'static [Self] = &[];
    /// The initial states and the regions that have an `on_enter`.
    const WITH_ON_ENTER: &'static [Self] = &[];
    /// The timers, by their owners. An owner's `after`s come before its `every`s.
    const TIMERS: &'static [SavedTimer] = &[];
    /// The `keep field`s.
    const KEPT: &'static [KeptField] = &[];
    /// The components that can hold a value.
    const COMPONENTS: &'static [Component] = &[];
    /// The sequences, in source order.
    const SEQUENCES: &'static [SavedSequence] = &[];
}

/// Whether the machine itself has `part`. In a `const` block, it keeps the code for other parts from being compiled.
pub(super) const fn machine_has<S: Saved>(part: SavedPart) -> bool {
    let mut parts = S::SHAPES[0].1;
    while let [first, rest @ ..] = parts {
        if *first as u8 == part as u8 {
            return true;
        }
        parts = rest;
    }
    false
}

/// The state that serde knows by `name`.
pub(super) fn state_named<'de, S: Deserialize<'de>>(name: &str) -> Option<S> {
    S::deserialize(StrDeserializer::<value::Error>::new(name)).ok()
}

/// A state, or with `None` the machine itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Owner<S>(pub Option<S>);

impl<S: Saved> Owner<S> {
    pub const MACHINE: Self = Self(None);

    /// The machine is 0, and its states count from 1.
    pub fn numbered(number: usize) -> Self {
        Self(number.checked_sub(1).map(|position| S::VALUES[position]))
    }

    /// Its place in [`Saved::SHAPES`], which is also the position of its first child.
    pub fn number(self) -> usize {
        self.0.map_or(0, |state| state.position() + 1)
    }

    pub fn name(self) -> &'static str {
        self.0.map_or(S::MACHINE, |state| state.node().name)
    }

    pub fn saved_name(self) -> &'static str {
        S::SHAPES[self.number()].0
    }

    pub fn has(self, part: SavedPart) -> bool {
        S::SHAPES[self.number()].1.contains(&part)
    }

    /// Its parts in a text format, or in a binary one.
    pub fn parts(self, is_text: bool) -> PartSet {
        PartSet::of(S::SHAPES[self.number()].1).keep_if(SavedPart::StartAt, is_text)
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

    /// Whether it has children of which one is active at a time.
    pub fn needs_a_child(self) -> bool {
        self.children().next().is_some_and(|first| !first.node().is_region)
    }

    /// The position in [`Saved::SEQUENCES`] of the sequence that starts with it.
    pub fn sequence(self) -> Option<usize> {
        SavedSequence::of_owner(S::SEQUENCES, self.number())
    }

    pub fn is_saved(self) -> bool {
        (const { S::UNSAVED.is_empty() }) || !self.is_within(S::UNSAVED)
    }

    pub fn is_loaded(self) -> bool {
        (const { S::UNLOADED.is_empty() }) || !self.is_within(S::UNLOADED)
    }

    fn is_within(self, states: &[S]) -> bool {
        let Some(state) = self.0 else { return false };
        states.iter().any(|outer| contains(*outer, state))
    }
}
