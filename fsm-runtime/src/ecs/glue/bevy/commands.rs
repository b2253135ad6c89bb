//! Commands for one machine.

use alloc::format;

use super::bevy_ecs::prelude::*;
use super::context::Courier;
use super::entity::{Machine, Stored};
use crate::Holds;
use crate::ecs::components::edits::{self, Host};
use crate::ecs::hosting::{EventOf, Job, Letter, Step};

/// An entity command that sends `event` to the entity's machine: `commands.entity(id).queue(send(BrainEvent::Hit(3)))`.
///
/// It does nothing if the entity has no such machine. The components follow at the next [`sync`](super::sync()). Where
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
    let courier = world.get_resource::<Courier<M>>().map(|courier| courier.system);
    let Some(mut machine) = world.get_mut::<M>(entity) else { return Ok(()) };
    match courier {
        Some(system) => world.run_system_with(system, (entity, event.0))?,
        None if M::HAS_CONTEXT => {
            let name = M::CHART.name;
            Err(format!("`{name}` has a context, so sending to it needs `with_context` on its `MachinePlugin`").into())
        }
        None => {
            M::fsm_run_alone(Step { machine: &mut machine, job: Job::Send(event) });
            Ok(())
        }
    }
}

/// [`Provide::resync`](crate::Provide::resync) for the `M` stored in `entity`. Does nothing if there is none.
///
/// It is an entity command: `commands.entity(id).queue(resync::<Brain>)`.
pub fn resync<M: Machine>(entity: EntityWorldMut) {
    edits::resync(&mut Stored::<M>::new(entity));
}

/// Removes the `M` from `entity`, with all that it added. Does nothing if there is none.
///
/// It is an entity command: `commands.entity(id).queue(detach::<Brain>)`. Removing the machine in any other way leaves
/// its components on the entity.
pub fn detach<M: Machine>(entity: EntityWorldMut) {
    let mut stored = Stored::<M>::new(entity);
    edits::detach(&mut stored);
    drop(Holds::<M>::remove(stored.entity()));
}
