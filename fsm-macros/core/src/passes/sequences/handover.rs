//! The code by which one piece of a sequence hands its variables to the next.
//!
//! Each variable has an `Option` outside the pieces. A jump moves the value there, and the next piece declares the
//! variable again. So every piece is plain Rust, in which moves, drops and borrows are the compiler's business.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, parse_quote};

use super::flow::{DeferId, Flow, Kind, NodeId, Progress, VariableId};
use super::liveness::{Liveness, Presence};
use super::names::{self, guard_holder, held_guard, holder};
use crate::tokens::{generated, name_of};

/// What an earlier walk has found, from which the last can write the code.
#[derive(Clone, Copy)]
pub struct Handover<'a> {
    pub flow: &'a Flow,
    pub liveness: &'a Liveness,
}

impl Handover<'_> {
    pub fn type_marker(self, range: VariableId) -> Ident {
        names::type_marker(range, self.flow.variables[range].name.span())
    }

    /// A variable as it can be named at `node`. It points at `next_use`, where plain Rust would report a moved value.
    pub fn value(self, variable: VariableId, node: NodeId, next_use: Span) -> TokenStream {
        let scope = self.flow.nodes[node].scope;
        let mut name = self.flow.variables[variable].name.clone();
        name.set_span(name.span().located_at(next_use));
        if !self.flow.is_shadowed(variable, scope) {
            return name.into_token_stream();
        }
        let hidden = names::hidden(variable);
        if self.flow.resolve(&name_of(&name), scope) != Some(variable) {
            return hidden.into_token_stream();
        }
        // Only a merged twin has taken the name, and only the compiler can tell if that was right.
        let names_both = quote_spanned!(generated(next_use)=> || __fsm::release((&#name, &#hidden)));
        quote_spanned!(generated(next_use)=> { __fsm::check_same_variable(#names_both); #name })
    }

    /// An `Option` of a guard that has a value at `node`.
    pub fn guard(self, guard: VariableId, node: NodeId) -> TokenStream {
        if self.liveness.is_held_at(self.flow.nodes[node].piece, guard) {
            return held_guard(guard).into_token_stream();
        }
        let value = self.value(guard, node, self.flow.variables[guard].name.span());
        quote!(__fsm::Some(#value))
    }

    /// The statement that drops a guard at `node`, if it is sure to be there.
    pub fn release(self, guard: VariableId, node: NodeId) -> Option<TokenStream> {
        let value = (self.liveness.presence(guard, node) == Presence::Always).then(|| self.guard(guard, node))?;
        Some(quote!(__fsm::release(#value);))
    }

    /// What must follow the declaration of `variables`, so that they can be reached once they are shadowed.
    pub fn remember(self, variables: impl IntoIterator<Item = VariableId>) -> TokenStream {
        let hidden = variables.into_iter().filter(|variable| self.liveness.hidden.contains(variable));
        let items = hidden.map(names::remember);
        quote!(#(#items;)*)
    }

    /// A name in a `macro_rules!` means what it did at the definition, so the user's code needs no renaming.
    pub fn inserts(self) -> Vec<(Ident, TokenStream)> {
        let both = |id: &VariableId| {
            let name = &self.flow.variables[*id].name;
            let hidden = names::hidden(*id);
            let definition = quote!(#[allow(unused_macros)] macro_rules! #hidden (() => { #name }));
            [(names::remember(*id), definition), (hidden.clone(), quote!(#hidden!()))]
        };
        self.liveness.hidden.iter().flat_map(both).collect()
    }

    /// Switches off the warnings that a declaration would get only because its uses lie in other pieces.
    pub fn allowances(self, variables: impl Iterator<Item = VariableId>) -> Option<Attribute> {
        let mut lasting = variables.filter(|variable| self.liveness.lasting.contains(variable)).peekable();
        lasting.peek()?;
        let may_change = lasting.any(|variable| self.flow.variables[variable].may_change);
        let mutability = may_change.then(|| quote!(unused_mut));
        Some(parse_quote!(#[allow(unused_variables, unused_assignments, #mutability)]))
    }

    /// The holders of all variables, in their order. The first variables are the sequence's `parameters`.
    pub fn holders(self, parameters: usize) -> Vec<(VariableId, Ident)> {
        let mut carried = self.liveness.carried();
        carried.extend(0..parameters);
        let guards = self.liveness.held().into_iter().map(|id| (id, guard_holder(id)));
        let mut holders: Vec<_> = carried.into_iter().map(|id| (id, holder(id))).chain(guards).collect();
        holders.sort_by_key(|(id, _)| self.flow.rank(*id));
        holders
    }

    pub fn type_markers(self) -> TokenStream {
        let is_range =
            |id: &VariableId| matches!(self.flow.variables[*id].kind, Kind::Loop(Progress::Rounds | Progress::Strides));
        let markers = (0..self.flow.variables.len()).filter(is_range).map(|range| self.type_marker(range));
        quote!(#(let #markers = __fsm::PhantomData;)*)
    }

    /// Drops what a sequence that is dropped had declared since `defer`, last first.
    pub fn drops_since(self, defer: DeferId) -> TokenStream {
        let holders = self.holders(0).into_iter().rev();
        let later = holders.filter(|(id, _)| self.flow.variables[*id].defer == Some(defer)).map(|(_, holder)| holder);
        quote!(#(__fsm::release(#later.take());)*)
    }

    /// Declares the variables that the piece inherits and the guards that it keeps, so that they go last first.
    pub fn prologue(self, piece: NodeId) -> TokenStream {
        let mut variables: Vec<_> = self.liveness.inherited_by(piece).chain(self.liveness.held_at(piece)).collect();
        variables.sort_by_key(|id| self.flow.rank(*id));
        variables.dedup();
        variables.into_iter().map(|variable| self.declaration(piece, variable)).collect()
    }

    fn declaration(self, piece: NodeId, id: VariableId) -> TokenStream {
        if self.liveness.is_held_at(piece, id) {
            let name = held_guard(id);
            let holder = guard_holder(id);
            return quote!(let #name = __fsm::Option::take(&mut #holder););
        }
        let variable = &self.flow.variables[id];
        let name = &variable.name;
        let holder = holder(id);
        let mutability = variable.mutability.map(|span| quote_spanned!(span=> mut));
        let ty = if let Kind::Typed(ty) = &variable.kind { Some(quote!(: #ty)) } else { None };
        let value = self.liveness.is_needed_at(piece, id).then(|| quote!(= __fsm::take(&mut #holder)));
        let remember = self.remember([id]);
        quote!(#[allow(unused)] let #mutability #name #ty #value; #remember)
    }

    /// An expression that goes from `from` to the node `start`. `None` if plain control flow gets there.
    pub fn jump(self, from: NodeId, start: NodeId) -> Option<TokenStream> {
        if !self.flow.starts_piece(start) && self.flow.nodes[from].piece == self.flow.nodes[start].piece {
            return None;
        }
        if !self.flow.nodes[from].is_reachable {
            return Some(quote!({ __fsm::not_active() }));
        }
        let needed = self.liveness.needed_at(start).map(|(id, next_use)| {
            let holder = holder(id);
            let value = self.value(id, from, next_use);
            quote!(#holder = __fsm::Some(#value);)
        });
        let held = self.liveness.held_at(start).map(|id| {
            let holder = guard_holder(id);
            let value = self.guard(id, from);
            quote!(#holder = #value;)
        });
        Some(quote!({ #(#needed)* #(#held)* break '__piece #start }))
    }
}
