//! Machines stored as components in a [`hecs::World`]. Needs the feature `hecs`, which is for hecs 0.11.
//!
//! ```
//! use fsm_runtime::stateful;
//!
//! struct Speed(f32);
//!
//! stateful! {
//!     struct Brain;
//!     state Patrol { component walk: Speed = Speed(1.0); }
//!     state Asleep;
//! }
//!
//! let mut world = hecs::World::new();
//! let guard = world.spawn((Brain::new(),));
//! fsm_runtime::hecs::sync::<Brain>(&mut world);
//! assert!(world.satisfies::<&Speed>(guard));
//!
//! for brain in world.query_mut::<&mut Brain>() {
//!     brain.goto(Brain::Asleep);
//! }
//! fsm_runtime::hecs::sync::<Brain>(&mut world);
//! assert!(!world.satisfies::<&Speed>(guard));
//! ```

use ::hecs;

#[path = "glue/hecs.rs"]
mod glue;

pub use glue::*;
