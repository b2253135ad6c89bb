//! Passing the context: as parameters in public, and as one value `__cx` through the engine.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use crate::emit::spelling::number;
use crate::lower::class::Class;
use crate::mixins::outer_names::marked;
use crate::signatures::Passing;
use crate::tokens::{as_generated, generated, name_of, span_of, words};

/// A copy of the value at `place`, of the type `ty`: reborrowed if that is a reference, and otherwise cloned.
pub fn lend(place: &TokenStream, ty: &syn::Type) -> TokenStream {
    match Passing::of(ty) {
        Passing::Exclusive => quote!(&mut *#place),
        Passing::Shared => place.clone(),
        Passing::Owned => quote_spanned!(generated(span_of(ty))=> __fsm::copy_of::<_>(&#place)),
    }
}

fn types(class: &Class) -> impl Iterator<Item = TokenStream> {
    class.model.context.iter().map(|part| class.names.without_self(&part.ty))
}

pub fn variables(class: &Class) -> Vec<Ident> {
    class.model.context.iter().map(|part| as_generated(&part.name)).collect()
}

/// The context as the public traits take it.
pub fn tuple_type(class: &Class) -> TokenStream {
    let types = types(class);
    quote!((#(#types,)*))
}

/// The context as the engine takes it.
pub fn wrapper_type(class: &Class) -> TokenStream {
    let tuple = tuple_type(class);
    quote!(__Context<#tuple>)
}

/// `, name: Type` for each part.
pub fn parameters(class: &Class) -> TokenStream {
    let variables = variables(class);
    let types = types(class);
    quote!(#(, #variables: #types)*)
}

/// The engine's argument, made from variables.
pub fn from_variables(variables: &[Ident]) -> TokenStream {
    quote!(&mut __Context((#(#variables,)*)))
}

/// One part of `__cx`.
pub fn part(class: &Class, part: usize) -> TokenStream {
    let position = number(part);
    lend(&quote!((__cx.0).#position), &class.model.context[part].ty)
}

/// Binds those parts of `__cx` that `code` seems to use. That is only a guess, so each counts as used.
pub fn bindings(class: &Class, code: &TokenStream) -> TokenStream {
    if class.model.context.is_empty() {
        return TokenStream::new();
    }
    let mentioned = words(code);
    // A mixin's argument may have a part under a marked name.
    let names = class
        .model
        .context
        .iter()
        .enumerate()
        .flat_map(|(at, it)| [(at, it.name.clone()), (at, as_generated(&marked(&it.name)))]);
    let parts = names.filter(|(_, name)| mentioned.contains(&name_of(name)));
    let (names, values): (Vec<_>, Vec<_>) = parts.map(|(at, name)| (name, part(class, at))).unzip();
    quote!(#(let #names = #values; let _ = &#names;)*)
}

/// The expression `code`, with the context in scope.
pub fn in_scope(class: &Class, code: TokenStream) -> TokenStream {
    let bindings = bindings(class, &code);
    if bindings.is_empty() { code } else { quote!({ #bindings #code }) }
}
