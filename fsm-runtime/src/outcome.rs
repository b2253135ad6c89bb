//! What `send` and `try_goto` report.

use core::fmt;

/// What became of an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// A transition with a target took it.
    Transitioned,
    /// An action ran, and no state was left or entered.
    Handled,
    /// No active state had a transition for it whose guard held.
    Ignored,
    /// It was sent within a step, and runs before that step returns. Or a `buffer` has kept it for later.
    Queued,
}

/// The error of `try_goto`: the target, or a state around it, cannot be entered without arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GotoError {
    pub(crate) target: &'static str,
    /// The state that needs arguments.
    pub(crate) missing_arguments: &'static str,
}

impl fmt::Display for GotoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, missing_arguments: outer } = self;
        if target == outer {
            write!(f, "`{target}` cannot be entered by name alone: it needs arguments")
        } else {
            write!(f, "`{target}` cannot be entered by name alone: it lies in `{outer}`, which needs arguments")
        }
    }
}

impl core::error::Error for GotoError {}
