//! Has the compiler refuse a component's type that is spelled in two ways.
//!
//! The macro takes those for two types, so one provider would remove the component that another has given.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::lower::class::Class;
use crate::signatures::generic_name;
use crate::tokens::{generated, name_of, span_of, words};

/// An `impl` for each type, of which two conflict if their types are the same.
///
/// The stand-in for a type with a mistake would conflict with any, so a machine that `has_errors` gets none.
pub fn check(class: &Class, has_errors: bool) -> Option<TokenStream> {
    let Class { model, names, components, .. } = class;
    let parameters = model.owner.generics.params.iter().map(|parameter| name_of(generic_name(parameter))).collect();
    let types = components.types.iter().map(|ty| names.without_self(&model.providers[ty.providers[0]].ty));
    // A type with a parameter may be any other, so its `impl` would always conflict.
    let impls: Vec<_> = types
        .filter(|ty| words(ty).is_disjoint(&parameters))
        .map(|ty| quote_spanned!(generated(span_of(&ty))=> impl __SpellEachComponentTypeInOneWay for #ty {}))
        .collect();
    (impls.len() > 1 && !has_errors)
        .then(|| quote!(#[allow(dead_code)] trait __SpellEachComponentTypeInOneWay {} #(#impls)*))
}
