//! Watch the state machines of `fsm-runtime` in a browser: a live chart, their values, a timeline to go back in, and
//! the reason why an event did nothing.
//!
//! ```
//! fsm_runtime::stateful! {
//!     struct Lamp;
//!     state Off { after 0.5 => On; }
//!     state On { after 0.5 => Off; }
//! }
//!
//! let mut inspector = fsm_inspect::Inspector::new();
//! println!("{}", inspector.serve(0)?);
//!
//! let mut lamp = Lamp::new();
//! for _ in 0..100 {
//!     if !inspector.is_paused() {
//!         lamp.tick(1.0 / 60.0);
//!     }
//!     inspector.watch("lamp", &mut lamp);
//!     inspector.end_frame();
//! }
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! [`Inspector`] is the whole interface. With the feature `bevy`, the module of that name has a plugin that drives it.
//! Without the default feature `serve`, there is no server, and pages are only written to files.
#![warn(missing_docs)]
#![cfg_attr(not(feature = "serve"), allow(dead_code, reason = "only the server sends commands and queries"))]

#[cfg(feature = "bevy")]
pub mod bevy;
mod control;
mod inspector;
mod kind;
mod layout;
mod listener;
mod note;
mod page;
mod recording;
mod roster;
#[cfg(feature = "serve")]
mod server;
mod shared;
mod snapshot;
mod update;

pub use fsm_runtime::probe::Inspect;
pub use inspector::Inspector;
