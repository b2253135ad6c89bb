//! Makes the world follow the machines: first their notes are taken, then come the edits, and then the observers.

use core::mem::take;

use super::arrival::Arrival;
use super::bevy_ecs::entity_disabling::Disabled;
use super::bevy_ecs::prelude::*;
use super::entity::{Machine, Seen, Stored};
use super::notes::Status;
use super::scan::Scan;
use super::state::{Phase, SyncState};
use super::{context, despawn, notes, observers};
use crate::ecs::components::edits::Plan;
use crate::ecs::components::set::Set;

/// Makes every entity that has an `M` match that machine's active states. It can be called, or added as a system.
///
/// It does not matter how a machine came to be as it is: by a step, an assignment, an insertion or a load. It looks at
/// the machines that Bevy has flagged as changed since the last call, and flags only those whose entity it edits. Then
/// it triggers [`Entered`](super::Entered) and its like, and despawns what [`DespawnOnExit`](super::DespawnOnExit) asks
/// for.
pub fn sync<M: Machine>(world: &mut World) {
    let Some(phase) = Phase::<M>::begin(world, |state| &mut state.is_editing) else { return };
    edit_all::<M>(phase.world);
    drop(phase);
    observers::announce::<M>(world);
    let state = SyncState::<M>::of(world);
    state.round = state.round.wrapping_add(1);
}

fn edit_all<M: Machine>(world: &mut World) {
    let is_heard = observers::is_heard::<M>(world);
    let state = SyncState::<M>::of(world);
    let round = state.round;
    let mut notes = take(&mut state.notes);
    // A panic drops the scan. The new one sees every machine as changed, so those that were waiting are not missed.
    let mut scan = state.scan.take().unwrap_or_else(|| Scan::new(world));
    scan.run(world, round, is_heard.then_some(&mut notes));
    let state = SyncState::<M>::of(world);
    state.notes = notes;
    scan.found.arrived.extend(state.unstarted.drain(..));

    for entity in scan.found.emptied.drain(..) {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<Seen<M>>();
        }
    }
    for entity in scan.found.behind.drain(..) {
        // An observer of an earlier edit may have done anything to this entity, so the plan is made again.
        let Ok(entity) = world.get_entity_mut(entity) else { continue };
        match entity.get::<M>().and_then(Plan::of) {
            Some(Plan::Arrive) => scan.found.arrived.push(entity.id()),
            Some(plan) => Stored::<M>::edit(entity, None, |stored| plan.apply(stored)),
            None => {}
        }
    }
    for entity in scan.found.arrived.drain(..) {
        visit::<M>(world, entity);
        let mut machine = world.get_mut::<M>(entity);
        let journal = machine.as_mut().and_then(|machine| machine.bypass_change_detection().fsm_journal());
        journal.into_iter().for_each(|journal| journal.forget_announced());
    }
    visit_postponed::<M>(world);
    despawn::bind_waiting::<M>(world);
    let last_sync = world.increment_change_tick();
    let state = SyncState::<M>::of(world);
    state.last_sync = last_sync;
    state.scan = Some(scan);
}

/// [`sync`] for one entity. During an edit, it is put off until that is over.
pub(super) fn sync_one<M: Machine>(world: &mut World, entity: Entity) {
    let Some(phase) = Phase::<M>::begin(world, |state| &mut state.is_editing) else {
        return SyncState::<M>::of(world).postponed.push(entity);
    };
    visit::<M>(phase.world, entity);
    stamp::<M>(phase.world, entity);
    visit_postponed::<M>(phase.world);
    drop(phase);
    observers::announce::<M>(world);
}

/// Those that are put off once more are flagged as changed, and left to the next sync.
fn visit_postponed<M: Machine>(world: &mut World) {
    for entity in take(&mut SyncState::<M>::of(world).postponed) {
        visit::<M>(world, entity);
        stamp::<M>(world, entity);
    }
}

/// Notes that what has been written to the entity so far did not come with any later machine.
pub(super) fn stamp<M: Machine>(world: &mut World, entity: Entity) {
    let now = world.increment_change_tick();
    if let Some(mut seen) = world.get_mut::<Seen<M>>(entity) {
        seen.synced_at = Some(now);
    }
}

/// Whether `entity` has a machine, and has not followed it.
pub(super) fn is_behind<M: Machine>(world: &World, entity: Entity) -> bool {
    let Some(machine) = world.get::<M>(entity) else { return false };
    world.get::<Seen<M>>(entity).is_none_or(|seen| {
        let has_trail = machine.fsm_trail().is_some_and(|trail| !trail.is_empty());
        has_trail || seen.is_stranger(machine) || seen.status != Status::of(machine)
    })
}

/// Takes the notes of one machine and makes its edits, and starts it if that is up to the plugin.
fn visit<M: Machine>(world: &mut World, entity: Entity) {
    take_notes::<M>(world, entity);
    follow::<M>(world, entity);
    let is_waiting = |world: &World| world.get::<M>(entity).is_some_and(|machine| !machine.fsm_has_started());
    if !is_waiting(world) || !SyncState::<M>::of(world).starts_machines() {
        return;
    }
    // The context may include a component of the initial states, so those came first.
    if world.get::<Disabled>(entity).is_none() {
        context::start::<M>(world, entity);
        take_notes::<M>(world, entity);
        follow::<M>(world, entity);
    }
    if is_waiting(world) {
        SyncState::<M>::of(world).unstarted.insert(entity);
    }
}

/// Queues what has happened to the `M` of `entity`, if there is one. The entity has its record afterwards.
pub(super) fn take_notes<M: Machine>(world: &mut World, entity: Entity) {
    let Ok(mut found) = world.get_entity_mut(entity) else { return };
    if found.contains::<M>() && !found.contains::<Seen<M>>() {
        found.insert(Seen::<M>::NOTHING);
    }
    let state = SyncState::<M>::of(world);
    let round = state.round;
    let mut queue = take(&mut state.notes);
    if let Ok(mut found) = world.get_entity_mut(entity)
        && let Ok((mut machine, mut seen)) = found.get_components_mut::<(&mut M, &mut Seen<M>)>()
    {
        notes::take(machine.bypass_change_detection(), &mut seen, round, Some(|note| queue.push_back((entity, note))));
    }
    SyncState::<M>::of(world).notes = queue;
}

/// Gives `entity` the components of its machine.
fn follow<M: Machine>(world: &mut World, entity: Entity) {
    let last_sync = SyncState::<M>::of(world).last_sync;
    let Ok(mut found) = world.get_entity_mut(entity) else { return };
    let Some((machine, seen)) = found.get::<M>().zip(found.get::<Seen<M>>()) else { return };
    let is_stranger = M::Set::ROOM > 0 && seen.is_stranger(machine);
    let plan = if is_stranger { Some(Plan::Arrive) } else { Plan::of(machine) };
    let arrival = is_stranger.then(|| Arrival::of::<M>(&found, last_sync)).flatten();
    if let Some(mut seen) = found.get_mut::<Seen<M>>() {
        seen.was_vacant = false;
    }
    if let Some(plan) = plan {
        Stored::<M>::edit(found, arrival, |stored| plan.apply(stored));
    }
}
