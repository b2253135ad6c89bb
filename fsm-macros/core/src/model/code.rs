//! The user's code, with each use of `self` and `super` picked out. Everything else stays as it was written.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

use super::{StackMove, StateId};
use crate::tokens::{calls_macro, words};

/// A position in `Model::code`.
pub type CodeId = usize;

pub struct Code {
    pub site: Site,
    pub written: TokenStream,
    pub terms: Vec<Term>,
    /// The fields and clocks that it uses.
    pub places: BTreeSet<Place>,
    /// Whether it uses `self` for more than fields, `goto` and `send`.
    pub uses_whole_self: bool,
    /// The changes of state that it names.
    pub gotos: Vec<Move>,
}

/// A `goto`, `push` or `pop` in the user's code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    /// `None` for a `pop`.
    pub target: Option<StateId>,
    pub stack: Option<StackMove>,
}

impl Move {
    pub const POP: Self = Self { target: None, stack: Some(StackMove::Pop) };

    pub fn goto(target: StateId) -> Self {
        Self { target: Some(target), stack: None }
    }

    pub fn word(self) -> &'static str {
        self.stack.map_or("goto", StackMove::word)
    }
}

impl Code {
    /// Whether it may queue a request: by itself, through a helper, or through a macro that makes up a `self`.
    pub fn may_request(&self) -> bool {
        let mut requests = self.uses_whole_self;
        Term::walk(&self.terms, &mut |term| {
            requests |= matches!(term, Term::Goto { .. } | Term::Pop { .. } | Term::Send { .. });
        });
        requests || calls_macro(self.written.clone())
    }
}

/// Where code is written, which decides what it may do.
#[derive(Clone)]
pub struct Site {
    pub state: StateId,
    /// The method's name, or the kind of item, for messages and diagrams.
    pub label: String,
    pub access: Access,
    pub requests: RequestMode,
    /// The `self` of the surrounding `fn`.
    pub receiver: Option<Span>,
    /// The variables that hold the context, or else the first part that is out of reach.
    pub context: Result<Vec<Ident>, Ident>,
    /// Whether it is a method that runs without the context, and so cannot use `goto` or `send`.
    pub must_list_context: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Shared,
    Exclusive,
    /// `self` by value, or in a box.
    Owned {
        is_mutable: bool,
    },
    /// `self` behind another pointer, such as `Rc` or `Pin`.
    Pointer,
    /// The initialiser of the field at this position. It has fields, but no `self`.
    Initialiser(usize),
}

impl Access {
    /// The access of a receiver that is not a reference.
    pub(super) fn by_value(receiver: &syn::Receiver) -> Self {
        match &receiver.kind {
            syn::ReceiverKind::Typed(_, ty) if words(ty).len() > 1 && !words(ty).contains("Box") => Self::Pointer,
            _ => Self::Owned { is_mutable: receiver.mutability.is_some() },
        }
    }
}

/// What `goto` and `send` do.
#[derive(Clone, PartialEq)]
pub enum RequestMode {
    /// The code only runs within a step. Its `goto`s belong to this state, if any.
    Queued(Option<StateId>),
    /// They call the public methods.
    Direct,
    /// `send` is queued and `goto` is an error.
    Leaving,
    /// Both are errors, for this reason.
    Refused(String),
}

impl RequestMode {
    pub fn is_queued(&self) -> bool {
        matches!(self, Self::Queued(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub state: StateId,
    pub member: Member,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Member {
    Field(usize),
    Clock,
}

/// A token of the user's code, or several that mean something to the macro.
#[derive(Clone)]
pub enum Term {
    /// A token, or a group with nothing to rewrite.
    Token(TokenTree),
    Group(Delimiter, Span, Vec<Term>),
    /// `self`, borrowed as a whole.
    SelfValue(Span),
    /// A format string that prints `self`.
    PrintsSelf(TokenTree),
    /// `self`, followed by a member of the struct that the macro does not track.
    SelfMember(Span),
    /// `self.name`.
    Field {
        this: Span,
        dot: TokenTree,
        name: Ident,
        place: Place,
    },
    /// `self`, followed by what may become the name of a state's field.
    Unfinished(Span),
    /// `self.goto(..)` or `self.push(..)`, to be queued.
    Goto {
        this: Span,
        owner: Option<StateId>,
        target: Vec<Term>,
        is_push: bool,
    },
    /// `self.pop()`, to be queued.
    Pop {
        this: Span,
        owner: Option<StateId>,
    },
    /// `self.send(..)`, to be queued.
    Send {
        this: Span,
        event: Vec<Term>,
    },
    /// The name of `tick` or `try_goto`, called within a step and without the context.
    WithoutContext(Ident),
    /// The parts of the context, to complete a call.
    Context(Vec<Ident>),
    /// A bare name as the target of `goto`.
    Target {
        state: StateId,
        name: Ident,
        arguments: Vec<Vec<Term>>,
    },
    /// A bare name as a state.
    State(Ident),
    /// A bare name as an event.
    Event(Ident),
    /// `super.name`, which calls the definition in this state.
    Super {
        this: Span,
        name: Ident,
        state: StateId,
    },
}

impl Term {
    /// The lists of terms directly inside this one.
    pub fn children(&self) -> &[Vec<Term>] {
        match self {
            Term::Group(_, _, inner) | Term::Goto { target: inner, .. } | Term::Send { event: inner, .. } => {
                std::slice::from_ref(inner)
            }
            Term::Target { arguments, .. } => arguments,
            _ => &[],
        }
    }

    /// The user's code within it. The arguments of a `goto`'s bare target count as those of the `goto`.
    pub fn operands(&self) -> &[Vec<Term>] {
        match self {
            Term::Goto { target, .. } if let [bare @ Term::Target { .. }] = &target[..] => bare.children(),
            _ => self.children(),
        }
    }

    pub fn token(&self) -> Option<&TokenTree> {
        if let Term::Token(token) = self { Some(token) } else { None }
    }

    /// Visits `terms` and all that lie inside them.
    pub fn walk<'a>(terms: &'a [Term], visit: &mut dyn FnMut(&'a Term)) {
        for term in terms {
            visit(term);
            for inner in term.children() {
                Self::walk(inner, visit);
            }
        }
    }

    pub fn use_whole_self(terms: &[Term]) -> bool {
        let mut whole = false;
        Self::walk(terms, &mut |term| {
            whole |= matches!(term, Term::SelfValue(_) | Term::PrintsSelf(_) | Term::Super { .. })
        });
        whole
    }

    pub fn places(terms: &[Term]) -> BTreeSet<Place> {
        let mut places = BTreeSet::new();
        Self::walk(terms, &mut |term| {
            if let Term::Field { place, .. } = term {
                places.insert(*place);
            }
        });
        places
    }
}
