//! The variables that a macro may declare anew, since it is given their names.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::Macro;

use super::Walker;
use crate::attributes::last_name;
use crate::passes::rust::macros::Standard;
use crate::passes::sequences::flow::{Event, Twin, Variable, VariableId};
use crate::tokens::{is_punct, name_of, trees};

/// The words in `tokens`, at any depth, that have no dot beside them.
fn whole_names(tokens: TokenStream) -> Vec<Ident> {
    let tokens = trees(tokens);
    let is_part = |at: usize| is_punct(tokens[..at].last(), '.') || is_punct(tokens.get(at + 1), '.');
    let in_token = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => whole_names(group.stream()),
        TokenTree::Ident(word) if !is_part(at) => vec![word.clone()],
        _ => Vec::new(),
    };
    tokens.iter().enumerate().flat_map(in_token).collect()
}

impl Walker<'_> {
    /// Declares a [`Twin`] of each variable whose name a statement gives to a macro. Returns what must follow it.
    pub(super) fn declare_twins(&mut self, call: &Macro) -> TokenStream {
        if self.enclosure.is_some() || Standard::named(&name_of(last_name(&call.path))).is_some() {
            return TokenStream::new();
        }
        let first = self.result.flow.variables.len();
        let named = whole_names(call.tokens.clone());
        let mut originals: Vec<_> = named.iter().filter_map(|word| self.variable_named(&name_of(word))).collect();
        let mut seen = HashSet::new();
        originals.retain(|of| seen.insert(*of) && !self.may_be_unset(*of));
        for of in originals {
            let original = self.result.flow.variables[of].clone();
            // A guard is stored in any case, so its twin could never be stored alone.
            let is_merged = original.is_guard || self.merged.contains(&self.result.flow.variables.len());
            self.add_variable(Variable {
                twin: Some(Twin { of, is_merged }),
                declared: self.result.flow.nodes.len(),
                starts_unset: false,
                is_guard: false,
                ..original
            });
            self.result.flow.variables[of].may_change = true;
        }
        self.remember(first..self.result.flow.variables.len())
    }

    /// Whether some way leads here from a `let` without a value, and does not assign one.
    fn may_be_unset(&self, variable: VariableId) -> bool {
        let flow = &self.result.flow;
        let Variable { starts_unset: true, declared, .. } = flow.variables[variable] else { return false };
        let mut seen = HashSet::new();
        let mut open = self.last.clone();
        while let Some(node) = open.pop() {
            let is_assigned = matches!(flow.nodes[node].event, Event::Overwrite(other) if other == variable);
            if seen.insert(node) && !is_assigned {
                open.extend(&flow.nodes[node].predecessors);
            }
        }
        seen.contains(&declared)
    }
}
