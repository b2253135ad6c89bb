//! A body with holes: each part that may be rewritten is cut out, and a marker stands in its place.
//!
//! A marker is one identifier, so the body still parses.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::Expr;

use super::flow::NodeId;
use crate::model::Place;
use crate::signatures::References;
use crate::tokens::name_of;

const MARKER: &str = "__fsm_hole_";

pub type HoleId = usize;

pub struct Template {
    pub(super) holes: Vec<Hole>,
    /// What the signatures of the machine's methods say about their results.
    results: BTreeMap<String, References>,
}

/// `self.name`, where that is a state's field or clock.
pub struct FieldUse {
    pub this: Ident,
    pub dot: TokenTree,
    pub name: Ident,
    pub place: Place,
    /// Whether its type is `&mut`, so that passing it on borrows it.
    pub is_reborrowed: bool,
    /// Whether its type is written with a lifetime.
    pub holds_references: bool,
}

pub(super) enum Hole {
    Field(FieldUse),
    /// Tokens that use the whole `self`.
    Whole(TokenStream),
    /// A gap between statements.
    Between(NodeId),
    /// An expression with a gap before it.
    Before(NodeId, TokenStream),
    /// An expression with a gap after it.
    After(NodeId, TokenStream),
    /// A closure or an `async` block with a gap before it.
    BeforeClosure(NodeId, TokenStream),
    /// The body of one that uses the whole `self`. It declares the variables of its own bindings.
    ClosureBody(TokenStream),
    /// An index in a place that starts at a field.
    Index(TokenStream),
    /// An expression that starts with such a place, whose indices are computed before it.
    IndicesFirst(Vec<HoleId>, TokenStream),
    /// A compound assignment whose value is computed first, with a gap after that.
    ValueFirst {
        target: TokenStream,
        value: TokenStream,
        gap: Option<NodeId>,
    },
    Call(Call),
}

/// A method call with arguments, on a place that starts at a field.
pub(super) struct Call {
    pub field: HoleId,
    pub receiver: TokenStream,
    pub indices: Vec<HoleId>,
    pub call: syn::ExprMethodCall,
    pub order: Order,
}

#[derive(Clone, Copy)]
pub(super) enum Order {
    AsWritten,
    /// The arguments go first if the receiver is indexed while a shared borrow may be held.
    AsNeeded,
    /// The arguments go first, and a gap follows them.
    ArgumentsFirst(Option<NodeId>),
}

impl Template {
    pub fn new(results: BTreeMap<String, References>) -> Self {
        Self { holes: Vec::new(), results }
    }

    /// The marker for a use of a field.
    pub fn field(&mut self, field: FieldUse) -> TokenStream {
        marker(self.add(Hole::Field(field)))
    }

    /// The marker for `tokens`, which use the whole `self`.
    pub fn whole(&mut self, tokens: TokenStream) -> TokenStream {
        marker(self.add(Hole::Whole(tokens)))
    }

    pub(super) fn add(&mut self, hole: Hole) -> HoleId {
        self.holes.push(hole);
        self.holes.len() - 1
    }

    /// Replaces `expr` by the hole that `hole` makes of its tokens.
    pub(super) fn cut(&mut self, expr: &mut Expr, hole: impl FnOnce(TokenStream) -> Hole) -> HoleId {
        let id = self.add(hole(expr.to_token_stream()));
        *expr = Expr::Verbatim(marker(id));
        id
    }

    /// The field that `expr` is, if it is just that.
    pub(super) fn as_field(&self, expr: &Expr) -> Option<HoleId> {
        hole_of(expr).filter(|id| matches!(self.holes[*id], Hole::Field(_)))
    }

    pub(super) fn holds_references(&self, field: HoleId) -> bool {
        matches!(&self.holes[field], Hole::Field(field) if field.holds_references)
    }

    /// The references in the result of `call`, if it calls one of the machine's methods.
    pub(super) fn references_from(&self, call: &Expr) -> Option<References> {
        let Expr::MethodCall(call) = call else { return None };
        self.results.get(&name_of(&call.method)).copied().filter(|_| self.is_whole(&call.receiver))
    }

    pub(super) fn is_whole(&self, expr: &Expr) -> bool {
        hole_of(expr).is_some_and(|id| matches!(self.holes[id], Hole::Whole(_)))
    }

    /// The uses of fields in code that has not been cut yet.
    pub(super) fn fields_in(&self, code: &impl ToTokens) -> Vec<HoleId> {
        let holes = holes_in(code.to_token_stream());
        holes.into_iter().filter(|id| matches!(self.holes[*id], Hole::Field(_))).collect()
    }

    pub(super) fn places_in(&self, code: &impl ToTokens) -> BTreeSet<Place> {
        let place = |id: HoleId| if let Hole::Field(field) = &self.holes[id] { Some(field.place) } else { None };
        holes_in(code.to_token_stream()).into_iter().filter_map(place).collect()
    }

    /// Whether code that has not been cut yet uses the whole `self`.
    pub(super) fn has_whole(&self, code: &impl ToTokens) -> bool {
        holes_in(code.to_token_stream()).iter().any(|id| matches!(self.holes[*id], Hole::Whole(_)))
    }
}

pub(super) fn marker(id: HoleId) -> TokenStream {
    format_ident!("{MARKER}{id}").into_token_stream()
}

pub(super) fn marked_by(ident: &Ident) -> Option<HoleId> {
    ident.to_string().strip_prefix(MARKER)?.parse().ok()
}

fn hole_of(expr: &Expr) -> Option<HoleId> {
    let Expr::Path(path) = expr else { return None };
    marked_by(path.path.get_ident()?)
}

pub(super) fn holes_in(tokens: TokenStream) -> Vec<HoleId> {
    let in_token = |token| match token {
        TokenTree::Ident(ident) => Vec::from_iter(marked_by(&ident)),
        TokenTree::Group(group) => holes_in(group.stream()),
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(in_token).collect()
}
