//! The glue for Bevy. Each file takes Bevy's crates from here, where Bevy's derives find them too.

mod arrivals;
mod commands;
mod context;
pub(crate) mod entities;
mod entity;
mod observers;
mod plugin;
mod reflect;
mod screens;
mod sync;

pub use commands::{detach, resync, send, send_to_resource};
pub use context::Lender;
pub use entity::Machine;
pub use observers::{Entered, Exited, Resumed, Suspended};
pub use plugin::{MachinePlugin, MachineSync};
pub use screens::{DespawnOnExit, in_state};
pub use sync::sync;

use super::{bevy_app, bevy_ecs, bevy_reflect, bevy_time};
pub use crate::ecs::hosting::{EventOf, StateOf, Step};
