//! Watches the machines of a Bevy app.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use fsm_inspect::bevy::WatchPlugin;
//!
//! fsm_runtime::stateful! {
//!     #[derive(Component)]
//!     struct Guard;
//!     state Patrolling;
//! }
//!
//! App::new().add_plugins(WatchPlugin::<Guard>::default());
//! ```

use std::collections::HashSet;
use std::marker::PhantomData;

use bevy_app::{App, First, Last, Plugin, PreStartup};
use bevy_ecs::component::Mutable;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimeSystems, Virtual};

use crate::{Inspect, Inspector};

const PORT: u16 = 7070;

/// Watches every machine of the type `M` at the end of each frame, under its entity's [`Name`] or else its number.
///
/// The [`Inspector`] is a resource. Unless the app has inserted one by the time it starts, the plugin makes one, serves
/// it on port 7070 and prints the URL. A pause on the page stops [`Time<Virtual>`].
pub struct WatchPlugin<M>(PhantomData<fn(M)>);

impl<M> Default for WatchPlugin<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<M: Inspect + Component<Mutability = Mutable>> Plugin for WatchPlugin<M> {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<FramePlugin>() {
            app.add_plugins(FramePlugin);
        }
        // A watch changes nothing that another system could see.
        app.add_systems(Last, watch::<M>.before(end_frame).ambiguous_with_all());
    }
}

/// What all types share.
struct FramePlugin;

impl Plugin for FramePlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(PreStartup, serve.run_if(not(resource_exists::<Inspector>)).ambiguous_with_all());
        app.add_systems(First, hold_time.before(TimeSystems).ambiguous_with_all());
        app.add_systems(Last, end_frame.ambiguous_with_all());
    }
}

fn serve(mut commands: Commands) -> Result {
    let mut inspector = Inspector::new();
    println!("{}", inspector.serve(PORT)?);
    commands.insert_resource(inspector);
    Ok(())
}

/// A pause of the game's own outlasts the page's.
fn hold_time(inspector: If<Res<Inspector>>, mut time: If<ResMut<Time<Virtual>>>, mut is_holding: Local<bool>) {
    if inspector.is_paused() {
        if !time.is_paused() {
            time.pause();
            *is_holding = true;
        }
    } else if std::mem::take(&mut *is_holding) {
        time.unpause();
    }
}

/// The row of each entity. Of several with one name, the later ones have their number added, and keep that row.
#[derive(Default)]
struct Rows {
    of_entity: EntityHashMap<Row>,
    titles: HashSet<String>,
}

struct Row {
    name: Option<Name>,
    title: String,
}

impl Rows {
    fn keep_only(&mut self, is_current: impl Fn(Entity, Option<&Name>) -> bool) {
        for (_, row) in self.of_entity.extract_if(|entity, row| !is_current(*entity, row.name.as_ref())) {
            self.titles.remove(&row.title);
        }
    }

    fn title(&mut self, entity: Entity, name: Option<&Name>) -> &str {
        let row = self.of_entity.entry(entity).or_insert_with(|| {
            let title = match name {
                Some(name) if self.titles.contains(name.as_str()) => format!("{name} ({entity})"),
                Some(name) => name.to_string(),
                None => entity.to_string(),
            };
            self.titles.insert(title.clone());
            Row { name: name.cloned(), title }
        });
        &row.title
    }
}

fn watch<M: Inspect + Component<Mutability = Mutable>>(
    mut inspector: If<ResMut<Inspector>>,
    mut machines: Query<(Entity, Option<&Name>, &mut M)>,
    mut rows: Local<Rows>,
) {
    rows.keep_only(|entity, name| machines.get(entity).is_ok_and(|(_, current, _)| current == name));
    for (entity, name, mut machine) in &mut machines {
        inspector.watch(rows.title(entity, name), machine.bypass_change_detection());
    }
}

fn end_frame(mut inspector: If<ResMut<Inspector>>) {
    inspector.end_frame();
}
