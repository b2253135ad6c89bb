//! Binds each field by itself, for a method that takes `self` by value and moves some of them out.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::places::variable;
use crate::emit::class::patterns;
use crate::lower::class::Class;
use crate::model::{Code, Member, Place, ROOT};
use crate::tokens::as_generated;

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
        let mut fields = Vec::new();
        let mut clock = None;
        for place in code.places.iter().filter(|place| place.state == state && state != ROOT) {
            let Member::Field(position) = place.member else {
                let variable = variable(class, this, *place);
                clock = Some(quote!(clock: ref #mutability #variable,));
                continue;
            };
            let name = as_generated(&class.model.states[state].fields[position].name);
            let mode = (!moved.contains(place)).then(|| quote!(ref));
            let variable = field_variable(class, this, *place);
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
