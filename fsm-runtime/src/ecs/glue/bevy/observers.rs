//! The journal's notes, as events for observers.

use alloc::vec::Vec;
use core::fmt;

use super::bevy_ecs;
use super::bevy_ecs::prelude::*;
use super::entity::Machine;
use super::screens::Sweeper;
use crate::Change;

/// Triggered after a sync for each state that a machine with `journal;` has entered, however briefly.
///
/// ```
/// use bevy_app::App;
/// use bevy_ecs::prelude::*;
/// use fsm_runtime::bevy::{Entered, MachinePlugin};
/// use fsm_runtime::stateful;
///
/// stateful! {
///     #[derive(Component)]
///     struct Lamp;
///     journal;
///     state Off;
/// }
///
/// let mut app = App::new();
/// app.add_plugins(MachinePlugin::<Lamp>::default());
/// app.add_observer(|on: On<Entered<Lamp>>, mut commands: Commands| {
///     commands.entity(on.entity).insert(Name::new(on.state.name()));
/// });
/// let lamp = app.world_mut().spawn(Lamp::new()).id();
/// app.update();
/// assert_eq!(app.world().get(lamp), Some(&Name::new("Off")));
/// ```
#[derive(EntityEvent)]
pub struct Entered<M: Machine> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state. The machine may have moved on since.
    pub state: M::State,
}

/// Triggered after a sync for each state that a machine with `journal;` has left. See [`Entered`].
#[derive(EntityEvent)]
pub struct Exited<M: Machine> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state. The machine may have moved on since.
    pub state: M::State,
}

/// Triggered after a sync for each state that a machine with `journal;` has suspended. See [`Entered`].
#[derive(EntityEvent)]
pub struct Suspended<M: Machine> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state. The machine may have moved on since.
    pub state: M::State,
}

/// Triggered after a sync for each state that a machine with `journal;` has resumed. See [`Entered`].
#[derive(EntityEvent)]
pub struct Resumed<M: Machine> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state. The machine may have moved on since.
    pub state: M::State,
}

// Derives would ask the same of `M`.
macro_rules! copy_and_debug {
    ($($name:ident),*) => {$(
        impl<M: Machine> Clone for $name<M> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<M: Machine> Copy for $name<M> {}

        impl<M: Machine> fmt::Debug for $name<M> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let state = format_args!("{}", M::describe(self.state).name);
                f.debug_struct(stringify!($name)).field("entity", &self.entity).field("state", &state).finish()
            }
        }
    )*};
}

copy_and_debug!(Entered, Exited, Suspended, Resumed);

/// Drains the journal of the machine in `entity`, by way of `notes`, and triggers an event for each note.
pub(super) fn announce<M: Machine>(
    world: &mut World,
    entity: Entity,
    notes: &mut Vec<Change<M::State>>,
    sweeper: &mut Sweeper<M>,
) {
    let Some(mut machine) = world.get_mut::<M>(entity) else { return };
    notes.extend(machine.bypass_change_detection().fsm_journal().into_iter().flat_map(|journal| journal.drain()));
    for note in notes.drain(..) {
        match note {
            Change::Entered(state) => world.trigger(Entered::<M> { entity, state }),
            Change::Exited(state) => {
                world.trigger(Exited::<M> { entity, state });
                sweeper.exited(world, entity, state);
            }
            Change::Suspended(state) => world.trigger(Suspended::<M> { entity, state }),
            Change::Resumed(state) => world.trigger(Resumed::<M> { entity, state }),
        }
        // What the observers have asked for comes before the next note, and may be the end of the entity.
        world.flush();
        if world.get_entity(entity).is_err() {
            return;
        }
    }
}
