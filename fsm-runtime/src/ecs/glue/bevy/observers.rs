//! The notes of a sync, as events for observers.

use core::fmt;

use super::bevy_ecs;
use super::bevy_ecs::prelude::*;
use super::despawn::{self, DespawnOnExit};
use super::entity::Machine;
use super::notes::Note;
use super::state::{Phase, SyncState};
use crate::Change;

/// Triggered after a sync for each state that a machine has entered, or has come to its entity in.
///
/// Each is followed by one [`Exited`], unless the entity is despawned first. A state that came and went between two
/// syncs is announced only with `journal;`.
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
    /// Whether the machine came in this state, as a load or a copy, so that its `on_enter` did not run here.
    pub is_restored: bool,
}

/// Triggered after a sync for each state that a machine has left. See [`Entered`].
#[derive(EntityEvent)]
pub struct Exited<M: Machine> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state. The machine may have moved on since.
    pub state: M::State,
}

/// Triggered after a sync for each state that a machine has suspended. See [`Entered`].
#[derive(EntityEvent)]
pub struct Suspended<M: Machine> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state. The machine may have moved on since.
    pub state: M::State,
}

/// Triggered after a sync for each state that a machine has resumed. See [`Entered`].
#[derive(EntityEvent)]
pub struct Resumed<M: Machine> {
    /// The entity that holds the machine.
    pub entity: Entity,
    /// The state. The machine may have moved on since.
    pub state: M::State,
}

// Derives would ask the same of `M`.
macro_rules! copy_and_debug {
    ($($name:ident $(with $more:ident)?),*) => {$(
        impl<M: Machine> Clone for $name<M> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<M: Machine> Copy for $name<M> {}

        impl<M: Machine> fmt::Debug for $name<M> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let state = format_args!("{}", M::describe(self.state).name);
                let mut fields = f.debug_struct(stringify!($name));
                fields.field("entity", &self.entity).field("state", &state);
                $(fields.field(stringify!($more), &self.$more);)?
                fields.finish()
            }
        }
    )*};
}

copy_and_debug!(Entered with is_restored, Exited, Suspended, Resumed);

/// Whether anything in `world` may act on a note. Bevy registers an event with its first observer.
pub(super) fn is_heard<M: Machine>(world: &World) -> bool {
    world.event_key::<Entered<M>>().is_some()
        || world.event_key::<Exited<M>>().is_some()
        || world.event_key::<Suspended<M>>().is_some()
        || world.event_key::<Resumed<M>>().is_some()
        || world.component_id::<DespawnOnExit<M>>().is_some()
}

/// How long a chain of observers that send events is followed. One that goes on for ever goes on at the next sync.
const LONGEST_CHAIN: usize = 16;

/// Triggers an event for each note that waits. Within an observer, that is left to the call which is running.
pub(super) fn announce<M: Machine>(world: &mut World) {
    let Some(phase) = Phase::<M>::begin(world, |state| &mut state.is_announcing) else { return };
    let world = &mut *phase.world;
    if !is_heard::<M>(world) {
        return SyncState::<M>::of(world).notes.clear();
    }
    for _ in 0..LONGEST_CHAIN {
        let waiting = SyncState::<M>::of(world).notes.len();
        if waiting == 0 {
            break;
        }
        (0..waiting).for_each(|_| announce_next::<M>(world));
    }
    SyncState::<M>::of(world).subject = None;
    despawn::despawn_late::<M>(world);
}

fn announce_next<M: Machine>(world: &mut World) {
    let shared = SyncState::<M>::of(world);
    let Some((entity, note)) = shared.notes.pop_front() else { return };
    let number = shared.announced;
    shared.announced += 1;
    shared.subject = Some(entity);
    if world.get_entity(entity).is_err() {
        return;
    }
    match note {
        Note::Restored(state) => world.trigger(Entered::<M> { entity, state, is_restored: true }),
        Note::Change(Change::Entered(state)) => world.trigger(Entered::<M> { entity, state, is_restored: false }),
        Note::Change(Change::Exited(state)) => world.trigger(Exited::<M> { entity, state }),
        Note::Change(Change::Suspended(state)) => world.trigger(Suspended::<M> { entity, state }),
        Note::Change(Change::Resumed(state)) => world.trigger(Resumed::<M> { entity, state }),
        Note::Passed(_) => {}
    }
    // What the observers have asked for comes before the next note, and may be the end of the entity.
    world.flush();
    if let Note::Change(Change::Exited(state)) | Note::Passed(state) = note {
        despawn::exited::<M>(world, entity, state, number);
    }
}
