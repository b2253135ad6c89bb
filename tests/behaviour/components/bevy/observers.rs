//! `Entered` and `Exited`.

use bevy_app::App;
use bevy_ecs::prelude::*;
use fsm_runtime::bevy::{Entered, Exited, MachinePlugin, send};
use fsm_runtime::stateful;

use super::app_with;
use crate::components::fixtures::Speed;

stateful! {
    #[derive(Component)]
    struct Diver;
    events { Surface }
    clock u32;
    journal;
    state Afloat { after 1 => Under; }
    state Under {
        component swim: Speed = Speed(1);
        on Surface => Afloat;
        state Sinking { after 0 => Deep; }
        state Deep;
    }
}

#[derive(Resource, Default)]
struct Heard(Vec<String>);

fn listening() -> (App, Entity) {
    let mut app = app_with(MachinePlugin::<Diver>::default().ticking());
    app.init_resource::<Heard>();
    app.add_observer(|on: On<Entered<Diver>>, mut heard: ResMut<Heard>| heard.0.push(format!("+{}", on.state)));
    app.add_observer(|on: On<Exited<Diver>>, mut heard: ResMut<Heard>| heard.0.push(format!("-{}", on.state)));
    let diver = app.world_mut().spawn(Diver::new()).id();
    (app, diver)
}

fn next_frame(app: &mut App) -> String {
    app.update();
    std::mem::take(&mut app.world_mut().resource_mut::<Heard>().0).join(" ")
}

#[test]
fn parents_and_brief_states_are_heard_once_and_after_the_edits() {
    let (mut app, diver) = listening();
    app.world_mut().entity_mut(diver).observe(
        |_: On<Exited<Diver>>, swimming: Query<&Speed>, mut heard: ResMut<Heard>| {
            heard.0.push(swimming.count().to_string());
        },
    );
    assert_eq!(next_frame(&mut app), "+Afloat -Afloat 1 +Under +Sinking -Sinking 1 +Deep");
    assert_eq!(next_frame(&mut app), "");
}

#[test]
fn a_transition_that_an_observer_causes_is_heard_after_the_notes_that_were_waiting() {
    let (mut app, _) = listening();
    app.add_observer(|on: On<Entered<Diver>>, mut commands: Commands, mut has_sent: Local<bool>| {
        if on.state == DiverState::Under && !std::mem::replace(&mut *has_sent, true) {
            commands.entity(on.entity).queue(send(DiverEvent::Surface));
        }
    });
    assert_eq!(next_frame(&mut app), "+Afloat -Afloat +Under +Sinking -Sinking +Deep -Deep -Under +Afloat");
}

#[test]
fn nothing_more_is_heard_of_an_entity_that_an_observer_has_despawned() {
    let (mut app, _) = listening();
    app.world_mut().spawn(Diver::new());
    app.add_observer(|on: On<Exited<Diver>>, mut commands: Commands| commands.entity(on.entity).despawn());
    assert_eq!(next_frame(&mut app), "+Afloat +Afloat -Afloat -Afloat");
}
