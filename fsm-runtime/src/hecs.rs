//! Machines stored as components in a [`hecs::World`]. Needs the feature `hecs`.
//!
//! ```
//! use fsm_runtime::stateful;
//!
//! struct Speed(f32);
//!
//! stateful! {
//!     struct Brain;
//!     state Patrol { component walk: Speed = Speed(1.0); }
//!     state Asleep;
//! }
//!
//! let mut world = hecs::World::new();
//! let guard = world.spawn((Brain::new(),));
//! fsm_runtime::hecs::sync::<Brain>(&mut world);
//! assert!(world.satisfies::<&Speed>(guard));
//!
//! for brain in world.query_mut::<&mut Brain>() {
//!     brain.goto(Brain::Asleep);
//! }
//! fsm_runtime::hecs::sync::<Brain>(&mut world);
//! assert!(!world.satisfies::<&Speed>(guard));
//! ```

use alloc::vec::Vec;
use core::marker::PhantomData;

use hecs::{Component, Entity, World};

use crate::components::edits::{self, Host, Plan};
use crate::{Holds, Provide};

/// Makes every entity that has an `M` match that machine's active states. Call it once in each frame.
///
/// Where no machine has changed state, it reads one byte of each and allocates nothing.
pub fn sync<M: Component + for<'w> Provide<EntityMut<'w>>>(world: &mut World) {
    let mut plans = Vec::new();
    world.query_mut::<(Entity, &mut M)>().into_iter().for_each(|(entity, machine)| {
        if let Some(plan) = Plan::if_moved(machine) {
            plans.push((entity, plan));
        }
    });
    for (entity, plan) in plans {
        plan.apply(&mut Stored::<M>::new(world, entity));
    }
}

/// [`Provide::resync`] for the `M` stored in `entity`. Does nothing if there is none.
pub fn resync<M: Component + for<'w> Provide<EntityMut<'w>>>(world: &mut World, entity: Entity) {
    edits::resync(&mut Stored::<M>::new(world, entity));
}

/// Takes the `M` out of `entity`, and removes all that it added. `None` if there is no such machine.
///
/// Removing the machine in any other way leaves its components on the entity.
pub fn detach<M: Component + for<'w> Provide<EntityMut<'w>>>(world: &mut World, entity: Entity) -> Option<M> {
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
