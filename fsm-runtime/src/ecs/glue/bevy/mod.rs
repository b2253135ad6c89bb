//! The glue for Bevy. Each file takes Bevy's crates from here, where Bevy's derives find them too.

mod arrival;
mod commands;
mod conditions;
mod context;
mod despawn;
pub(crate) mod entities;
mod entity;
mod layers;
mod neighbours;
mod notes;
mod observers;
mod plugin;
mod reflect;
mod scan;
mod state;
mod sync;
mod ticks;

pub use commands::{detach, resync, send, send_to_resource};
pub use conditions::in_state;
pub use context::Lender;
pub use despawn::DespawnOnExit;
pub use entity::Machine;
pub use observers::{Entered, Exited, Resumed, Suspended};
pub use plugin::{MachinePlugin, MachineSet, MachineSync};
pub use sync::sync;
pub use ticks::TickCount;

use super::{bevy_app, bevy_ecs, bevy_reflect, bevy_time};
pub use crate::ecs::hosting::{EventOf, StateOf};
pub use crate::ecs::step::Step;
