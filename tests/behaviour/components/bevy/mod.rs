//! Machines in a Bevy app.

mod arrivals;
mod context;
mod entities;
mod neighbours;
mod observers;
#[cfg(feature = "serde")]
mod replacements;
mod rollback;
mod screens;
mod steps;
mod sync;
mod ticking;
mod visits;

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_app::{App, Plugins};
use bevy_ecs::prelude::*;

fn app_with<Marker>(plugins: impl Plugins<Marker>) -> App {
    let mut app = App::new();
    app.add_plugins(plugins);
    app
}

/// Queues commands, and applies them.
fn command(app: &mut App, queue: impl FnOnce(&mut Commands)) {
    queue(&mut app.world_mut().commands());
    app.world_mut().flush();
}

fn panic_message(work: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(work)).unwrap_err().downcast().unwrap()
}
