//! What the pass makes of a body: its tokens with holes, and the bindings that fill them.
//!
//! A *hole* is a part of the body that was cut out. One identifier, its *marker*, stands in its place, so the body
//! still parses. A *gap* is a point in the order of evaluation at which a binding could be made.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};

use crate::model::{Place, StateId, Term};

const MARKER: &str = "__fsm_hole_";

/// A position in [`Rewrite::holes`].
pub type HoleId = usize;

/// Gaps are numbered in the order of evaluation.
pub type GapId = usize;

/// All tokens in it may hold markers.
pub struct Rewrite {
    pub body: TokenStream,
    pub holes: Vec<Hole>,
    /// A use of a field that is in none of these is indexed.
    pub bindings: Vec<Binding>,
}

pub enum Hole {
    Field(FieldUse),
    /// `self` as a whole, or a format string that prints it.
    Whole(TokenTree),
    /// A term that does not depend on the plan. If it has operands, they follow its marker as `((a), (b))`.
    Term(Term),
    /// The name of a state's definition of a method, which `super` calls.
    Definition(StateId, Ident),
    /// A gap between statements.
    Between(GapId),
    /// An expression with a gap before it.
    Before(GapId, TokenStream),
    /// An expression with a gap after it.
    After(GapId, TokenStream),
    /// A closure or an `async` block with a gap before it.
    BeforeClosure(GapId, TokenStream),
    /// The body of one that uses the whole `self`. It declares the variables of its own bindings.
    ClosureBody(TokenStream),
    /// An index in a place that starts at a field.
    Index(TokenStream),
    /// An expression that starts with such a place, whose indices are computed before it.
    IndicesFirst(Vec<HoleId>, TokenStream),
    /// A compound assignment whose value is computed first, with a gap after that. The target ends in the operator.
    ValueFirst {
        target: TokenStream,
        value: TokenStream,
        gap: Option<GapId>,
    },
    /// A method call whose receiver is borrowed after its arguments are computed.
    ArgumentsFirst(Box<Call>),
    /// One that turned out not to need that.
    AsWritten(TokenStream),
}

/// `self.name`, where that is a state's field or clock.
pub struct FieldUse {
    pub this: Ident,
    pub dot: TokenTree,
    pub name: Ident,
    pub place: Place,
}

/// A method call with arguments, on a place that starts at a field.
pub struct Call {
    pub written: TokenStream,
    /// The field that the receiver starts at.
    pub place: Place,
    pub receiver: TokenStream,
    pub indices: Vec<HoleId>,
    /// From the dot up to the parentheses.
    pub method: TokenStream,
    pub name: Span,
    pub parentheses: Span,
    pub arguments: Vec<TokenStream>,
    pub changes: Changes,
    /// The gap after the arguments.
    pub gap: Option<GapId>,
}

/// Whether a call's arguments may change the field that its receiver starts at.
pub enum Changes {
    Never,
    /// A macro hides what they do.
    Assumed,
    /// The compiler tells, from a copy of the call that never runs.
    Asked {
        /// Each argument that can reach the field, with no holes but for its terms.
        arguments: Vec<Option<TokenStream>>,
        /// False if one may hold a closure, whose copy has a type of its own.
        has_same_result: bool,
    },
}

pub struct Binding {
    /// The uses of fields that it serves.
    pub fields: BTreeSet<HoleId>,
    /// It is made in each of these.
    pub gaps: BTreeSet<GapId>,
    /// It is exclusive, unless the compiler says yes to this.
    pub is_shared: Option<Question>,
    /// A gap that no borrow through it can outlast, and the use to name in the error if one does.
    pub tripwire: Option<(GapId, HoleId)>,
}

/// A question for the compiler: whether some values are shared borrows.
pub enum Question {
    /// Whether this expression's type is one. Any iterator counts if it may wrap another value.
    ByType {
        witness: TokenStream,
        counts_iterators: bool,
    },
    Both(Box<Question>, Box<Question>),
    Either(Box<Question>, Box<Question>),
}

impl Rewrite {
    /// The position of the binding that serves a use of a field.
    pub fn binding_of(&self, field: HoleId) -> Option<usize> {
        self.bindings.iter().position(|binding| binding.fields.contains(&field))
    }

    pub fn field(&self, id: HoleId) -> &FieldUse {
        let Hole::Field(field) = &self.holes[id] else { unreachable!("a binding names only fields") };
        field
    }
}

pub fn marker(id: HoleId) -> TokenStream {
    format_ident!("{MARKER}{id}").into_token_stream()
}

/// The hole of which `ident` is the marker.
pub fn marked_by(ident: &Ident) -> Option<HoleId> {
    ident.to_string().strip_prefix(MARKER)?.parse().ok()
}
