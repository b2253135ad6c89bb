//! The macro's own warnings, and the `#[allow(..)]`s that switch them off.

use syn::{Attribute, Meta, parse_quote};

use super::{CodeId, Model, StateId};
use crate::attributes::MetaExt;

/// A kind of warning.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lint {
    UnreachableState,
    HiddenTick,
    HiddenStateTime,
    QuestionMarkInArgument,
    RequestInLoop,
    UnusedSequence,
}

/// What an `#[allow(..)]` is written on. The struct is the root state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum LintScope {
    State(StateId),
    Function(CodeId),
}

impl Lint {
    const ALL: [Self; 6] = [
        Self::UnreachableState,
        Self::HiddenTick,
        Self::HiddenStateTime,
        Self::QuestionMarkInArgument,
        Self::RequestInLoop,
        Self::UnusedSequence,
    ];

    /// The name in `#[allow(..)]`.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnreachableState => "unreachable_state",
            Self::HiddenTick => "hidden_tick",
            Self::HiddenStateTime => "hidden_state_time",
            Self::QuestionMarkInArgument => "question_mark_in_argument",
            Self::RequestInLoop => "request_in_loop",
            Self::UnusedSequence => "unused_sequence",
        }
    }

    /// A derive cannot take an attribute away from its item, so there only the compiler's own names will do.
    fn is_covered_by(self, entry: &Meta) -> bool {
        entry.is_among(&[self.name(), "deprecated", "warnings"])
            || (matches!(self, Self::UnreachableState | Self::UnusedSequence) && entry.is("dead_code"))
    }
}

/// The lints that `attrs` allow. Their names are removed, since the compiler does not know them.
pub(super) fn take_allowed(attrs: &mut Vec<Attribute>) -> Vec<Lint> {
    let mut allowed = Vec::new();
    attrs.retain_mut(|attr| {
        let Some(entries) = attr.is_among(&["allow", "expect"]).then(|| attr.entries()).flatten() else { return true };
        allowed.extend(Lint::ALL.into_iter().filter(|lint| entries.iter().any(|entry| lint.is_covered_by(entry))));
        let others: Vec<_> = entries.iter().filter(|entry| !entry.is_among(&Lint::ALL.map(Lint::name))).collect();
        if others.len() == entries.len() {
            return true;
        }
        let level = attr.path();
        attr.meta = parse_quote!(#level(#(#others),*));
        others.iter().any(|entry| !entry.is("reason"))
    });
    allowed
}

impl Model {
    pub(super) fn allow(&mut self, scope: LintScope, attrs: &mut Vec<Attribute>) {
        self.allowed_lints.extend(take_allowed(attrs).into_iter().map(|lint| (scope, lint)));
    }

    /// Whether `lint` is allowed on `state`, on a state around it, or on the struct.
    pub fn allows_in_state(&self, lint: Lint, state: StateId) -> bool {
        self.outwards(state).any(|outer| self.allowed_lints.contains(&(LintScope::State(outer), lint)))
    }

    /// Whether `lint` is allowed on the `fn` that `code` is the body of, or further out.
    pub fn allows_in_code(&self, lint: Lint, code: CodeId) -> bool {
        self.allowed_lints.contains(&(LintScope::Function(code), lint))
            || self.allows_in_state(lint, self.code[code].site.state)
    }
}
