//! The entry points of the macros behind `fsm-runtime`. Depend on that crate, which re-exports them.

use fsm_macros_core::{Options, expand};
use proc_macro::TokenStream;

const OPTIONS: Options = Options {
    alloc: cfg!(feature = "alloc"),
    bevy: cfg!(feature = "bevy"),
    inspect: cfg!(feature = "inspect"),
    serde: cfg!(feature = "serde"),
    tracing: cfg!(feature = "tracing"),
};

/// What `fsm_runtime::stateful!` expands to.
#[doc(hidden)]
#[proc_macro]
pub fn stateful(input: TokenStream) -> TokenStream {
    expand::stateful(input.into(), OPTIONS).into()
}

// Documented where `fsm-runtime` re-exports it, so that its examples can run.
#[proc_macro_derive(StateMachine, attributes(machine, state, on, initial, entities))]
pub fn derive_state_machine(input: TokenStream) -> TokenStream {
    expand::derive(input.into(), OPTIONS).into()
}

// Documented where `fsm-runtime` re-exports it.
#[proc_macro]
pub fn mixin(input: TokenStream) -> TokenStream {
    expand::mixin(input.into()).into()
}

/// Goes on with a machine once its mixins have added their items to the input.
#[doc(hidden)]
#[proc_macro]
pub fn resume(input: TokenStream) -> TokenStream {
    expand::resume(input.into(), OPTIONS).into()
}

/// Goes on with a machine once the compiler has evaluated its `cfg` conditions.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn resume_with_conditions(_: TokenStream, item: TokenStream) -> TokenStream {
    expand::resume_with_conditions(item.into(), OPTIONS).into()
}
