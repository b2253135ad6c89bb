//! `stack;`, and where `push`, `pop` and the items about suspension may stand.

use proc_macro2::{Ident, Span};
use syn::{Error, Result};

use super::resolve::Resolver;
use super::{Model, ROOT, StateId};
use crate::attributes::MetaExt;
use crate::signatures::{Passing, SignatureExt};
use crate::syntax;

/// What a transition or a request does with a stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum StackMove {
    Push,
    Pop,
}

impl StackMove {
    pub fn word(self) -> &'static str {
        if self == Self::Push { "push" } else { "pop" }
    }
}

impl Model {
    /// Whether `state` is a child of a body with a stack.
    pub fn is_stacked(&self, state: StateId) -> bool {
        state != ROOT && self.states[self.states[state].parent].has_stack
    }

    pub fn can_be_suspended(&self, state: StateId) -> bool {
        self.has_stack && self.outwards(state).any(|outer| self.is_stacked(outer))
    }

    pub(super) fn check_push(&self, target: StateId, name: &Ident) -> Result<()> {
        let parent = self.states[target].parent;
        let advice = match self.outwards(target).find(|outer| self.is_stacked(*outer)) {
            Some(stacked) if stacked == target => return Ok(()),
            Some(stacked) => format!("push `{}`, or write `stack;` beside `{name}`", self.states[stacked].name),
            None if self.states[target].is_region => "push a state, not a region".to_owned(),
            None if parent == ROOT => "write `stack;` beside the struct".to_owned(),
            None => format!("write `stack;` in `{}`", self.states[parent].name),
        };
        Err(Error::new(name.span(), format!("`{name}` is not on a stack: {advice}")))
    }

    pub(super) fn check_pop(&self, source: StateId, word: Span) -> Result<()> {
        if self.outwards(source).any(|outer| self.states[outer].has_stack) {
            return Ok(());
        }
        Err(Error::new(word, "`pop` looks outward, and finds no `stack;`: write one in this body or one around it"))
    }
}

impl Resolver<'_> {
    pub(super) fn stack(&mut self, id: StateId, word: Option<Span>) {
        let (Some(word), state) = (word, &mut self.model.states[id]) else { return };
        if state.has_regions() {
            self.mistakes.error(word, "regions are all active at once: move `stack;` into one of them");
        } else if state.children.is_empty() {
            self.mistakes
                .error(word, "there are no states here to suspend: move `stack;` beside those that take turns");
        } else {
            (state.has_stack, self.model.has_stack) = (true, true);
        }
    }

    /// Whether a definition says `#[while_suspended]`, and may.
    pub(super) fn runs_while_suspended(&mut self, state: StateId, function: &syntax::Function) -> bool {
        let Some(attr) = function.attrs.iter().find(|attr| attr.is("while_suspended")) else { return false };
        let objection = if !self.model.can_be_suspended(state) {
            "this is never suspended: move the method into a state beside `stack;`"
        } else if function.sig.passing() != Some(Passing::Shared) {
            "a suspended state cannot change: `#[while_suspended]` needs a method with `&self`"
        } else if function.sig.result().is_some() {
            "several states would give a result: `#[while_suspended]` needs a method without one"
        } else {
            return true;
        };
        self.mistakes.error_on(attr, objection);
        false
    }
}
