//! State machines for games: states with their own fields, methods, timers and components.
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(any(feature = "bevy", feature = "hecs"))]
extern crate alloc;

#[cfg(feature = "bevy")]
pub mod bevy;
pub mod chart;
mod components;
mod engine;
#[cfg(feature = "hecs")]
pub mod hecs;
mod outcome;
#[cfg(feature = "serde")]
mod saves;
mod support;
mod table;
mod traits;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use chart::Chart;
pub use components::{Holds, Provide};
pub use fsm_macros::StateMachine;
pub use outcome::{GotoError, Outcome};
pub use traits::{Control, Receive, StateMachine, Tick};

/// Declares a struct whose states have their own fields, methods, hooks, timers and components.
#[macro_export]
macro_rules! stateful {
    // Passing `$crate` keeps the expansion working when the dependency is renamed.
    ($($input:tt)*) => {
        $crate::__private::stateful! { [$crate] [] $($input)* }
    };
}
