//! Where a transition goes.

use core::hash::{Hash, Hasher};

use super::states::{States, contains};
use crate::chart::History;

/// The arguments of a waiting `start_in`, where no state has any. `Infallible` is not `Reflect`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub enum NoArguments {}

/// The code that asked for a `goto`. It is empty unless a feature wants reports, and never part of a comparison.
#[derive(Debug, Clone, Copy, Default)]
#[repr(Rust, packed(4))] // Its alignment would add padding to each machine.
pub struct Origin {
    /// The method's name. The second reference halves its size, in each machine and in each place of a queue.
    #[cfg(feature = "__reports")]
    pub method: Option<&'static &'static str>,
}

impl Origin {
    pub(crate) const UNKNOWN: Self = Self {
        #[cfg(feature = "__reports")]
        method: None,
    };
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Origin {}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// A state to enter, with its arguments if any were given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub struct Target<S, A> {
    /// The state.
    pub state: S,
    /// Its arguments. `None` leaves all of them to their defaults.
    pub arguments: Option<A>,
    #[cfg_attr(feature = "bevy", reflect(ignore, clone))]
    pub(crate) origin: Origin,
}

impl<S, A> Target<S, A> {
    /// A target with or without arguments.
    #[inline]
    pub const fn new(state: S, arguments: Option<A>) -> Self {
        Self { state, arguments, origin: Origin::UNKNOWN }
    }

    /// A target without arguments.
    #[inline]
    pub const fn named(state: S) -> Self {
        Self { state, arguments: None, origin: Origin::UNKNOWN }
    }

    /// A target with arguments.
    #[inline]
    pub const fn with(state: S, arguments: A) -> Self {
        Self { state, arguments: Some(arguments), origin: Origin::UNKNOWN }
    }

    /// Notes the method that asks for this target.
    #[cfg(feature = "__reports")]
    #[must_use]
    pub fn by(self, method: &'static &'static str) -> Self {
        Self { origin: Origin { method: Some(method) }, ..self }
    }
}

/// What becomes of a slot's old content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stacking {
    /// It is left, and so are all suspended states but this many at the bottom.
    Keep(u16),
    /// It is suspended.
    Push,
    /// It is left, and the one beneath is resumed.
    Pop,
}

impl Stacking {
    /// All that can happen in a slot without a stack.
    pub(crate) const NONE: Self = Self::Keep(0);
}

/// Where a `pop` starts to look for a stack.
#[derive(Debug, Clone, Copy)]
pub enum PopFrom<S> {
    /// The body of this state, or the machine's own.
    Body(Option<S>),
    /// The first innermost active state.
    Leaf,
}

/// Tells each slot that a transition fills which state to build.
pub struct Route<S, A> {
    /// The state that the transition names.
    pub target: S,
    pub(crate) arguments: Option<A>,
    pub(crate) history: Option<History>,
    /// What becomes of the old content of the outermost of those slots.
    pub stacking: Stacking,
}

impl<S: States, A> Route<S, A> {
    /// The way to `target`, restoring nothing.
    #[inline]
    pub fn to(target: Target<S, A>) -> Self {
        Self { target: target.state, arguments: target.arguments, history: None, stacking: Stacking::NONE }
    }

    /// Takes the arguments, if they are meant for `state`.
    #[inline]
    pub fn arguments_of(&mut self, state: S) -> Option<A> {
        if self.target == state { self.arguments.take() } else { None }
    }

    /// The child to restore in `parent` if there is one, and otherwise the target.
    #[inline]
    pub fn recall(&self, parent: S, last_child: Option<S>) -> S {
        match (self.history, last_child) {
            (Some(History::Shallow), Some(child)) if self.target == parent => child,
            (Some(History::Deep), Some(child)) if contains(self.target, parent) => child,
            _ => self.target,
        }
    }
}
