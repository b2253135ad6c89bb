//! What all the generated public methods have in common.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::emit::spelling::unless_replaced;
use crate::lower::class::Class;

/// A public method, unless the user has replaced it.
pub fn method(class: &Class, name: &str, doc: &str, signature_and_body: &TokenStream) -> Option<TokenStream> {
    let vis = &class.names.vis;
    let ident = format_ident!("{name}");
    unless_replaced(class.names, name, quote!(#[doc = #doc] #[inline] #vis fn #ident #signature_and_body))
}

/// A parameter that no part of the context can collide with.
pub fn parameter(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
