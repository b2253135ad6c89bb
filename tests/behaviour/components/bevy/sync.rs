//! What `sync`, `resync` and `detach` do in a Bevy world.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_app::{App, PostUpdate, Update};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_runtime::bevy::{MachinePlugin, MachineSync, detach, resync, sync};
use fsm_runtime::stateful;

use crate::components::fixtures::BrainState::*;
use crate::components::fixtures::{Badge, Brain, BrainState, Shield, Speed, brain_in};
use crate::components::random::{self, Crowd, Gear, put};

fn world_with(state: BrainState) -> (World, Entity) {
    let mut world = World::new();
    let entity = world.spawn(brain_in(state)).id();
    sync::<Brain>(&mut world);
    (world, entity)
}

fn go(world: &mut World, entity: Entity, state: BrainState) {
    world.get_mut::<Brain>(entity).unwrap().goto(state);
    sync::<Brain>(world);
}

fn gear(world: &World, entity: Entity) -> Gear {
    Gear { speed: world.get(entity).copied(), shield: world.get(entity).copied(), badge: world.get(entity).copied() }
}

fn last_changed<C: Component>(world: &World, entity: Entity) -> Tick {
    world.entity(entity).get_ref::<C>().unwrap().last_changed()
}

#[test]
fn systems_after_the_set_see_this_frames_components() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Speed>);

    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Brain>::default()).init_resource::<Seen>();
    app.add_systems(Update, |mut brain: Single<&mut Brain>| brain.goto(Flee));
    let watch = |speeds: Query<&Speed>, mut seen: ResMut<Seen>| seen.0.extend(speeds);
    app.add_systems(PostUpdate, watch.after(MachineSync));
    app.world_mut().spawn(Brain::new());
    app.update();
    assert_eq!(app.world().resource::<Seen>().0, [Speed(9)]);
}

#[test]
fn system_parameters_serve_as_a_context() {
    #[derive(Resource)]
    struct Step(f32);

    stateful! {
        #[derive(Component)]
        struct Egg;
        context commands: &mut Commands<'_, '_>, badges: &Query<'_, '_, &Badge>;
        state Whole { after 1.0 if badges.is_empty() => Hatched { commands.spawn(Badge(1)); } }
        state Hatched { component walk: Speed = Speed(1); }
    }

    fn incubate(step: Res<Step>, mut commands: Commands, badges: Query<&Badge>, mut egg: Single<&mut Egg>) {
        egg.tick(step.0, &mut commands, &badges);
    }

    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Egg>::default()).insert_resource(Step(0.5)).add_systems(Update, incubate);
    let egg = app.world_mut().spawn(Egg::new()).id();
    app.update();
    assert_eq!(app.world().get::<Speed>(egg), None);
    app.update();
    let world = app.world_mut();
    assert_eq!((world.query::<&Badge>().iter(world).count(), world.get(egg)), (1, Some(&Speed(1))));
}

#[test]
fn a_shared_component_is_not_flagged() {
    let (mut world, entity) = world_with(Patrol);
    let before = last_changed::<Speed>(&world, entity);
    go(&mut world, entity, Guard);
    assert_eq!((last_changed::<Speed>(&world, entity), world.get(entity)), (before, Some(&Shield(2))));
}

#[test]
fn a_machine_with_nothing_to_do_is_not_flagged() {
    let (mut world, entity) = world_with(Guard);
    world.get_mut::<Brain>(entity).unwrap().goto(Steady);
    let before = last_changed::<Brain>(&world, entity);
    sync::<Brain>(&mut world);
    sync::<Brain>(&mut world);
    assert_eq!(last_changed::<Brain>(&world, entity), before);
}

#[test]
fn only_machines_that_are_flagged_are_looked_at() {
    let (mut world, entity) = world_with(Patrol);
    sync::<Brain>(&mut world);
    world.get_mut::<Brain>(entity).unwrap().bypass_change_detection().goto(Flee);
    sync::<Brain>(&mut world);
    assert_eq!(world.get(entity), Some(&Speed(1)));
    world.get_mut::<Brain>(entity).unwrap().set_changed();
    sync::<Brain>(&mut world);
    assert_eq!(world.get(entity), Some(&Speed(9)));
}

#[test]
fn a_disabled_entity_does_not_fall_behind() {
    let (mut world, entity) = world_with(Patrol);
    world.entity_mut(entity).insert(Disabled);
    go(&mut world, entity, Flee);
    assert_eq!(world.get(entity), Some(&Speed(9)));
}

#[test]
fn a_sparse_machine_provides_an_immutable_component() {
    #[derive(Component, Debug, PartialEq)]
    #[component(immutable, storage = "SparseSet")]
    struct Stunned;

    stateful! {
        #[derive(Component)]
        #[component(storage = "SparseSet")]
        struct Boxer;
        state Down { component stunned: Stunned = Stunned; }
        state Up;
    }
    let mut world = World::new();
    let entity = world.spawn(Boxer::new()).id();
    sync::<Boxer>(&mut world);
    assert_eq!(world.get(entity), Some(&Stunned));
    world.get_mut::<Boxer>(entity).unwrap().goto(Boxer::Up);
    sync::<Boxer>(&mut world);
    assert_eq!(world.get::<Stunned>(entity), None);
}

