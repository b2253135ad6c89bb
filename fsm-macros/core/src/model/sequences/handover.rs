//! The code by which one piece of a sequence hands its variables to the next.
//!
//! Each variable has an `Option` outside the pieces. A jump moves the value there, and the next piece declares the
//! variable again. So every piece is plain Rust, in which moves, drops and borrows are the compiler's business.

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Attribute, parse_quote};

use super::flow::{Flow, Kind, Liveness, NodeId, TargetId, Variable, VariableId};
use super::{Stored, StoredType};
use crate::tokens::{as_generated, generated, name_of};

/// What a first walk has found, from which a second can write the code.
pub struct Handover {
    pub flow: Flow,
    pub liveness: Liveness,
}

/// The `Option` in which a variable's value passes between pieces.
pub fn holder(variable: VariableId) -> Ident {
    format_ident!("__local_{variable}")
}

/// The name to which a wait's stored value of a variable is bound.
pub fn stored_value(variable: VariableId) -> Ident {
    format_ident!("__stored_{variable}")
}

/// Passes on the bound value of a variable.
pub fn restore(variable: VariableId) -> TokenStream {
    let (holder, value) = (holder(variable), stored_value(variable));
    quote!(#holder = __fsm::Some(#value);)
}

/// The marker through which the compiler infers the type of the counter that runs over `rounds`.
///
/// It points at the `for`, so that a type which cannot be stored is reported there.
pub fn type_marker(rounds: VariableId, keyword: Span) -> Ident {
    format_ident!("__type_{rounds}", span = generated(keyword))
}

impl Handover {
    pub fn new(flow: Flow) -> Self {
        Self { liveness: Liveness::new(&flow), flow }
    }

    /// The name of a variable where it is written as `written`. A hidden one gets a name of its own.
    pub fn name_at(&self, variable: VariableId, written: &Ident) -> Ident {
        if self.liveness.hidden.contains(&variable) {
            format_ident!("{}_shadowed_{variable}", written, span = written.span())
        } else {
            written.clone()
        }
    }

    fn name(&self, variable: VariableId) -> Ident {
        self.name_at(variable, &self.flow.variables[variable].name)
    }

    fn marker(&self, rounds: VariableId) -> Ident {
        type_marker(rounds, self.flow.variables[rounds].name.span())
    }

    /// The name, pointing at the next use. That is where plain Rust would report a moved value.
    fn name_for_use(&self, variable: VariableId, next_use: Span) -> Ident {
        let mut name = self.name(variable);
        name.set_span(name.span().located_at(next_use));
        name
    }

    /// Switches off the warnings that a declaration would get only because its uses lie in other pieces.
    pub fn allowances(&self, variables: impl Iterator<Item = VariableId> + Clone) -> Option<Attribute> {
        let mut lasting = variables.filter(|variable| self.liveness.lasting.contains(variable)).peekable();
        lasting.peek()?;
        let may_change = lasting.any(|variable| self.flow.variables[variable].may_change);
        let mutability = may_change.then(|| quote!(unused_mut));
        Some(parse_quote!(#[allow(unused_variables, unused_assignments, #mutability)]))
    }

    /// The holders and the type markers. The first variables are the sequence's `parameters`.
    pub fn declarations(&self, parameters: usize) -> TokenStream {
        let declaration = |(id, variable): (VariableId, &Variable)| {
            let (holder, marker) = (holder(id), self.marker(id));
            let is_carried = id < parameters || self.liveness.carried.contains(&id);
            let holder = is_carried.then(|| quote!(let mut #holder = __fsm::None;));
            let marker = matches!(variable.kind, Kind::Rounds(_)).then(|| quote!(let #marker = __fsm::PhantomData;));
            quote!(#holder #marker)
        };
        self.flow.variables.iter().enumerate().map(declaration).collect()
    }

    /// Declares the variables that the piece inherits.
    pub fn prologue(&self, piece: NodeId) -> TokenStream {
        let declaration = |id: VariableId| {
            let (variable, name, holder) = (&self.flow.variables[id], self.name(id), holder(id));
            let mutability = variable.mutability.map(|span| quote_spanned!(span=> mut));
            let ty = if let Kind::Typed(ty) = &variable.kind { Some(quote!(: #ty)) } else { None };
            let value = self.liveness.is_needed_at(piece, id).then(|| quote!(= __fsm::take(&mut #holder)));
            quote!(#[allow(unused)] let #mutability #name #ty #value;)
        };
        self.liveness.inherited_by(piece).map(declaration).collect()
    }

    /// An expression that goes from `from` to `target`. `None` if plain control flow gets there.
    pub fn jump(&self, from: NodeId, target: TargetId) -> Option<TokenStream> {
        let Some(start) = self.flow.targets[target] else { return Some(quote!({ return })) };
        if !self.flow.starts_piece(start) && self.flow.nodes[from].piece == self.flow.nodes[start].piece {
            return None;
        }
        if !self.flow.nodes[from].is_reachable {
            return Some(quote!({ __fsm::not_active() }));
        }
        let (holders, names): (Vec<_>, Vec<_>) =
            self.liveness.needed_at(start).map(|(id, next_use)| (holder(id), self.name_for_use(id, next_use))).unzip();
        Some(quote!({ #(#holders = __fsm::Some(#names);)* break '__piece #start }))
    }

    /// What the wait before the piece `start` stores.
    pub fn stored(&self, start: NodeId) -> Vec<Stored> {
        let needed: Vec<_> = self.liveness.needed_at(start).map(|(id, _)| id).collect();
        let (mut keys, mut stored) = (HashSet::new(), Vec::new());
        // Of several variables with one name, the innermost keeps it.
        for &id in needed.iter().rev() {
            let (variable, holder) = (&self.flow.variables[id], holder(id));
            let (name, ty) = match &variable.kind {
                Kind::Typed(ty) => (name_of(&variable.name), StoredType::Written(ty.clone())),
                Kind::Rounds(_) => ("range".to_owned(), StoredType::Rounds),
                _ => (name_of(&variable.name), StoredType::Counter),
            };
            let candidates = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}_{number}")));
            let key = candidates.into_iter().find(|key| keys.insert(key.clone())).unwrap_or_default();
            let binding = stored_value(id);
            let restore = match variable.kind {
                Kind::Counter(rounds) => {
                    let marker = self.marker(rounds);
                    quote!(#holder = __fsm::Some(__fsm::narrow(#binding, #marker));)
                }
                _ => restore(id),
            };
            let field =
                if variable.name == format!("r#{key}") { variable.name.clone() } else { format_ident!("{key}") };
            let field = as_generated(&field);
            stored.push(Stored { field, ty, attrs: variable.attrs.clone(), is_held: false, binding, restore });
        }
        stored.reverse();
        stored
    }

    /// The values for [`stored`](Self::stored).
    pub fn values_to_store(&self, start: NodeId) -> impl Iterator<Item = TokenStream> {
        self.liveness.needed_at(start).map(|(id, next_use)| {
            let name = self.name_for_use(id, next_use);
            match self.flow.variables[id].kind {
                Kind::Counter(rounds) => {
                    let marker = self.marker(rounds);
                    quote_spanned!(marker.span()=> __fsm::widen(#name, #marker))
                }
                _ => name.into_token_stream(),
            }
        })
    }

    /// Declares the variables that a wait's condition uses, as references to the stored values.
    pub fn borrow_stored(&self, start: NodeId, used: &HashSet<VariableId>) -> TokenStream {
        let borrow = |(id, _): (VariableId, Span)| {
            let (name, stored) = (self.name(id), stored_value(id));
            let Kind::Counter(rounds) = self.flow.variables[id].kind else { return quote!(let #name = #stored;) };
            let Kind::Rounds(witness) = &self.flow.variables[rounds].kind else { return TokenStream::new() };
            let marker = self.marker(rounds);
            quote!(let #marker = __fsm::PhantomData; #witness let #name = &__fsm::narrow(*#stored, #marker);)
        };
        self.liveness.needed_at(start).filter(|(id, _)| used.contains(id)).map(borrow).collect()
    }
}
