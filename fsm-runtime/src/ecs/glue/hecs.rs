//! The glue for hecs.

use alloc::vec::{self, Vec};

use super::hecs::{Bundle, Component, Entity, World};
use crate::ecs::components::edits::{self, Plan};
use crate::ecs::components::host::{Host, Providers};
use crate::ecs::components::probe::{Probe, Yes};
use crate::ecs::components::set::Set;
use crate::{Holds, Provide};

/// A machine whose components hecs can store, as a bound for generic systems. Every such machine has it.
pub trait Machine: Component + for<'w> Provide<EntityMut<'w>> {}

impl<M: Component + for<'w> Provide<EntityMut<'w>>> Machine for M {}

/// Makes every entity that has an `M` match that machine's active states. Call it once in each frame.
///
/// It does not matter how a machine came to be as it is: by a step, an assignment, an insertion or a load. Where none
/// has changed, it reads a few bytes of each and allocates nothing.
pub fn sync<M: Machine>(world: &mut World) {
    if M::Set::ROOM == 0 {
        return;
    }
    let newcomers: Vec<_> = world.query_mut::<Entity>().with::<&M>().without::<&Given<M>>().into_iter().collect();
    for entity in newcomers {
        Stored::<M>::find(world, entity).iter_mut().for_each(|stored| Plan::Arrive.apply(stored));
    }
    let mut backlog = Backlog::<M> { jobs: jobs::<M>(world).into_iter(), world };
    for job in &mut backlog.jobs {
        job.plan.apply(&mut job.open::<M>(backlog.world));
    }
}

/// What to do to an entity.
struct Job<S> {
    entity: Entity,
    plan: Plan<S>,
    /// The entity's true record.
    given: S,
    /// What that will be if all goes to plan. It is written while the entity is at hand, which saves finding it again.
    written: S,
}

impl<S: Set> Job<S> {
    fn open<'w, M: Machine<Set = S>>(&self, world: &'w mut World) -> Stored<'w, M> {
        let Self { entity, given, written, .. } = *self;
        Stored { entity: EntityMut::new(world, entity), given, written, was_vacant: false }
    }
}

/// The jobs that have yet to be done. After a panic it puts their records back.
struct Backlog<'w, M: Machine> {
    jobs: vec::IntoIter<Job<M::Set>>,
    world: &'w mut World,
}

impl<M: Machine> Drop for Backlog<'_, M> {
    fn drop(&mut self) {
        self.jobs.by_ref().for_each(|job| drop(job.open::<M>(self.world)));
    }
}

/// The entity's own record of the providers whose components it has. An assignment to the machine cannot touch it.
struct Given<M: Providers>(M::Set);

/// How many machines are tested at once.
const BATCH: usize = 32;

/// A job for each entity that does not match its machine.
fn jobs<M: Machine>(world: &mut World) -> Vec<Job<M::Set>> {
    // Getting a machine's entity costs several times as much as reading its record, so the records are read first.
    // Both loops go through the archetypes that have an `M`, in the world's order.
    let mut suspects = Vec::new();
    let mut batches_before = 0;
    for (machines, records) in world.archetypes().filter_map(|all| all.get::<&M>().zip(all.get::<&Given<M>>())) {
        for (position, (machines, records)) in machines.chunks(BATCH).zip(records.chunks(BATCH)).enumerate() {
            if !are_settled(machines, records) {
                suspects.push(batches_before + position);
            }
        }
        batches_before += machines.len().div_ceil(BATCH);
    }
    let mut jobs = Vec::new();
    let mut next = 0;
    let mut batches = world.query_mut::<(Entity, &mut M, &mut Given<M>)>().into_iter_batched(BATCH as u32);
    for position in suspects {
        for (entity, machine, Given(given)) in batches.nth(position - next).into_iter().flatten() {
            if machine.fsm_synced().given.mismatch(machine.fsm_synced().flags, given) == 0 {
                continue;
            }
            let plan = if machine.fsm_synced().given == *given { Plan::if_moved(machine) } else { Some(Plan::Arrive) };
            let Some(plan) = plan else { continue };
            let written = match plan {
                Plan::Change { leaving, coming } => given.without(leaving).or(coming),
                Plan::Arrive => *given,
            };
            jobs.push(Job { entity, plan, given: core::mem::replace(given, written), written });
        }
        next = position + 1;
    }
    jobs
}

/// Whether each machine has not moved and agrees with its entity's record. It does not branch.
#[inline]
fn are_settled<M: Machine>(machines: &[M], records: &[Given<M>]) -> bool {
    let mismatch = |(machine, Given(given)): (&M, &Given<M>)| {
        let record = machine.fsm_synced();
        record.given.mismatch(record.flags, given)
    };
    machines.iter().zip(records).fold(0, |any, pair| any | mismatch(pair)) == 0
}

/// [`Provide::resync`] for the `M` stored in `entity`. Does nothing if there is none.
///
/// Unlike [`sync`], it puts back a component that someone else removed, and removes one that no machine gave.
pub fn resync<M: Machine>(world: &mut World, entity: Entity) {
    if let Some(mut stored) = Stored::<M>::find(world, entity) {
        crate::ecs::components::resync::resync(&mut stored);
    }
}

/// Takes the `M` out of `entity`, and removes all that it added. `None` if there is no such machine.
///
/// Removing the machine in any other way leaves its components on the entity.
pub fn detach<M: Machine>(world: &mut World, entity: Entity) -> Option<M> {
    edits::detach(&mut Stored::<M>::find(world, entity)?);
    world.remove::<(M, Given<M>)>(entity).ok().map(|(machine, _)| machine)
}

impl<C: Bundle> Probe<C> {
    /// It is.
    pub const IS_HECS_BUNDLE: Yes = Yes;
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
struct Stored<'w, M: Machine> {
    entity: EntityMut<'w>,
    /// The entity's record. Nothing else can read that meanwhile, so it is written back once, also after a panic.
    given: M::Set,
    /// What the entity holds in its place.
    written: M::Set,
    /// Whether it has just got that record.
    was_vacant: bool,
}

impl<'w, M: Machine> Stored<'w, M> {
    /// `entity`, if it has an `M`. It has a record afterwards.
    fn find(world: &'w mut World, entity: Entity) -> Option<Self> {
        let (_, record) = world.query_one_mut::<(&M, Option<&Given<M>>)>(entity).ok()?;
        let given = record.map_or(Set::EMPTY, |record| record.0);
        let was_vacant = record.is_none();
        let mut entity = EntityMut::new(world, entity);
        entity.insert(Given::<M>(given));
        Some(Self { entity, given, written: given, was_vacant })
    }
}

impl<M: Machine> Drop for Stored<'_, M> {
    #[inline]
    fn drop(&mut self) {
        if self.given != self.written
            && let Ok(record) = self.entity.world.query_one_mut::<&mut Given<M>>(self.entity.entity)
        {
            record.0 = self.given;
        }
    }
}

impl<'w, M: Machine> Host for Stored<'w, M> {
    type Entity = EntityMut<'w>;
    type Machine = M;

    #[inline]
    fn machine(&mut self) -> Option<&mut M> {
        self.entity.world.query_one_mut::<&mut M>(self.entity.entity).ok()
    }

    #[inline]
    fn entity(&mut self) -> &mut EntityMut<'w> {
        &mut self.entity
    }

    fn given(&mut self) -> Option<M::Set> {
        Some(self.given)
    }

    #[inline]
    fn note(&mut self, removed: M::Set, added: M::Set) {
        self.given = self.given.without(removed).or(added);
    }

    fn was_vacant(&mut self) -> bool {
        self.was_vacant
    }
}
