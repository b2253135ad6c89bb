//! The contenders on hecs.

use std::hint::black_box;
use std::marker::PhantomData;

use bevy_ecs::prelude::Component;
use hecs::{Entity, World};

use crate::measure::{Contender, ENTITIES};
use crate::work::{Agent, ByHand, Edit, Fleeing, Position, Shield, Speed};

struct Crowd<A> {
    world: World,
    entities: Vec<Entity>,
    system: Box<dyn FnMut(&mut World)>,
    agent: PhantomData<A>,
}

pub fn crowd<A: Agent>(system: impl FnMut(&mut World) + 'static) -> Box<dyn Contender> {
    let mut world = World::new();
    let entities = (0..ENTITIES).map(|_| world.spawn((A::default(), Position::default()))).collect();
    Box::new(Crowd::<A> { world, entities, system: Box::new(system), agent: PhantomData })
}

impl<A: Agent> Contender for Crowd<A> {
    fn advance(&mut self, chosen: &[usize]) {
        for index in chosen {
            self.world.query_one_mut::<&mut A>(self.entities[*index]).unwrap().advance();
        }
    }

    fn sync(&mut self) {
        (self.system)(&mut self.world);
    }

    fn census(&mut self) -> [u64; 3] {
        [
            self.world.query_mut::<&Fleeing>().into_iter().count() as u64,
            self.world.query_mut::<&Speed>().into_iter().map(|speed| u64::from(speed.0)).sum(),
            self.world.query_mut::<&Shield>().into_iter().map(|shield| u64::from(shield.0)).sum(),
        ]
    }
}

pub fn by_hand<A: ByHand>() -> Box<dyn Contender> {
    let mut changes = Vec::new();
    crowd::<A>(move |world| {
        for (entity, agent) in world.query_mut::<(Entity, &mut A)>() {
            if let Some(change) = agent.take_change() {
                changes.push((entity, change));
            }
        }
        for (entity, change) in changes.drain(..) {
            A::apply(change, &mut (&mut *world, entity));
        }
    })
}

/// Asks each machine for its state.
pub fn one_pass<A: Agent>() -> Box<dyn Contender> {
    crowd::<A>(|world| {
        black_box(world.query_mut::<&A>().into_iter().filter(|agent| agent.is_fleeing()).count());
    })
}

impl Edit for (&mut World, Entity) {
    fn insert<C: Component>(&mut self, component: C) {
        self.0.insert_one(self.1, component).unwrap();
    }

    fn take<C: Component>(&mut self) -> C {
        self.0.remove_one(self.1).unwrap()
    }

    fn update<A: Agent>(&mut self, change: impl FnOnce(&mut A)) {
        change(self.0.query_one_mut::<&mut A>(self.1).unwrap());
    }
}
