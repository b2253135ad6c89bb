//! Machines in a hecs world.

use fsm_runtime::hecs::{EntityMut, detach, resync, sync};
use hecs::{Entity, World};

use super::fixtures::BrainState::*;
use super::fixtures::{Badge, Brain, BrainState, Shield, Speed, brain_in};
use super::random::{self, Crowd, Gear, put};

fn get<C: hecs::Component + Copy>(world: &World, entity: Entity) -> Option<C> {
    world.get::<&C>(entity).ok().map(|component| *component)
}

fn guarding() -> (World, Entity) {
    let mut world = World::new();
    let entity = world.spawn((brain_in(Guard), Badge(1)));
    sync::<Brain>(&mut world);
    (world, entity)
}

#[test]
fn detach_takes_the_machine_out_with_its_values() {
    let (mut world, entity) = guarding();
    world.insert_one(entity, Shield(-1)).unwrap();
    let brain = detach::<Brain>(&mut world, entity).unwrap();
    assert_eq!(world.entity(entity).unwrap().len(), 1);
    assert_eq!(get(&world, entity), Some(Badge(1)));

    let heir = world.spawn((brain,));
    sync::<Brain>(&mut world);
    assert_eq!(get(&world, heir), Some(Shield(-1)));
}

#[test]
fn a_plain_removal_of_the_machine_leaves_its_components() {
    let (mut world, entity) = guarding();
    world.remove_one::<Brain>(entity).unwrap();
    sync::<Brain>(&mut world);
    assert_eq!(detach::<Brain>(&mut world, entity), None);
    assert_eq!(get(&world, entity), Some(Shield(2)));
}

#[test]
fn a_first_machine_removes_nothing_and_keeps_what_came_with_it() {
    let mut world = World::new();
    let entity = world.spawn((Brain::new(), Speed(5), Shield(5)));
    sync::<Brain>(&mut world);
    assert_eq!((get(&world, entity), get(&world, entity)), (Some(Speed(5)), Some(Shield(5))));
    resync::<Brain>(&mut world, entity);
    assert_eq!((get(&world, entity), get::<Shield>(&world, entity)), (Some(Speed(5)), None));
}

#[test]
fn a_new_machine_starts_with_new_values() {
    let (mut world, entity) = guarding();
    world.insert(entity, (Speed(4), Shield(-1))).unwrap();
    *world.query_one_mut::<&mut Brain>(entity).unwrap() = brain_in(Guard);
    sync::<Brain>(&mut world);
    assert_eq!((get(&world, entity), get(&world, entity)), (Some(Speed(1)), Some(Shield(2))));
}

#[test]
fn a_despawned_entity_is_no_error() {
    let (mut world, entity) = guarding();
    world.query_one_mut::<&mut Brain>(entity).unwrap().goto(Flee);
    world.despawn(entity).unwrap();
    sync::<Brain>(&mut world);
    resync::<Brain>(&mut world, entity);
    assert_eq!(detach::<Brain>(&mut world, entity), None);
    assert!(world.is_empty());
}

#[test]
fn a_machine_outside_the_world_drives_an_entity_until_it_is_despawned() {
    let (mut world, mut brain) = (World::new(), brain_in(Guard));
    let entity = world.spawn(());
    brain.sync(&mut EntityMut::new(&mut world, entity));
    assert_eq!((get(&world, entity), get(&world, entity)), (Some(Speed(1)), Some(Shield(2))));

    world.despawn(entity).unwrap();
    brain.goto(Flee);
    brain.sync(&mut EntityMut::new(&mut world, entity));
    assert!(world.is_empty());
}

#[test]
fn machines_that_were_waiting_at_a_panic_lose_no_value() {
    fsm_runtime::stateful! {
        struct Fragile { speed: Option<i32> }
        state Still { keep component shield: Shield = Shield(2); }
        state Moving { component walk: Speed = Speed(self.speed.unwrap()); }
    }
    let mut world = World::new();
    let entities = [(); 3].map(|()| world.spawn((Fragile::new(None), Shield(7))));
    sync::<Fragile>(&mut world);
    let mut go = |state: FragileState, speed| {
        for machine in world.query_mut::<&mut Fragile>() {
            machine.speed = speed;
            machine.goto(state);
        }
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| sync::<Fragile>(&mut world))).is_ok()
    };
    assert!(!go(FragileState::Moving, None));
    assert!(go(FragileState::Moving, Some(1)) && go(FragileState::Still, None));
    assert_eq!(
        entities.map(|entity| (get(&world, entity), get::<Speed>(&world, entity))),
        [(Some(Shield(7)), None); 3]
    );
}

#[derive(Default)]
struct HecsCrowd {
    world: World,
    entities: Vec<Entity>,
}

impl Crowd for HecsCrowd {
    fn spawn(&mut self) {
        // Entities without a machine put other archetypes in the scan's way.
        self.world.spawn((Speed(0), Badge(0)));
        self.entities.push(self.world.spawn((Brain::new(),)));
    }

    fn goto(&mut self, entity: usize, state: BrainState) {
        self.world.query_one_mut::<&mut Brain>(self.entities[entity]).unwrap().goto(state);
    }

    fn gear(&self, entity: usize) -> Gear {
        let (world, entity) = (&self.world, self.entities[entity]);
        Gear { speed: get(world, entity), shield: get(world, entity), badge: get(world, entity) }
    }

    fn set_gear(&mut self, entity: usize, gear: Gear) {
        let entity = &mut EntityMut::new(&mut self.world, self.entities[entity]);
        put(entity, gear.speed);
        put(entity, gear.shield);
        put(entity, gear.badge);
    }

    fn sync(&mut self) {
        sync::<Brain>(&mut self.world);
    }

    fn resync(&mut self, entity: usize) {
        resync::<Brain>(&mut self.world, self.entities[entity]);
    }
}

#[test]
fn entities_have_what_their_states_call_for() {
    random::check::<HecsCrowd>();
}
