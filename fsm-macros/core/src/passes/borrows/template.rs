//! Cuts holes into a body, and answers questions about code that has them.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Type};

use super::rewrite::{FieldUse, Hole, HoleId, marked_by, marker};
use crate::model::{Member, Model, Place, ROOT, Term};
use crate::passes::rust::expressions::as_variable;
use crate::signatures::{Passing, References, SignatureExt};
use crate::tokens::{name_of, regroup};

pub struct Template<'m> {
    model: &'m Model,
    pub holes: Vec<Hole>,
}

impl<'m> Template<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, holes: Vec::new() }
    }

    /// The code as plain Rust, with a marker for each term that is more than a token.
    pub fn mark(&mut self, terms: &[Term]) -> TokenStream {
        terms.iter().map(|term| self.mark_term(term)).collect()
    }

    fn mark_term(&mut self, term: &Term) -> TokenStream {
        let receiver = |span: &Span| Ident::new("self", *span);
        match term {
            Term::Token(token) => token.to_token_stream(),
            Term::Group(delimiter, span, inner) => regroup(*delimiter, *span, self.mark(inner)).into(),
            Term::SelfValue(this) => self.add(Hole::Whole(receiver(this).into())),
            Term::PrintsSelf(format) => self.add(Hole::Whole(format.clone())),
            Term::SelfMember(this) => receiver(this).into_token_stream(),
            Term::Field { this, dot, name, place } if place.state != ROOT => {
                let field = FieldUse { this: receiver(this), dot: dot.clone(), name: name.clone(), place: *place };
                self.add(Hole::Field(field))
            }
            // The struct's own fields borrow as they are.
            Term::Field { this, dot, name, place } if place.member != Member::Clock => {
                let this = receiver(this);
                quote!(#this #dot #name)
            }
            Term::Super { this, name, state } => {
                let whole = self.add(Hole::Whole(receiver(this).into()));
                let method = match self.model.method_named(&name_of(name)) {
                    Some(method) if method.is_dispatched() => self.add(Hole::Definition(*state, name.clone())),
                    _ => name.to_token_stream(),
                };
                quote_spanned!(*this=> #whole.#method)
            }
            _ => {
                let marker = self.add(Hole::Term(term.clone()));
                let operands: Vec<_> = term.operands().iter().map(|operand| self.mark(operand)).collect();
                if operands.is_empty() { marker } else { quote!(#marker(#((#operands)),*)) }
            }
        }
    }

    /// Returns the new hole's marker.
    pub fn add(&mut self, hole: Hole) -> TokenStream {
        self.holes.push(hole);
        marker(self.holes.len() - 1)
    }

    /// Replaces `expr` by the hole that `hole` makes of its tokens.
    pub fn cut(&mut self, expr: &mut Expr, hole: impl FnOnce(TokenStream) -> Hole) -> HoleId {
        *expr = Expr::Verbatim(self.add(hole(expr.to_token_stream())));
        self.holes.len() - 1
    }

    /// The use of a field that `expr` is, if it is just that.
    pub fn as_field(&self, expr: &Expr) -> Option<HoleId> {
        marked_by(as_variable(expr)?).filter(|id| matches!(self.holes[*id], Hole::Field(_)))
    }

    pub fn is_whole(&self, expr: &Expr) -> bool {
        as_variable(expr).and_then(marked_by).is_some_and(|id| matches!(self.holes[id], Hole::Whole(_)))
    }

    /// The field or clock that a hole is a use of.
    pub fn place_of(&self, hole: HoleId) -> Option<Place> {
        match self.holes[hole] {
            Hole::Field(FieldUse { place, .. }) | Hole::Term(Term::Field { place, .. }) => Some(place),
            _ => None,
        }
    }

    fn written_type(&self, field: HoleId) -> Option<&Type> {
        let Place { state, member: Member::Field(position) } = self.place_of(field)? else { return None };
        Some(&self.model.states[state].fields[position].ty)
    }

    /// Whether a field's type is `&mut`, so that passing it on borrows it.
    pub fn is_reborrowed(&self, field: HoleId) -> bool {
        self.written_type(field).is_some_and(|ty| Passing::of(ty) == Passing::Exclusive)
    }

    /// Whether a field's type is written with a lifetime.
    pub fn holds_references(&self, field: HoleId) -> bool {
        self.written_type(field).and_then(References::of).is_some()
    }

    /// The references in the result of `call`, if it calls one of the machine's methods.
    pub fn references_from(&self, call: &Expr) -> Option<References> {
        let Expr::MethodCall(call) = call else { return None };
        let method = self.model.method_named(&name_of(&call.method)).filter(|_| self.is_whole(&call.receiver))?;
        method.sig().references_in_result()
    }

    /// The uses of fields in code that has not been walked yet.
    pub fn fields_in(&self, code: &impl ToTokens) -> Vec<HoleId> {
        holes_in(code).into_iter().filter(|id| matches!(self.holes[*id], Hole::Field(_))).collect()
    }

    /// The fields and clocks in such code.
    pub fn places_in(&self, code: &impl ToTokens) -> BTreeSet<Place> {
        holes_in(code).into_iter().filter_map(|id| self.place_of(id)).collect()
    }

    /// Whether such code uses the whole `self`.
    pub fn has_whole(&self, code: &impl ToTokens) -> bool {
        holes_in(code).iter().any(|id| matches!(self.holes[*id], Hole::Whole(_)))
    }

    /// Whether such code uses a field or the whole `self`.
    pub fn uses_self(&self, code: &impl ToTokens) -> bool {
        holes_in(code).iter().any(|id| matches!(self.holes[*id], Hole::Field(_) | Hole::Whole(_)))
    }
}

fn holes_in(code: &impl ToTokens) -> Vec<HoleId> {
    let in_token = |token| match token {
        TokenTree::Ident(ident) => Vec::from_iter(marked_by(&ident)),
        TokenTree::Group(group) => holes_in(&group.stream()),
        _ => Vec::new(),
    };
    code.to_token_stream().into_iter().flat_map(in_token).collect()
}
