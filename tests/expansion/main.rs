//! Tests of the macros as functions from tokens to tokens.
//!
//! A proc-macro crate can export nothing but macros, so its modules are compiled into this test.
#![recursion_limit = "1024"]

#[macro_use]
#[path = "../../fsm-macros/src/template/mod.rs"]
mod template;

#[path = "../../fsm-macros/src/checks/mod.rs"]
mod checks;
#[path = "../../fsm-macros/src/codegen/mod.rs"]
mod codegen;
#[path = "../../fsm-macros/src/expand.rs"]
mod expand;
#[path = "../../fsm-macros/src/lists/mod.rs"]
mod lists;
#[path = "../../fsm-macros/src/mistakes.rs"]
mod mistakes;
#[path = "../../fsm-macros/src/model/mod.rs"]
mod model;
#[path = "../../fsm-macros/src/rust/mod.rs"]
mod rust;
#[path = "../../fsm-macros/src/syntax/mod.rs"]
mod syntax;
#[path = "../../fsm-macros/src/text.rs"]
mod text;
#[path = "../../fsm-macros/src/tokens.rs"]
mod tokens;

mod large;
mod limits;
mod mutations;
mod rust_syntax;
mod snapshots;
mod templates;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

const TRACING: bool = false;

/// Expands the content of a `stateful!`, or an item that starts with `#[machine(..)]`.
///
/// Each `cfg` is taken to hold, as the compiler might decide.
fn expand(input: &TokenStream) -> TokenStream {
    let is_derive = is_derive(input);
    if is_derive && !input.to_string().contains("cfg") {
        return expand::derive(input.clone());
    }
    let header = quote!([::fsm_runtime] [true true true true true true true true]);
    if is_derive { expand::resume_derive(quote!(#header #input)) } else { expand::stateful(quote!(#header #input)) }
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
