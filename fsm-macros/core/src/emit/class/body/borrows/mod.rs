//! Lets a body that writes states' fields, and also uses `self` as a whole, borrow as it would in a plain struct.
//!
//! A field is reached in one of two ways (see `places`). Through a *binding*, fields borrow separately, but any use of
//! the whole `self` ends all their borrows. By *indexing*, a shared borrow outlasts such a use, but a write overlaps
//! with every other field. So:
//!
//! 1. Uses of fields that may overlap share a binding, which is made again after each use of the whole `self`.
//! 2. Any other use is indexed, and so is each use while a shared borrow is held across the whole `self`. Where only a
//!    value's type tells whether it is such a borrow, the type makes the binding shared or exclusive.
//! 3. An indexed field cannot be borrowed late, as a receiver or the left of `+=` is. There the operands go first.
//!
//! Only the third changes the order of evaluation, and it keeps what can be observed of it. A wrong choice in the first
//! two is a borrow error, never a wrong result.
//!
//! `walk` turns the parsed body into a `Flow` and a `Template`, `loans` finds how long each value may borrow, `plan`
//! chooses, with `hints` where types cannot tell, and `fill` writes the code.

mod fill;
mod flow;
mod hints;
mod loans;
mod plan;
mod template;
mod walk;

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use syn::Block;
use syn::parse::Parser;

use crate::model::Place;
pub use template::{FieldUse, Template};

/// How a machine's states are stored.
pub trait Storage {
    /// The machine's nested enums, as a place that points at `field` in messages.
    fn active(&self, field: &FieldUse) -> TokenStream;
    /// What holds the field, by indexing.
    fn indexed(&self, field: &FieldUse) -> TokenStream;
    /// The variable in which `pattern` binds what holds `place`.
    fn variable(&self, place: Place) -> Ident;
    /// The type of what holds `place`.
    fn holder_type(&self, place: Place) -> TokenStream;
    /// A pattern for `active` that binds what holds each of `places`.
    fn pattern(&self, places: &BTreeSet<Place>) -> TokenStream;
}

/// The statements of `body`, whose holes are in `template`. `None` if they are not valid Rust.
pub fn rewrite(body: TokenStream, mut template: Template, storage: &dyn Storage) -> Option<TokenStream> {
    let statements = Block::parse_within.parse2(body).ok()?;
    let (body, flow) = walk::walk(statements, &mut template);
    let plan = plan::Plan::new(&flow);
    Some(fill::fill(body, &template, &plan, storage))
}
