//! The enum `__Value`, with a reference to any one of the user's values.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Generics, parse_quote};

use crate::emit::class::types;
use crate::emit::class::types::stored_type;
use crate::lower::class::{Class, Part, Value};
use crate::model::ROOT;
use crate::signatures::GenericsExt;

pub fn variant(value: Value) -> Ident {
    match value {
        Value::Fields(state) => format_ident!("Fields{state}"),
        Value::Kept(state) => format_ident!("Kept{state}"),
        Value::Arguments(state) => format_ident!("Arguments{state}"),
        Value::Held => format_ident!("Held"),
        Value::Event => format_ident!("Event"),
        Value::Local(sequence, position) => format_ident!("Sequence{sequence}Local{position}"),
    }
}

pub fn type_of(class: &Class, value: Value) -> TokenStream {
    match value {
        Value::Fields(state) => types::part_type(class, state, Part::Fields),
        Value::Kept(state) => class.names.applied(&types::kept_struct(class, state)),
        Value::Arguments(state) => class.names.applied(&types::waiting_struct(class, state)),
        Value::Held => types::part_type(class, ROOT, Part::Held),
        Value::Event => class.names.event_type.clone(),
        Value::Local(sequence, position) => stored_type(class, class.values.locals[sequence][position]),
    }
}

/// The machine's generics, after the lifetime of the references.
fn generics(class: &Class) -> Generics {
    let mut generics = class.model.owner.generics.clone();
    generics.params.insert(0, parse_quote!('__v));
    generics
}

/// The enum as a type, with the lifetime `'__v`.
pub fn enum_type(class: &Class) -> TokenStream {
    let generics = generics(class);
    let arguments = generics.split_for_impl().1;
    quote!(__Value #arguments)
}

/// An `impl` whose `header` names [`enum_type`]. It holds where the machine's own bounds and `bounds` do.
pub fn implement(class: &Class, header: &TokenStream, bounds: &TokenStream, items: &TokenStream) -> TokenStream {
    let generics = &class.model.owner.generics;
    let own = generics.predicates();
    let bounds = class.names.without_self(quote!(#(#own,)* #bounds));
    let keyword = (!bounds.is_empty()).then(|| quote!(where));
    let parameters = generics.listed_for_impl();
    quote!(impl<'__v, #parameters> #header #keyword #bounds { #items })
}

pub fn definition(class: &Class) -> TokenStream {
    let Class { names, layout, values, .. } = class;
    let variants = values.all.iter().map(|value| variant(*value));
    let types = values.all.iter().map(|value| type_of(class, *value));
    let generics = generics(class);
    let bounds = &generics.where_clause;
    let declaration = names.without_self(quote!(#generics #bounds));
    let machine = names.machine_type();

    let state = &names.state_type;
    let time = &names.time_type;
    let remembered = (!layout.remembered.is_empty()).then(|| {
        let states = layout.remembered.iter().map(|state| names.state(*state));
        quote!(const REMEMBERED: &'static [#state] = &[#(#states),*];)
    });
    let ty = enum_type(class);
    let items = quote!(type State = #state; type Time = #time; #remembered);
    let described = implement(class, &quote!(__view::Value for #ty), &TokenStream::new(), &items);
    let of_event = values.all.contains(&Value::Event).then(|| {
        let event = &names.event_type;
        let from = quote!(fn from(__event: &'__v #event) -> Self { Self::Event(__event) });
        implement(class, &quote!(__fsm::From<&'__v #event> for #ty), &TokenStream::new(), &from)
    });
    quote! {
        enum __Value #declaration { #(#variants(&'__v #types),)* Vacant(&'__v #machine) }
        #described
        #of_event
    }
}
