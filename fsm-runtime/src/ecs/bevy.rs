//! Machines as components and resources in a Bevy app. Needs the feature `bevy`, which is for Bevy 0.20.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use fsm_runtime::bevy::{MachinePlugin, send};
//! use fsm_runtime::stateful;
//!
//! #[derive(Component)]
//! struct Speed(f32);
//!
//! stateful! {
//!     #[derive(Component)]
//!     struct Brain;
//!     events { Noise }
//!     clock u32;
//!     state Asleep { on Noise => Patrol; }
//!     state Patrol { component walk: Speed = Speed(1.0); after 60 => Asleep; }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins(MachinePlugin::<Brain>::default().ticking());
//! let guard = app.world_mut().spawn(Brain::new()).id();
//! app.world_mut().commands().entity(guard).queue(send(BrainEvent::Noise));
//! app.world_mut().flush();
//! app.update();
//! assert!(app.world().entity(guard).contains::<Speed>());
//! ```

use ::{bevy_app, bevy_ecs, bevy_reflect, bevy_time};

#[path = "glue/bevy/mod.rs"]
pub(crate) mod glue;

pub use glue::*;
