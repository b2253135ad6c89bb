//! Lets a method that takes `self` by value move a state's fields out, as in `Loot { coins: self.coins }`.
//!
//! Only the fields that the body visibly moves are bound by value, so the others are still dropped with the machine.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::places::variable;
use crate::emit::class::patterns;
use crate::lower::class::Class;
use crate::model::{Code, Member, Place, ROOT, Term};
use crate::tokens::{as_generated, is_punct, is_word};

/// The states' fields that stand alone as a value, or before a method such as `into_iter`.
pub fn moved(terms: &[Term]) -> BTreeSet<Place> {
    let token = |at: Option<usize>| terms.get(at?)?.token();
    let mut found = BTreeSet::new();
    for (at, term) in terms.iter().enumerate() {
        let (before, after) = (token(at.checked_sub(1)), token(Some(at + 1)));
        match term {
            Term::Field { place: place @ Place { state, member: Member::Field(_) }, .. } if *state != ROOT => {
                let is_compared =
                    is_punct(before, '=') && matches!(token(at.checked_sub(2)), Some(TokenTree::Punct(_)));
                let is_borrowed =
                    is_punct(before, '&') || is_punct(before, '*') || is_word(before, "mut") || is_compared;
                let is_converted = is_punct(after, '.')
                    && matches!(token(Some(at + 2)), Some(TokenTree::Ident(name)) if name.to_string().starts_with("into"));
                let ends = at + 1 == terms.len() || is_punct(after, ',') || is_punct(after, ';');
                let is_iterated = is_word(before, "in") && !is_punct(after, '.');
                found.extend((is_converted || is_iterated || (ends && !is_borrowed)).then_some(*place));
            }
            // A macro such as `format!` borrows what stands alone.
            _ if is_punct(before, '!') && !is_word(token(at.checked_sub(2)), "vec") => {}
            _ => found.extend(term.children().iter().flat_map(|inner| moved(inner))),
        }
    }
    found
}

/// The variable that `binding` makes for a field: its value if it is moved, and otherwise a reference.
pub fn field_variable(class: &Class, this: &Ident, place: Place) -> Ident {
    let position = if let Member::Field(position) = place.member { position } else { 0 };
    let field = &class.model.states[place.state].fields[position].name;
    format_ident!("{}_{}", variable(class, this, place), field, span = this.span())
}

/// The statement that binds each field that `code` uses by itself.
pub fn binding(class: &Class, this: &Ident, code: &Code, moved: &BTreeSet<Place>, is_mutable: bool) -> TokenStream {
    let mutability = is_mutable.then(|| quote!(mut));
    let innermost = code.places.last().map_or(ROOT, |place| place.state);
    let pattern = patterns::binding(class, innermost, |state| {
        let (mut fields, mut clock) = (Vec::new(), None);
        for place in code.places.iter().filter(|place| place.state == state && state != ROOT) {
            let Member::Field(position) = place.member else {
                let variable = variable(class, this, *place);
                clock = Some(quote!(clock: ref #mutability #variable,));
                continue;
            };
            let name = as_generated(&class.model.states[state].fields[position].name);
            let (mode, variable) = ((!moved.contains(place)).then(|| quote!(ref)), field_variable(class, this, *place));
            fields.push(quote!(#name: #mode #mutability #variable));
        }
        let ty = class.names.fields_type(state);
        let fields = (!fields.is_empty()).then(|| quote!(fields: #ty { #(#fields,)* .. },));
        quote!(#fields #clock)
    });
    let machine = class.names.machine_of(this);
    // A `mut self` that only its fields' variables need would be called needless.
    let needs_mut = is_mutable.then(|| quote!(let _ = &mut #this;));
    quote!(#needs_mut let #pattern = #machine.active else { __fsm::not_active() };)
}
