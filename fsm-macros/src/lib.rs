//! The macros behind `fsm-runtime`. Depend on that crate, which re-exports them.
//!
//! Data flows one way: tokens, then `syntax`, then `model`, which `checks` reads and `codegen` turns into code.
#![forbid(unsafe_code)]
// `code!` takes a step for each token of a template.
#![recursion_limit = "1024"]

#[macro_use]
mod template;

mod checks;
mod codegen;
mod expand;
mod lists;
mod mistakes;
mod model;
mod rust;
mod syntax;
mod text;
mod tokens;

use proc_macro::TokenStream;

const TRACING: bool = cfg!(feature = "tracing");

/// What `fsm_runtime::stateful!` expands to.
#[doc(hidden)]
#[proc_macro]
pub fn stateful(input: TokenStream) -> TokenStream {
    expand::stateful(input.into()).into()
}

// Documented where `fsm-runtime` re-exports it, so that its examples can run.
#[proc_macro_derive(StateMachine, attributes(machine, state, on, initial))]
pub fn derive_state_machine(input: TokenStream) -> TokenStream {
    expand::derive(input.into()).into()
}

/// Goes on with a derive once the compiler has evaluated a `#[cfg]` inside `#[machine(..)]`.
#[doc(hidden)]
#[proc_macro]
pub fn resume_derive(input: TokenStream) -> TokenStream {
    expand::resume_derive(input.into()).into()
}
