//! Small pieces of Rust that many emitters write.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Meta, MetaList};

use crate::attributes::MetaExt;
use crate::lower::Names;
use crate::lower::class::Reads;
use crate::signatures::{GenericsExt, ParameterKind};

pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// A tuple, or the item itself if there is only one.
pub fn tuple(items: impl IntoIterator<Item: ToTokens>) -> TokenStream {
    match &items.into_iter().collect::<Vec<_>>()[..] {
        [only] => only.to_token_stream(),
        items => quote!((#(#items),*)),
    }
}

/// An inherent `impl` with the struct's generics.
pub fn inherent_impl(names: &Names, ty: &TokenStream, items: &TokenStream) -> TokenStream {
    let (parameters, _, bounds) = names.model.owner.generics.split_for_impl();
    let bounds = names.without_self(bounds);
    quote!(impl #parameters #ty #bounds { #items })
}

/// The `impl` of a trait, with the struct's generics.
pub fn trait_impl(names: &Names, of: &TokenStream, ty: &TokenStream, items: &TokenStream) -> TokenStream {
    let block = inherent_impl(names, &quote!(#of for #ty), items);
    quote!(#[automatically_derived] #block)
}

/// The `impl` of a trait that, as with a derive, every type parameter must have too.
///
/// It is not marked as derived, so a field that only `Debug` reads counts as used.
pub fn derived_impl(names: &Names, of: &TokenStream, ty: &TokenStream, items: &TokenStream) -> TokenStream {
    let generics = &names.model.owner.generics;
    let parameters = generics.split_for_impl().0;
    let own = generics.predicates();
    let types = generics.of_kind(&[ParameterKind::Type]);
    let bounds = names.without_self(quote!(#(#own,)* #(#types: #of,)*));
    let keyword = (!bounds.is_empty()).then(|| quote!(where));
    quote!(impl #parameters #of for #ty #keyword #bounds { #items })
}

/// `item`, unless the user has written a method of this name in the machine.
pub fn unless_replaced(names: &Names, name: &str, item: TokenStream) -> Option<TokenStream> {
    names.model.method_named(name).is_none().then_some(item)
}

pub fn is_doc(attr: &Attribute) -> bool {
    attr.is("doc")
}

pub fn is_lint_level(attr: &Attribute) -> bool {
    attr.is_among(&["allow", "expect", "warn", "deny"])
}

/// The lint levels among `attrs`, to repeat on generated items. Not every copy could meet an `expect`.
pub fn lint_levels(attrs: &[Attribute]) -> TokenStream {
    let repeat = |attr: &Attribute| match &attr.meta {
        Meta::List(MetaList { tokens, .. }) if attr.is("expect") => quote!(#[allow(#tokens)]),
        _ => quote!(#attr),
    };
    attrs.iter().filter(|attr| is_lint_level(attr)).map(repeat).collect()
}

/// The user's doc comments, or else `fallback`, so that `missing_docs` has nothing to say.
pub fn docs_or(attrs: &[Attribute], fallback: impl FnOnce() -> String) -> TokenStream {
    if attrs.iter().any(is_doc) {
        let docs = attrs.iter().filter(|attr| is_doc(attr));
        return quote!(#(#docs)*);
    }
    let fallback = fallback();
    quote!(#[doc = #fallback])
}

/// The engine's constant `name`, which says what one kind of condition reads, unless it keeps its default.
pub fn reads(name: &TokenStream, reads: Reads) -> Option<TokenStream> {
    let value = match reads {
        Reads::Nothing => return None,
        Reads::Fields => quote!(FIELDS),
        Reads::Clocks => quote!(CLOCKS),
    };
    Some(quote!(const #name: ::core::primitive::u8 = __fsm::Reads::#value;))
}
