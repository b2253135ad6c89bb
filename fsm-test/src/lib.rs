//! Tries every way to play a state machine of `fsm-runtime`, and finds panics, broken rules, dead ends, and old saves
//! that a patch has spoilt. Each comes with the shortest list of moves that leads to it.
//!
//! ```
//! fsm_runtime::stateful! {
//!     #[derive(Debug, Clone)]
//!     struct Chest { has_key: bool = true }
//!     events { Open, DropKey }
//!     on DropKey => { self.has_key = false; }
//!     state Shut { on Open if self.has_key => Opened; }
//!     state Opened { after 2.0 => Shut; }
//! }
//!
//! let failure = fsm_test::Explorer::new(Chest::new())
//!     .events(ChestEvent::ALL)
//!     .ticks([0.5])
//!     .can_always_reach(ChestState::Opened)
//!     .run()
//!     .unwrap_err();
//! assert_eq!(failure.moves(), ["DropKey"]);
//! ```
//!
//! Start at [`Explorer`]. The manual's page is `docs/testing.md` in the repository.
//!
//! | Feature | Adds |
//! |---|---|
//! | `page` | Writing a failure or a report as the page of `fsm-inspect`. It does not build that crate's server. |
#![warn(missing_docs)]

mod coverage;
mod explorer;
mod failure;
mod graph;
#[cfg(feature = "page")]
mod page;
mod panics;
mod plan;
mod player;
mod random;
mod report;
mod route;
mod run;
mod saves;
mod search;
mod shorten;
mod words;

pub use explorer::Explorer;
pub use failure::Failure;
#[cfg(feature = "page")]
pub use fsm_inspect::Inspector;
pub use report::Report;
