//! Rollback as bevy_ggrs does it: a system for each type, in no order, that calls `clone_from`, inserts or removes.

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use fsm_runtime::bevy::{MachinePlugin, sync};

use super::app_with;
use crate::components::fixtures::BrainState::*;
use crate::components::fixtures::{Brain, BrainState, Shield, Speed, brain_in};

type Loader = Box<dyn Fn(&mut World)>;

/// Saves the `C` of `entity`, and gives what loads it.
fn save<C: Component<Mutability = Mutable> + Clone>(app: &App, entity: Entity) -> Loader {
    let saved = app.world().get::<C>(entity).cloned();
    Box::new(move |world| {
        let saved = saved.clone();
        let load = move |mut all: Query<&mut C>, mut commands: Commands| match (all.get_mut(entity), &saved) {
            (Ok(mut component), Some(saved)) => C::clone_from(&mut component, saved),
            (Err(_), Some(saved)) => _ = commands.entity(entity).insert(saved.clone()),
            (_, None) => _ = commands.entity(entity).remove::<C>(),
        };
        world.run_system_once(load).unwrap();
    })
}

fn go(app: &mut App, entity: Entity, state: BrainState) -> (Option<i32>, Option<i32>) {
    app.world_mut().get_mut::<Brain>(entity).unwrap().goto(state);
    app.update();
    (app.world().get(entity).map(|Speed(speed)| *speed), app.world().get(entity).map(|Shield(shield)| *shield))
}

/// A guard whose speed is 4 and whose shield is 7.
fn worn() -> (App, Entity) {
    let mut app = app_with(MachinePlugin::<Brain>::default());
    let entity = app.world_mut().spawn(brain_in(Guard)).id();
    app.update();
    app.world_mut().entity_mut(entity).insert((Speed(4), Shield(7)));
    app.update();
    (app, entity)
}

#[test]
fn components_that_are_rolled_back_too_keep_their_values_in_any_order() {
    for first in 0..3 {
        let (mut app, entity) = worn();
        let mut loaders = [save::<Brain>(&app, entity), save::<Speed>(&app, entity), save::<Shield>(&app, entity)];
        loaders.rotate_left(first);
        go(&mut app, entity, Flee);
        loaders.iter().for_each(|load| load(app.world_mut()));
        sync::<Brain>(app.world_mut());
        assert_eq!(go(&mut app, entity, Steady), (Some(4), Some(7)));
    }
}

#[test]
fn the_machine_may_step_on_before_the_next_sync() {
    let (mut app, entity) = worn();
    let loaders = [save::<Brain>(&app, entity), save::<Speed>(&app, entity), save::<Shield>(&app, entity)];
    go(&mut app, entity, Flee);
    loaders.iter().for_each(|load| load(app.world_mut()));
    assert_eq!(go(&mut app, entity, Asleep), (None, None));
    assert_eq!(go(&mut app, entity, Guard), (Some(4), Some(7)));
}

#[test]
fn a_machine_that_is_rolled_back_alone_keeps_nothing_from_the_future() {
    let (mut app, entity) = worn();
    go(&mut app, entity, Flee);
    let load = save::<Brain>(&app, entity);
    go(&mut app, entity, Guard);
    app.world_mut().entity_mut(entity).insert((Speed(-1), Shield(-1)));
    app.update();
    load(app.world_mut());
    app.update();
    assert_eq!((app.world().get(entity), app.world().get::<Shield>(entity)), (Some(&Speed(9)), None));
    assert_eq!(go(&mut app, entity, Guard), (Some(4), Some(7)));
}
