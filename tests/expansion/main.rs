//! Tests of the macros as functions from tokens to tokens.

mod bodies;
mod large;
mod limits;
mod mutations;
mod snapshots;
mod syntax;

use fsm_macros_core::{Options, expand};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// What the compiler would say about the conditions and the mixin in `machines/everything.txt`.
fn answers() -> TokenStream {
    quote! {
        holds(test)
        mixin((parts::Mortal) (Home, stun) { on Hit(0) => Stunned; state Stunned { after stun * 2 => Home; } })
    }
}

/// Expands the content of a `stateful!`, or an item that starts with `#[machine(..)]`.
fn expand(input: &TokenStream) -> TokenStream {
    let (form, answers) = (if is_derive(input) { quote!(derive) } else { quote!(stateful) }, answers());
    expand::resume(
        quote!(#form [::fsm_runtime] { #input } #answers),
        Options { alloc: true, bevy: false, inspect: false, serde: true, tracing: false },
    )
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
