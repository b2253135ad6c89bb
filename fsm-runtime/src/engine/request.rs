//! What code can ask for within a step.

use super::states::States;
use super::target::{Origin, PopFrom, Target};
use super::usage::Usage;

/// Something asked for within a step.
#[derive(Clone, Copy)]
pub enum Request<S: States, A, E, T> {
    /// A `goto` without arguments.
    Goto(Goto<S>),
    /// A `goto` with arguments. An `Option` of them in one variant would double the size of a typical request.
    GotoWith(<S::Arguments as Usage>::Of<Goto<S>>, A),
    /// A `pop`.
    Pop(<S::Stacks as Usage>::Of<Pop<S>>),
    /// A `send`.
    Event(E),
    /// A `tick`.
    Tick(T),
    /// A move whose owner has been left. It keeps its place while a queued `tick` counts on the positions.
    Dropped,
}

/// A `goto` or a `push` that waits.
#[derive(Clone, Copy)]
pub struct Goto<S: States> {
    pub(crate) target: S,
    /// The state that it belongs to. It is dropped if that is left first.
    pub(crate) owner: Option<S>,
    pub(crate) origin: Origin,
    pub(crate) push: Option<<S::Stacks as Usage>::Of<()>>,
}

/// A `pop` that waits.
#[derive(Clone, Copy)]
pub struct Pop<S> {
    pub(crate) from: PopFrom<S>,
    pub(crate) owner: Option<S>,
    pub(crate) origin: Origin,
}

impl<S: States, A, E, T> Request<S, A, E, T> {
    #[inline]
    pub(crate) fn goto(Target { state, arguments, origin }: Target<S, A>, owner: Option<S>, is_push: bool) -> Self {
        let goto = Goto { target: state, owner, origin, push: if is_push { Some(S::Stacks::wrap(())) } else { None } };
        match arguments {
            Some(arguments) => Self::GotoWith(S::Arguments::wrap(goto), arguments),
            None => Self::Goto(goto),
        }
    }

    #[inline]
    pub(crate) fn as_goto(&self) -> Option<Goto<S>> {
        match *self {
            Self::Goto(goto) => Some(goto),
            Self::GotoWith(goto, _) => Some(S::Arguments::unwrap(goto)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn into_event(self) -> Option<E> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }

    /// Whether it is a `goto`, a `push` or a `pop`.
    #[inline]
    pub(crate) fn is_move(&self) -> bool {
        matches!(self, Self::Goto(_) | Self::GotoWith(..) | Self::Pop(_))
    }

    /// Whether it is a `push` or a `pop`.
    pub(crate) fn is_stack_move(&self) -> bool {
        matches!(self, Self::Pop(_)) || self.as_goto().is_some_and(|goto| goto.push.is_some())
    }

    /// The state that a move belongs to.
    #[inline]
    pub(crate) fn owner(&self) -> Option<S> {
        match *self {
            Self::Pop(pop) => S::Stacks::unwrap::<Pop<S>>(pop).owner,
            _ => self.as_goto()?.owner,
        }
    }

    /// Lets a move outlast the state that it belongs to.
    pub(crate) fn disown(&mut self) {
        match self {
            Self::Goto(goto) => goto.owner = None,
            Self::GotoWith(goto, _) => *goto = S::Arguments::wrap(Goto { owner: None, ..S::Arguments::unwrap(*goto) }),
            Self::Pop(pop) => *pop = S::Stacks::wrap(Pop { owner: None, ..S::Stacks::unwrap(*pop) }),
            Self::Event(_) | Self::Tick(_) | Self::Dropped => {}
        }
    }
}
