//! Machines that are cloned, moved, replaced or loaded.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_reflect::{FromReflect, PartialReflect, Reflect};
use fsm_runtime::bevy::{MachinePlugin, resync};
use fsm_runtime::stateful;

use super::{app_with, command};
use crate::components::fixtures::BrainState::*;
use crate::components::fixtures::{Brain, BrainState, Shield, Speed, brain_in};

fn spawned(state: BrainState) -> (App, Entity) {
    let mut app = app_with(MachinePlugin::<Brain>::default());
    let entity = app.world_mut().spawn(brain_in(state)).id();
    app.update();
    (app, entity)
}

/// The speed and the shield after the next frame.
fn next_gear(app: &mut App, entity: Entity) -> (Option<i32>, Option<i32>) {
    app.update();
    (app.world().get(entity).map(|Speed(speed)| *speed), app.world().get(entity).map(|Shield(shield)| *shield))
}

fn go(app: &mut App, entity: Entity, state: BrainState) {
    app.world_mut().get_mut::<Brain>(entity).unwrap().goto(state);
}

#[test]
fn a_clone_keeps_what_was_cloned_and_gets_the_rest() {
    let (mut app, entity) = spawned(Guard);
    app.world_mut().entity_mut(entity).insert((Shield(7), Speed(7), Disabled));
    let clone = app.world_mut().entity_mut(entity).clone_and_spawn_with_opt_out(|cloner| _ = cloner.deny::<Speed>());
    assert_eq!(next_gear(&mut app, clone), (Some(1), Some(7)));
}

#[test]
fn a_clone_taken_between_a_transition_and_its_sync_follows_the_new_state() {
    let (mut app, entity) = spawned(Guard);
    go(&mut app, entity, Flee);
    let clone = app.world_mut().entity_mut(entity).clone_and_spawn();
    assert_eq!(next_gear(&mut app, clone), (Some(9), None));
}

#[test]
fn a_clone_taken_between_an_assignment_and_its_sync_follows_the_new_machine() {
    let (mut app, entity) = spawned(Flee);
    let snapshot = *app.world().get::<Brain>(entity).unwrap();
    go(&mut app, entity, Guard);
    app.update();
    *app.world_mut().get_mut::<Brain>(entity).unwrap() = snapshot;
    let clone = app.world_mut().entity_mut(entity).clone_and_spawn();
    assert_eq!(next_gear(&mut app, clone), (Some(9), None));
}

#[test]
fn no_kind_of_spawn_strips_a_component() {
    let (mut app, entity) = spawned(Patrol);
    let synced = *app.world().get::<Brain>(entity).unwrap();
    for brain in [Brain::new(), synced] {
        let entity = app.world_mut().spawn((brain, Shield(5))).id();
        assert_eq!(next_gear(&mut app, entity), (Some(1), Some(5)));
    }
}

#[test]
fn a_component_that_is_spawned_with_a_new_machine_keeps_its_value() {
    let (mut app, _) = spawned(Patrol);
    let together = app.world_mut().spawn((Brain::new(), Speed(5))).id();
    let apart = app.world_mut().spawn(Speed(5)).id();
    assert_eq!(next_gear(&mut app, together), (Some(5), None));
    app.world_mut().entity_mut(apart).insert(Brain::new());
    assert_eq!(next_gear(&mut app, apart), (Some(1), None));
}

#[test]
fn a_replacement_inherits_nothing() {
    let (mut app, entity) = spawned(Guard);
    app.world_mut().entity_mut(entity).insert((Shield(-1), Speed(4))).insert(Brain::new()).insert(Brain::new());
    go(&mut app, entity, Asleep);
    assert_eq!(next_gear(&mut app, entity), (None, None));
    go(&mut app, entity, Guard);
    assert_eq!(next_gear(&mut app, entity), (Some(1), Some(2)));
}

#[test]
fn a_replacement_leaves_what_the_old_machine_did_not_add() {
    let (mut app, entity) = spawned(Patrol);
    app.world_mut().entity_mut(entity).insert(Shield(5)).insert(brain_in(Asleep));
    assert_eq!(next_gear(&mut app, entity), (None, Some(5)));
}

#[test]
fn a_snapshot_that_is_inserted_keeps_the_values_restored_with_it() {
    let (mut app, entity) = spawned(Guard);
    let snapshot = *app.world().get::<Brain>(entity).unwrap();
    go(&mut app, entity, Flee);
    app.update();
    app.world_mut().entity_mut(entity).insert((snapshot, Speed(4)));
    assert_eq!(next_gear(&mut app, entity), (Some(4), Some(2)));
}

#[test]
fn a_resync_after_a_replacement_still_keeps_what_is_wanted() {
    let (mut app, entity) = spawned(Guard);
    command(&mut app, |commands| {
        _ = commands.entity(entity).insert((brain_in(Guard), Shield(-1))).queue(resync::<Brain>)
    });
    assert_eq!(next_gear(&mut app, entity), (Some(1), Some(-1)));
}

#[test]
fn a_machine_that_is_taken_out_and_put_back_changes_nothing() {
    let (mut app, entity) = spawned(Guard);
    let mut held = app.world_mut().entity_mut(entity);
    let brain = held.insert(Shield(-1)).remove::<Speed>().take::<Brain>().unwrap();
    held.insert(brain);
    assert_eq!(next_gear(&mut app, entity), (None, Some(-1)));
}

#[test]
fn a_provider_beside_the_struct_restores_a_required_component() {
    #[derive(Component, Default, Debug, PartialEq)]
    enum Visibility {
        #[default]
        Inherited,
        Hidden,
    }

    stateful! {
        #[derive(Component, Reflect)]
        #[require(Visibility)]
        struct Ghost;
        component shown: Visibility = Visibility::Inherited;
        with shown;
        state Haunting;
        state Faded { component hidden: Visibility = Visibility::Hidden; }
    }

    let mut app = app_with(MachinePlugin::<Ghost>::default());
    let loaded = Ghost::from_reflect(&*Ghost::new().to_dynamic().unwrap()).unwrap();
    for ghost in [Ghost::new(), loaded] {
        let entity = app.world_mut().spawn(ghost).id();
        app.update();
        assert_eq!(app.world().get(entity), Some(&Visibility::Inherited));
        for (state, wanted) in [(GhostState::Faded, Visibility::Hidden), (GhostState::Haunting, Visibility::Inherited)]
        {
            app.world_mut().get_mut::<Ghost>(entity).unwrap().goto(state);
            app.update();
            assert_eq!(app.world().get(entity), Some(&wanted));
        }
    }
}
