//! State machines for games: states with their own fields, methods, timers and components. Their code can wait like a
//! coroutine, and the machine can still be cloned and saved.
//!
//! There are three ways in, which share one grammar:
//!
//! - [`stateful!`] declares a struct together with its states. Start here.
//! - [`#[derive(StateMachine)]`](macro@StateMachine) on a struct adds the same items to one that you already have.
//! - The same derive on a fieldless enum makes a constant table: one byte, no branches, whole crowds at once.
//!
//! [`mixin!`] names items that several machines share. The generated methods are inherent, so the traits here are only
//! for generic code. The crate is `no_std`. The manual is the folder `docs` of the repository.
//!
//! | Feature | Adds |
//! |---|---|
//! | `alloc` | On by default. A queue that grows when it must, and `journal;`. Without it nothing allocates. |
//! | `serde` | Exact saves, also without `std`. |
//! | `hecs`, `bevy` | The modules of those names, which keep entities' components in step with their states. |
//! | `simd` | Vector code for crowds of table machines, chosen at run time. |
//! | `tracing` | A report of each transition and each ignored event. |
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "inspect")]
extern crate std;

mod borrows;
pub mod chart;
mod diagram;
mod ecs;
mod engine;
mod mixin;
mod outcome;
#[cfg(feature = "inspect")]
#[doc(hidden)]
pub mod probe;
mod report;
#[cfg(feature = "serde")]
mod serde;
mod support;
mod table;
mod traits;
#[doc(hidden)]
pub mod view;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use chart::Chart;
#[cfg(feature = "bevy")]
pub use ecs::bevy;
pub use ecs::components::{Holds, Provide};
#[cfg(feature = "hecs")]
pub use ecs::hecs;
#[cfg(feature = "alloc")]
pub use engine::journal::Change;
#[doc = include_str!("derive.md")]
pub use fsm_macros::StateMachine;
pub use mixin::mixin;
pub use outcome::{GotoError, Outcome};
pub use traits::{Control, Receive, StateMachine, Tick};

#[doc = include_str!("stateful.md")]
#[macro_export]
macro_rules! stateful {
    // Passing `$crate` keeps the expansion working when the dependency is renamed.
    ($($input:tt)*) => {
        $crate::__private::stateful! { [$crate] [] $($input)* }
    };
}