#[test]
fn an_observer_may_despawn_the_entity_and_others_that_are_waiting() {
    let mut world = World::new();
    world.add_observer(|_: On<Add<Speed>>, brains: Query<Entity, With<Brain>>, mut commands: Commands| {
        brains.iter().for_each(|entity| commands.entity(entity).despawn());
    });
    let entities = [(); 2].map(|()| world.spawn(brain_in(Guard)).id());
    sync::<Brain>(&mut world);
    assert!(entities.iter().all(|entity| world.get_entity(*entity).is_err()));
}

#[test]
fn an_observer_of_a_removal_may_despawn_the_entity() {
    let (mut world, entity) = world_with(Guard);
    world.add_observer(move |_: On<Remove<Speed>>, mut commands: Commands| commands.entity(entity).despawn());
    go(&mut world, entity, Flee);
    assert!(world.get_entity(entity).is_err());
}

#[test]
fn an_observer_may_detach_the_machine() {
    let (mut world, entity) = world_with(Asleep);
    world.add_observer(move |_: On<Add<Speed>>, mut commands: Commands| {
        commands.entity(entity).queue(detach::<Brain>);
    });
    go(&mut world, entity, Guard);
    assert_eq!((gear(&world, entity), world.get::<Brain>(entity)), (Gear::default(), None));
}

#[test]
fn the_next_sync_catches_up_with_an_observer_that_changes_the_state() {
    let (mut world, entity) = world_with(Guard);
    world.add_observer(|_: On<Remove<Shield>>, mut brain: Single<&mut Brain>| brain.goto(Patrol));
    go(&mut world, entity, Flee);
    assert_eq!(gear(&world, entity), Gear::default());
    sync::<Brain>(&mut world);
    assert_eq!(world.get(entity), Some(&Speed(1)));
}

#[test]
fn detach_is_a_command_that_removes_the_machine_and_its_components() {
    let (mut world, entity) = world_with(Guard);
    world.commands().entity(entity).insert(Badge(1)).queue(detach::<Brain>).queue(detach::<Brain>);
    world.flush();
    assert_eq!(gear(&world, entity), Gear { badge: Some(Badge(1)), ..Gear::default() });
    assert_eq!(world.get::<Brain>(entity), None);
}

#[test]
fn a_machine_that_is_taken_out_leaves_its_components_until_it_is_detached() {
    let (mut world, entity) = world_with(Guard);
    let mut brain = world.entity_mut(entity).take::<Brain>().unwrap();
    sync::<Brain>(&mut world);
    assert_eq!(world.get(entity), Some(&Shield(2)));
    brain.detach(&mut world.entity_mut(entity));
    assert_eq!(gear(&world, entity), Gear::default());
}

#[test]
fn resync_is_a_command_for_a_machine_that_replaces_another() {
    let (mut world, entity) = world_with(Guard);
    world.commands().entity(entity).insert(brain_in(Asleep)).queue(resync::<Brain>);
    world.flush();
    assert_eq!(gear(&world, entity), Gear::default());
}

#[test]
fn machines_that_were_waiting_at_a_panic_are_synced_next_time() {
    stateful! {
        #[derive(Component)]
        struct Fragile { speed: Option<i32> }
        state Moving { component walk: Speed = Speed(self.speed.unwrap()); }
    }
    let mut world = World::new();
    sync::<Fragile>(&mut world);
    let [broken, waiting] = [None, Some(3)].map(|speed| world.spawn(Fragile::new(speed)).id());
    assert!(catch_unwind(AssertUnwindSafe(|| sync::<Fragile>(&mut world))).is_err());
    world.despawn(broken);
    sync::<Fragile>(&mut world);
    assert_eq!(world.get(waiting), Some(&Speed(3)));
}

#[derive(Default)]
struct BevyCrowd {
    world: World,
    entities: Vec<Entity>,
}

impl Crowd for BevyCrowd {
    fn spawn(&mut self) {
        self.entities.push(self.world.spawn(Brain::new()).id());
    }

    fn goto(&mut self, entity: usize, state: BrainState) {
        self.world.get_mut::<Brain>(self.entities[entity]).unwrap().goto(state);
    }

    fn gear(&self, entity: usize) -> Gear {
        gear(&self.world, self.entities[entity])
    }

    fn set_gear(&mut self, entity: usize, gear: Gear) {
        let entity = &mut self.world.entity_mut(self.entities[entity]);
        put(entity, gear.speed);
        put(entity, gear.shield);
        put(entity, gear.badge);
    }

    fn sync(&mut self) {
        sync::<Brain>(&mut self.world);
    }

    fn resync(&mut self, entity: usize) {
        resync::<Brain>(self.world.entity_mut(self.entities[entity]));
    }
}

#[test]
fn entities_have_what_their_states_call_for() {
    random::check::<BevyCrowd>();
}
