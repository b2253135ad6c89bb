//! The glue for hecs.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::hecs::{Archetype, Component, Entity, World};
use crate::ecs::components::edits::{self, Host, Plan, Providers};
use crate::{Holds, Provide};

/// A machine whose components hecs can store, as a bound for generic systems. Every such machine has it.
pub trait Machine: Component + for<'w> Provide<EntityMut<'w>> {}

impl<M: Component + for<'w> Provide<EntityMut<'w>>> Machine for M {}

/// Makes every entity that has an `M` match that machine's active states. Call it once in each frame.
///
/// Where no machine has changed state, it reads one byte of each and allocates nothing.
pub fn sync<M: Machine>(world: &mut World) {
    for (entity, plan) in plans::<M>(world) {
        plan.apply(&mut Stored::<M>::new(world, entity));
    }
}

/// How many machines are tested at once.
const BATCH: u32 = 32;

/// The entities that do not match their machines, with what to do to each.
fn plans<M: Component + Providers>(world: &mut World) -> Vec<(Entity, Plan<M::Set>)> {
    // Getting a machine's entity costs several times as much as reading its flag, so the flags are read first. Both
    // loops go through the archetypes that have an `M`, in the world's order.
    let (mut moved, mut batches_before) = (Vec::new(), 0);
    for column in world.archetypes().filter_map(Archetype::get::<&M>) {
        for (position, batch) in column.chunks(BATCH as usize).enumerate() {
            if !batch.iter().all(|machine| machine.fsm_synced().is_settled()) {
                moved.push(batches_before + position);
            }
        }
        batches_before += column.len().div_ceil(BATCH as usize);
    }
    let (mut plans, mut next) = (Vec::new(), 0);
    let mut batches = world.query_mut::<(Entity, &mut M)>().into_iter_batched(BATCH);
    for position in moved {
        for (entity, machine) in batches.nth(position - next).into_iter().flatten() {
            plans.extend(Plan::if_moved(machine).map(|plan| (entity, plan)));
        }
        next = position + 1;
    }
    plans
}

/// [`Provide::resync`] for the `M` stored in `entity`. Does nothing if there is none.
pub fn resync<M: Machine>(world: &mut World, entity: Entity) {
    edits::resync(&mut Stored::<M>::new(world, entity));
}

/// Takes the `M` out of `entity`, and removes all that it added. `None` if there is no such machine.
///
/// Removing the machine in any other way leaves its components on the entity.
pub fn detach<M: Machine>(world: &mut World, entity: Entity) -> Option<M> {
    edits::detach(&mut Stored::<M>::new(world, entity));
    world.remove_one(entity).ok()
}

/// An entity with its world, which [`Holds`] any component. It is for a machine that is stored outside the world.
///
/// An entity that has been despawned holds nothing, and drops what it is given.
pub struct EntityMut<'w> {
    world: &'w mut World,
    entity: Entity,
}

impl<'w> EntityMut<'w> {
    /// Borrows `world` to edit `entity`.
    #[inline]
    pub fn new(world: &'w mut World, entity: Entity) -> Self {
        Self { world, entity }
    }
}

impl core::fmt::Debug for EntityMut<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("EntityMut").field(&self.entity).finish()
    }
}

impl<C: Component> Holds<C> for EntityMut<'_> {
    #[inline]
    fn insert(&mut self, component: C) {
        // The only error is a despawned entity.
        let _ = self.world.insert_one(self.entity, component);
    }

    #[inline]
    fn remove(&mut self) -> Option<C> {
        self.world.remove_one(self.entity).ok()
    }

    #[inline]
    fn contains(&self) -> bool {
        self.world.satisfies::<&C>(self.entity)
    }
}

/// An entity that stores its machine.
struct Stored<'w, M>(EntityMut<'w>, PhantomData<M>);

impl<'w, M> Stored<'w, M> {
    fn new(world: &'w mut World, entity: Entity) -> Self {
        Self(EntityMut::new(world, entity), PhantomData)
    }
}

impl<'w, M: Component + Provide<EntityMut<'w>>> Host for Stored<'w, M> {
    type Entity = EntityMut<'w>;
    type Machine = M;

    #[inline]
    fn machine(&mut self) -> Option<&mut M> {
        self.0.world.query_one_mut::<&mut M>(self.0.entity).ok()
    }

    #[inline]
    fn entity(&mut self) -> &mut EntityMut<'w> {
        &mut self.0
    }
}
