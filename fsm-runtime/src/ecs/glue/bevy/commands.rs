//! Commands for one machine.

use super::arrival::{Arrival, Kind};
use super::bevy_ecs::prelude::*;
use super::context;
use super::entity::{Machine, Stored};
use super::state::{Phase, SyncState};
use super::sync::{is_behind, stamp, sync_one, take_notes};
use crate::ecs::components::edits;
use crate::ecs::hosting::EventOf;
use crate::ecs::step::Letter;

/// An entity command that sends `event` to the entity's machine: `commands.entity(id).queue(send(BrainEvent::Hit(3)))`.
///
/// The components and the observers follow at once. It does nothing if the entity has no such machine. Where
/// machines share their type of events, name one: `send::<Brain>(..)`.
///
/// The command fails if the machine has a context that cannot be had: there is no
/// [`with_context`](super::MachinePlugin::with_context), or the entity lacks a component that it asks for.
pub fn send<M: Machine>(event: impl EventOf<M> + Send + 'static) -> impl EntityCommand<Out = Result> {
    move |entity: EntityWorldMut| {
        let id = entity.id();
        deliver::<M>(entity.into_world_mut(), id, Letter(&mut Some(event)))
    }
}

/// [`send`] for a machine that is a resource: `commands.queue(send_to_resource(ScreenEvent::Start))`.
pub fn send_to_resource<M: Machine + Resource>(event: impl EventOf<M> + Send + 'static) -> impl Command<Out = Result> {
    move |world: &mut World| match world.resource_entity::<M>() {
        Some(entity) => deliver::<M>(world, entity, Letter(&mut Some(event))),
        None => Ok(()),
    }
}

fn deliver<M: Machine>(world: &mut World, entity: Entity, event: Letter<'_>) -> Result {
    if is_behind::<M>(world, entity) {
        sync_one::<M>(world, entity);
    }
    // What the step spawns belongs to the states that it enters, and not to those that an observer is hearing of.
    let subject = SyncState::<M>::of(world).subject.take();
    let has_changed = context::send::<M>(world, entity, event);
    SyncState::<M>::of(world).subject = subject;
    if has_changed? {
        sync_one::<M>(world, entity);
    }
    Ok(())
}

/// [`Provide::resync`](crate::Provide::resync) for the `M` stored in `entity`. Does nothing if there is none.
///
/// It is an entity command: `commands.entity(id).queue(resync::<Brain>)`. Unlike a sync, it puts back a component that
/// someone else removed, and removes one that no machine gave.
pub fn resync<M: Machine>(entity: EntityWorldMut) {
    let id = entity.id();
    edit::<M>(entity.into_world_mut(), id, Some(Kind::Resync), |stored| crate::ecs::components::resync::resync(stored));
}

/// Removes the `M` from `entity`, with all that it added. Does nothing if there is none.
///
/// It is an entity command: `commands.entity(id).queue(detach::<Brain>)`. Removing the machine in any other way leaves
/// its components on the entity.
pub fn detach<M: Machine>(entity: EntityWorldMut) {
    let id = entity.id();
    let world = entity.into_world_mut();
    edit::<M>(world, id, None, |stored| edits::detach(stored));
    if let Ok(mut entity) = world.get_entity_mut(id) {
        entity.remove::<M>();
    }
}

/// Runs `work` on `entity` if that has an `M`, which counts as being of this `kind`.
fn edit<M: Machine>(world: &mut World, entity: Entity, kind: Option<Kind>, work: impl FnOnce(&mut Stored<M>)) {
    let run = |world: &mut World| {
        take_notes::<M>(world, entity);
        let last_sync = SyncState::<M>::of(world).last_sync;
        let Ok(found) = world.get_entity_mut(entity) else { return };
        let Some(mut arrival) = Arrival::of::<M>(&found, last_sync) else { return };
        arrival.kind = kind.unwrap_or(arrival.kind);
        Stored::<M>::edit(found, Some(arrival), work);
        stamp::<M>(world, entity);
    };
    if SyncState::<M>::of(world).is_editing {
        run(world);
    } else if let Some(phase) = Phase::<M>::begin(world, |state| &mut state.is_editing) {
        run(phase.world);
    }
}
