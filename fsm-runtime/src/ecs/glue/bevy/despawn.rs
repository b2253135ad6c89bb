//! Entities that belong to one visit to a state.
//!
//! Notes are numbered. A mark is bound to its machine by the number of the next note, once all that has happened so far
//! is noted. So it goes with the first exit that comes after it, however many there are between two syncs.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use super::bevy_ecs;
use super::bevy_ecs::entity_disabling::Disabled;
use super::bevy_ecs::lifecycle::{HookContext, Insert};
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::query::Allow;
use super::bevy_ecs::resource::IsResource;
use super::bevy_ecs::world::DeferredWorld;
use super::bevy_reflect::Reflect;
use super::entity::{Machine, Seen};
use super::state::SyncState;
use super::sync::take_notes;
use crate::ecs::components::set::Set;
use crate::ecs::hosting::StateOf;

/// Has its entity despawned by the first sync after a state of `M` is left. A suspended state has not been left.
///
/// The machine is the resource `M`, or else the `M` of the nearest ancestor that has one. The entity belongs to the
/// visit that is going on when it is spawned, or else to the next one. If it comes between the end of a visit and the
/// plugin's next sync, it goes with that visit, unless an observer of the machine has spawned it.
///
/// If `M` derives `Reflect`, so does this. Register it, as any generic type, to have it in scenes.
#[derive(Component, Reflect)]
#[reflect(Component, Clone, Debug)]
#[component(on_insert = Self::on_insert)]
pub struct DespawnOnExit<M: Machine> {
    state: M::State,
    /// The number of the first note that concerns the entity. `None` until it has a machine.
    #[reflect(ignore)]
    first_note: Option<u64>,
}

impl<M: Machine> DespawnOnExit<M> {
    /// Ties the entity to `state`, which may be a parent or a region.
    pub fn new(state: impl StateOf<M>) -> Self {
        Self { state: state.fsm_state(), first_note: None }
    }

    fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        world.commands().queue(move |world: &mut World| {
            let Some(mut mark) = world.get_mut::<Self>(entity) else { return };
            mark.first_note = None;
            if !bind::<M>(world, entity) {
                wait_for_machine::<M>(world, entity);
            }
        });
    }
}

impl<M: Machine> Clone for DespawnOnExit<M> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<M: Machine> fmt::Debug for DespawnOnExit<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DespawnOnExit({})", M::describe(self.state).name)
    }
}

/// The entity that holds the machine of the mark on `entity`.
fn owner_of<M: Machine>(world: &World, entity: Entity) -> Option<Entity> {
    let resource = world.component_id::<M>().and_then(|id| world.resource_entities().get(id));
    let parent = |entity: &Entity| world.get::<ChildOf>(*entity).map(ChildOf::parent);
    let mut candidates = resource.into_iter().chain(core::iter::successors(parent(&entity), parent));
    candidates.find(|candidate| world.get::<M>(*candidate).is_some())
}

/// Binds the mark on `entity` to its machine. False if there is an unbound mark, and no machine for it.
fn bind<M: Machine>(world: &mut World, entity: Entity) -> bool {
    let unbound = world.get::<DespawnOnExit<M>>(entity).filter(|mark| mark.first_note.is_none());
    let Some(position) = unbound.map(|mark| M::fsm_position(mark.state)) else { return true };
    let Some(owner) = owner_of::<M>(world, entity) else { return false };
    take_notes::<M>(world, owner);
    let left_lately = world.get::<Seen<M>>(owner).is_some_and(|seen| seen.left_lately.has(position));
    let state = SyncState::<M>::of(world);
    // An observer spawns for the moment that it is hearing of, which the machine may have passed.
    let is_by_observer = state.is_announcing && state.subject == Some(owner);
    let first_note = state.announced + if is_by_observer { 0 } else { state.notes.len() as u64 };
    if left_lately && !is_by_observer {
        state.late.push(entity);
    }
    if let Some(mut mark) = world.get_mut::<DespawnOnExit<M>>(entity) {
        mark.first_note = Some(first_note);
    }
    true
}

/// Has `entity` bound when it or an ancestor gets a parent, or else by a sync.
fn wait_for_machine<M: Machine>(world: &mut World, entity: Entity) {
    let state = SyncState::<M>::of(world);
    state.unbound.push(entity);
    if core::mem::replace(&mut state.watches_parents, true) {
        return;
    }
    world.add_observer(|on: On<Insert<ChildOf>>, mut world: DeferredWorld| {
        let child = on.entity;
        if world.get_resource::<SyncState<M>>().is_some_and(|state| !state.unbound.is_empty()) {
            world.commands().queue(move |world: &mut World| {
                for entity in marks_among::<M>(world, vec![child]) {
                    bind::<M>(world, entity);
                }
            });
        }
    });
}

/// Binds the marks whose machine has come since they did.
pub(super) fn bind_waiting<M: Machine>(world: &mut World) {
    let mut unbound = core::mem::take(&mut SyncState::<M>::of(world).unbound);
    unbound.retain(|entity| !bind::<M>(world, *entity));
    let state = SyncState::<M>::of(world);
    unbound.append(&mut state.unbound);
    state.unbound = unbound;
}

/// The marked ones of `entities` and their descendants, but for those beneath another `M`.
fn marks_among<M: Machine>(world: &World, mut entities: Vec<Entity>) -> Vec<Entity> {
    let mut next = 0;
    while let Some(&entity) = entities.get(next) {
        entities
            .extend(world.get::<Children>(entity).filter(|_| world.get::<M>(entity).is_none()).into_iter().flatten());
        next += 1;
    }
    entities.retain(|entity| world.get::<DespawnOnExit<M>>(*entity).is_some());
    entities
}

/// Acts on the note with this `number`, that the machine in `owner` has left `state`.
pub(super) fn exited<M: Machine>(world: &mut World, owner: Entity, state: M::State, number: u64) {
    if world.component_id::<DespawnOnExit<M>>().is_none() {
        return;
    }
    let marked = if world.get::<IsResource>(owner).is_some() {
        world.query_filtered::<Entity, (With<DespawnOnExit<M>>, Allow<Disabled>)>().iter(world).collect()
    } else {
        marks_among::<M>(world, world.get::<Children>(owner).map(|children| children.to_vec()).unwrap_or_default())
    };
    let is_over = |mark: &DespawnOnExit<M>| {
        M::fsm_position(mark.state) == M::fsm_position(state) && mark.first_note.is_some_and(|first| first <= number)
    };
    for entity in marked {
        // It may have gone with its parent.
        if world.get(entity).is_some_and(is_over) {
            world.despawn(entity);
        }
    }
}

/// Despawns the entities that came just after their state was left, unless that has been entered again.
pub(super) fn despawn_late<M: Machine>(world: &mut World) {
    while let Some(entity) = SyncState::<M>::of(world).late.pop() {
        let Some(state) = world.get::<DespawnOnExit<M>>(entity).map(|mark| mark.state) else { continue };
        let machine = owner_of::<M>(world, entity).and_then(|owner| world.get::<M>(owner));
        if !machine.is_some_and(|machine| machine.is(state) || machine.fsm_is_suspended(state)) {
            world.despawn(entity);
        }
    }
}
