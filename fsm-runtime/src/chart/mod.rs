//! A machine's states, events and transitions as constant data, and diagrams of them.

pub(crate) mod rows;

pub use crate::diagram::{Dot, Mermaid};

/// A machine's structure. Every machine has one, as the constant `CHART`.
///
/// States and events are referred to by their position in [`states`](Self::states) and [`events`](Self::events).
/// With the feature `serde` a chart can be serialised, for other tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Chart {
    /// The name of the struct or enum.
    pub name: &'static str,
    /// Every state and region, in source order.
    pub states: &'static [State],
    /// The names of the events, in the order of `TABLE`'s columns.
    pub events: &'static [&'static str],
    /// Every transition, then every `goto` written in a body. `on A | B` stands once for each event.
    pub transitions: &'static [Transition],
    /// Whether the outermost body says `stack;`.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "core::ops::Not::not"))]
    pub has_stack: bool,
}

/// A state or a region.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct State {
    /// The name as written.
    pub name: &'static str,
    /// The state that it is written in, or `None` at the top.
    pub parent: Option<usize>,
    /// Whether it is a region, which is active whenever its parent is.
    pub is_region: bool,
    /// Whether it is the state that its parent, or the machine, starts in. False for regions.
    pub is_initial: bool,
    /// Whether there are states or regions inside it.
    pub has_children: bool,
    /// Whether it is marked `final`.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "core::ops::Not::not"))]
    pub is_final: bool,
    /// Whether its body says `stack;`, so that its children can be suspended.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "core::ops::Not::not"))]
    pub has_stack: bool,
    /// One past its last descendant.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) end: usize,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) needs_arguments: bool,
}

/// A transition, or a `goto` written in a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Transition {
    /// The state that it is written in, or `None` if it applies in every state.
    pub source: Option<usize>,
    /// What sets it off.
    pub trigger: Trigger,
    /// The state that it enters, or `None` if it pops or only runs an action.
    pub target: Option<usize>,
    /// The text of its guard, or of a `when`'s condition.
    pub guard: Option<&'static str>,
    /// The text of the constant that it gives, in a table.
    pub output: Option<&'static str>,
    /// Whether it says `reenter`.
    pub reenter: bool,
    /// How much of its target it restores.
    pub history: Option<History>,
    /// Whether it says `push` or `pop`.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub stack: Option<StackMove>,
    /// How long it keeps its event, if it is a `buffer`.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub buffer: Option<Buffering>,
}

/// How long a `buffer` keeps an event that nothing takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum Buffering {
    /// As long as an active state buffers it.
    Open,
    /// At most for the time that has this text.
    For(&'static str),
}

/// What a transition does with a stack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum StackMove {
    /// It suspends the active sibling of its target.
    Push,
    /// It resumes the nearest suspended state.
    Pop,
}

/// What sets a transition off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum Trigger {
    /// The event at this position in [`Chart::events`].
    Event(usize),
    /// Any event: `on _`.
    AnyEvent,
    /// Its guard becoming true: `when`.
    When,
    /// A timer, with the text of its delay: `after`.
    After(&'static str),
    /// A `goto` in the method, hook or named sequence of this name, in a `"sequence"`, or in an action (`"on Hit"`,
    /// `"when"`, `"after"`).
    Goto(&'static str),
    /// A repeating timer, with the text of its period: `every`.
    Every(&'static str),
    /// Its state having finished: `done`.
    Done,
}

/// How much a transition restores of the states that were active when its target was last left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum History {
    /// The target's own child: `history`.
    Shallow,
    /// Every level: `deep history`.
    Deep,
}
