//! The entry points of the macros behind `fsm-runtime`. Depend on that crate, which re-exports them.

use fsm_macros_core::{Options, expand};
use proc_macro::TokenStream;

const OPTIONS: Options = Options { serde: cfg!(feature = "serde"), tracing: cfg!(feature = "tracing") };

/// What `fsm_runtime::stateful!` expands to.
#[doc(hidden)]
#[proc_macro]
pub fn stateful(input: TokenStream) -> TokenStream {
    expand::stateful(input.into(), OPTIONS).into()
}

// Documented where `fsm-runtime` re-exports it, so that its examples can run.
#[proc_macro_derive(StateMachine, attributes(machine, state, on, initial))]
pub fn derive_state_machine(input: TokenStream) -> TokenStream {
    expand::derive(input.into(), OPTIONS).into()
}

/// Goes on with a derive once the compiler has evaluated a `#[cfg]` inside `#[machine(..)]`.
#[doc(hidden)]
#[proc_macro]
pub fn resume_derive(input: TokenStream) -> TokenStream {
    expand::resume_derive(input.into(), OPTIONS).into()
}
