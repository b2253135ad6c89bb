//! Tests of the macros as functions from tokens to tokens.

mod large;
mod limits;
mod mutations;
mod snapshots;

use fsm_macros_core::{Options, expand};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// Expands the content of a `stateful!`, or an item that starts with `#[machine(..)]`.
///
/// Each `cfg` is taken to hold, as the compiler might decide.
fn expand(input: &TokenStream) -> TokenStream {
    let (is_derive, options) = (is_derive(input), Options { serde: true, tracing: false });
    if is_derive && !input.to_string().contains("cfg") {
        return expand::derive(input.clone(), options);
    }
    let header = quote!([::fsm_runtime] [true true true true true true true true]);
    if is_derive {
        expand::resume_derive(quote!(#header #input), options)
    } else {
        expand::stateful(quote!(#header #input), options)
    }
}

fn is_derive(input: &TokenStream) -> bool {
    input.clone().into_iter().nth(1).is_some_and(|attr| attr.to_string().starts_with("[machine"))
}

/// An error stands at the top level, or in the array type that stands in for mistaken code.
fn has_errors(output: &TokenStream) -> bool {
    output.clone().into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == "compile_error",
        TokenTree::Group(array) => array.delimiter() == Delimiter::Bracket && has_errors(&array.stream()),
        _ => false,
    })
}

fn lex(source: &str) -> TokenStream {
    source.parse().expect("balanced tokens")
}
