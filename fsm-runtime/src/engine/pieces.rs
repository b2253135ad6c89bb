//! What the code of a sequence calls once it has been cut into pieces.

pub use super::lanes::{Cue, Lanes, join};
pub use super::rounds::{Rounds, Strides, counter_overflow, narrow, widen};
pub use super::stretch::{cancel, run_lane, run_stretch, take_to_cancel};

/// What the pieces of a sequence with a `defer` or a result return. A `return` that a macro hides would skip those.
pub struct ReturnMustNotBeInAMacro;

/// Drops a value of any type, which no lint minds.
#[inline(always)]
pub fn release<T>(_: T) {}

/// Fails to build if a macro has declared anew a local that must be stored.
///
/// The closure borrows the local as it was before and after the macro, so it holds one pointer only if that is the same.
#[inline(always)]
pub fn check_same_variable<F: FnOnce()>(_names_both: F) {
    const {
        assert!(
            size_of::<F>() == size_of::<&()>(),
            "a macro declares this local anew, and both are needed after a wait: \
             write the `let` in the sequence itself, or give it another name"
        );
    }
}

/// What `?` applies to in a sequence whose result is `R`.
#[diagnostic::on_unimplemented(message = "`?` cannot be applied to `{Self}` in a sequence whose result is `{R}`")]
pub trait Fallible<R> {
    /// What it holds if all went well.
    type Output;
    /// That, or else the sequence's result.
    fn branch(self) -> Result<Self::Output, R>;
}

impl<T, U> Fallible<Option<U>> for Option<T> {
    type Output = T;
    #[inline]
    fn branch(self) -> Result<T, Option<U>> {
        self.ok_or(None)
    }
}

impl<T, E, U, F: From<E>> Fallible<Result<U, F>> for Result<T, E> {
    type Output = T;
    #[inline]
    fn branch(self) -> Result<T, Result<U, F>> {
        self.map_err(|error| Err(error.into()))
    }
}
