//! The plugin.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, Virtual};
use fsm_inspect::Inspector;
use fsm_inspect::bevy::WatchPlugin;
use fsm_runtime::stateful;
use serde_json::json;

use crate::reading::Recording;
use crate::server::Client;

stateful! {
    #[derive(Component)]
    struct Guard;
    events { Noise }
    state Calm { on Noise => Alert; }
    state Alert;
}

#[derive(Component)]
struct Torch;

fn app(inspector: Inspector) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, WatchPlugin::<Guard>::default())).insert_resource(inspector);
    app
}

#[test]
fn each_entity_keeps_its_row_as_it_changes_tables() {
    let mut app = app(Inspector::new());
    let world = app.world_mut();
    let first = world.spawn((Guard::new(), Name::new("gate"))).id();
    let second = world.spawn((Guard::new(), Name::new("gate"))).id();
    let nameless = world.spawn(Guard::new()).id();
    app.update();
    let mut entity = app.world_mut().entity_mut(first);
    entity.insert(Torch).get_mut::<Guard>().unwrap().send(GuardEvent::Noise);
    app.update();
    let recording = Recording::of(app.world().resource());
    assert_eq!(recording.names(), ["gate", &format!("gate ({second})"), &nameless.to_string()]);
    assert!(
        recording.story("gate").ends_with(&["Noise", "Calm: Noise", "exited Calm", "entered Alert"].map(String::from))
    );
}

#[test]
fn a_watch_flags_no_change() {
    #[derive(Resource, Default)]
    struct Changes(usize);
    let mut app = app(Inspector::new());
    let count = |changed: Query<(), Changed<Guard>>, mut changes: ResMut<Changes>| changes.0 += changed.count();
    app.init_resource::<Changes>().add_systems(Update, count).world_mut().spawn(Guard::new());
    (0..3).for_each(|_| app.update());
    assert_eq!(app.world().resource::<Changes>().0, 1);
}

#[test]
fn a_pause_stops_virtual_time_and_leaves_the_games_own_pause_alone() {
    let mut inspector = Inspector::new();
    let client = Client::of(&mut inspector);
    let mut app = app(inspector);
    let paused_after = |app: &mut App, command: &str| {
        client.command(json!({ "command": command }));
        [(); 2].map(|()| {
            app.update();
            app.world().resource::<Time<Virtual>>().is_paused()
        })
    };
    assert_eq!(paused_after(&mut app, "pause"), [true, true]);
    assert_eq!(paused_after(&mut app, "step"), [false, true]);
    assert_eq!(paused_after(&mut app, "resume"), [false, false]);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    paused_after(&mut app, "pause");
    assert_eq!(paused_after(&mut app, "resume"), [true, true]);
}
