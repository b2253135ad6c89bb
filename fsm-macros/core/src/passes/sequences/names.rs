//! The names in the code that the pass writes.
//!
//! Around the pieces there must also be `__next` for the sequence's next wait, `__dt`, `__cue`, and the label
//! `'__piece`, whose value is the piece to go on with.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::flow::VariableId;
use crate::tokens::generated;

/// The variant of a frame at the wait with this position.
pub fn wait_variant(position: usize) -> Ident {
    format_ident!("Wait{}", position + 1)
}

/// The field in which a wait for a named sequence holds that sequence.
pub fn called_field() -> Ident {
    format_ident!("__called")
}

/// The field in which a wait holds one of its arms.
pub fn arm_field(arm: usize) -> Ident {
    format_ident!("__arm_{arm}")
}

/// The `Option` in which the arms of a wait stay until its condition has bound its variables.
pub fn arms_holder(position: usize) -> Ident {
    format_ident!("__arms_{position}")
}

/// Stands for a statement that binds the pattern of the event at hand.
pub fn bind_event() -> Ident {
    format_ident!("__fsm_bind_event")
}

/// What the pieces return. A `return` that a macro hides would skip a `defer` or a result, so there it cannot compile.
pub fn returned(has_defers: bool, has_result: bool) -> Option<TokenStream> {
    (has_defers || has_result).then(|| quote!(__fsm::ReturnMustNotBeInAMacro))
}

/// The `Option` in which a variable's value passes between pieces.
pub(super) fn holder(variable: VariableId) -> Ident {
    format_ident!("__local_{variable}")
}

/// The same for a guard that no code names any more.
pub(super) fn guard_holder(variable: VariableId) -> Ident {
    format_ident!("__held_{variable}")
}

/// The `Option` in which a piece keeps such a guard.
pub(super) fn held_guard(variable: VariableId) -> Ident {
    format_ident!("__guard_{variable}")
}

/// The `Option` that passes the value of an expression with waits.
pub(super) fn value_holder(value: usize) -> Ident {
    format_ident!("__value_{value}")
}

/// The name to which a wait's stored value of a variable is bound.
pub(super) fn stored_value(variable: VariableId) -> Ident {
    format_ident!("__stored_{variable}")
}

/// Stands for a variable where another has taken its name.
pub(super) fn hidden(variable: VariableId) -> Ident {
    format_ident!("__fsm_hidden_{variable}")
}

/// Stands for the item that makes [`hidden`] work.
pub(super) fn remember(variable: VariableId) -> Ident {
    format_ident!("__fsm_remember_{variable}")
}

/// The marker through which the compiler infers the type of the counter that runs over `range`.
///
/// It points at the `for`, so that a type which cannot be stored is reported there.
pub(super) fn type_marker(range: VariableId, keyword: Span) -> Ident {
    format_ident!("__type_{range}", span = generated(keyword))
}
