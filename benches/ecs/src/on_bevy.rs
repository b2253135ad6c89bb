//! The contenders on Bevy. Each is an exclusive system, which is faster than going through `Commands`.

use std::hint::black_box;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;

use crate::measure::{Contender, ENTITIES};
use crate::work::{Agent, ByHand, Edit, Fleeing, Position, Shield, Speed};

struct Crowd<A> {
    world: World,
    entities: Vec<Entity>,
    schedule: Schedule,
    agent: PhantomData<A>,
}

pub fn crowd<A: Agent, Marker>(system: impl IntoSystem<(), (), Marker> + 'static) -> Box<dyn Contender> {
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    let entities = (0..ENTITIES).map(|_| world.spawn((A::default(), Position::default())).id()).collect();
    schedule.add_systems(system);
    Box::new(Crowd::<A> { world, entities, schedule, agent: PhantomData })
}

impl<A: Agent> Contender for Crowd<A> {
    fn advance(&mut self, chosen: &[usize]) {
        self.world.clear_trackers();
        for index in chosen {
            self.world.get_mut::<A>(self.entities[*index]).unwrap().advance();
        }
    }

    fn sync(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn census(&mut self) -> [u64; 3] {
        let world = &mut self.world;
        [
            world.query::<&Fleeing>().iter(world).count() as u64,
            world.query::<&Speed>().iter(world).map(|speed| u64::from(speed.0)).sum(),
            world.query::<&Shield>().iter(world).map(|shield| u64::from(shield.0)).sum(),
        ]
    }
}

pub fn by_hand<A: ByHand>() -> Box<dyn Contender> {
    let mut changes = Vec::new();
    crowd::<A, _>(move |world: &mut World, agents: &mut QueryState<(Entity, &mut A), Changed<A>>| {
        agents.iter_mut(world).for_each(|(entity, mut agent)| {
            if let Some(change) = agent.bypass_change_detection().take_change() {
                changes.push((entity, change));
            }
        });
        for (entity, change) in changes.drain(..) {
            A::apply(change, &mut world.entity_mut(entity));
        }
    })
}

/// Asks each machine for its state.
pub fn one_pass<A: Agent>() -> Box<dyn Contender> {
    crowd::<A, _>(|agents: Query<&A>| {
        black_box(agents.iter().filter(|agent| agent.is_fleeing()).count());
    })
}

impl Edit for EntityWorldMut<'_> {
    fn insert<C: Component>(&mut self, component: C) {
        EntityWorldMut::insert(self, component);
    }

    fn take<C: Component>(&mut self) -> C {
        EntityWorldMut::take(self).unwrap()
    }

    fn update<A: Agent>(&mut self, change: impl FnOnce(&mut A)) {
        change(&mut self.get_mut().unwrap());
    }
}
