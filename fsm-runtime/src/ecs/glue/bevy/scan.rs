//! Finds the machines that have changed, and takes their notes. It runs none of the user's code.

use alloc::vec::Vec;

use super::bevy_ecs::change_detection::Tick;
use super::bevy_ecs::entity_disabling::Disabled;
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::query::Allow;
use super::bevy_ecs::system::SystemState;
use super::entity::{Machine, Seen};
use super::notes::{self, Notes, Status};
use crate::ecs::components::edits::Plan;
use crate::ecs::components::set::Set;

/// Naming `Disabled` includes disabled entities, whose change would be too old to see once they are enabled again.
type Known<M> = (Entity, &'static mut M, &'static mut Seen<M>, Has<Disabled>);
type Newcomers<M> = Query<'static, 'static, Entity, (With<M>, Without<Seen<M>>, Allow<Disabled>)>;
type Deserted<M> = Query<'static, 'static, (Entity, &'static mut Seen<M>), (Without<M>, Allow<Disabled>)>;
type Queries<M> = (Query<'static, 'static, Known<M>>, Newcomers<M>, Deserted<M>);

/// What a sync needs from one call to the next.
pub(super) struct Scan<M: Machine> {
    /// It has its own change tick, older than the edits, so what observers do during those is seen next time.
    queries: SystemState<Queries<M>>,
    pub found: Found,
}

/// The entities that need more than notes. The lists are empty between syncs, and keep their room.
#[derive(Default)]
pub(super) struct Found {
    /// Their machines have stepped, and call for other components.
    pub behind: Vec<Entity>,
    /// Their machines are strangers, or have not started.
    pub arrived: Vec<Entity>,
    /// Their machines have gone, and left nothing behind.
    pub emptied: Vec<Entity>,
}

/// How many change ticks are tested at once.
const BATCH: usize = 32;

impl<M: Machine> Scan<M> {
    pub fn new(world: &mut World) -> Self {
        Self { queries: SystemState::new(world), found: Found::default() }
    }

    /// Fills the lists, and adds to `notes` unless nobody listens.
    pub fn run(&mut self, world: &mut World, round: u32, mut notes: Option<&mut Notes<M::State>>) {
        let Ok((known, newcomers, deserted)) = self.queries.get_mut(world) else { return };
        for (entity, mut seen) in deserted {
            let announced = core::mem::replace(&mut seen.status, Status::NONE);
            if let Some(notes) = notes.as_mut().filter(|_| announced != Status::NONE) {
                let mut tell = |note| notes.push_back((entity, note));
                notes::tell_difference::<M>(announced, Status::NONE, Set::EMPTY, false, &mut tell);
            }
            seen.was_vacant = true;
            self.found.emptied.extend((seen.given == Set::EMPTY).then_some(entity));
        }
        for_each_changed(known, |entity, machine: &mut M, seen| {
            if seen.is_stranger(machine) || !machine.fsm_has_started() {
                return self.found.arrived.push(entity);
            }
            notes::take(machine, seen, round, notes.as_mut().map(|notes| |note| notes.push_back((entity, note))));
            machine.fsm_journal().into_iter().for_each(|journal| journal.forget_announced());
            if Plan::of(machine).is_some() {
                self.found.behind.push(entity);
            }
        });
        self.found.arrived.extend(newcomers);
    }
}

/// Visits the machines that Bevy has flagged, and flags none.
#[inline]
fn for_each_changed<M: Machine>(mut known: Query<Known<M>>, mut visit: impl FnMut(Entity, &mut M, &mut Seen<M>)) {
    let Ok(tables) = known.contiguous_iter_mut() else {
        // The machines are in a sparse set, as a resource is.
        for (entity, mut machine, mut seen, _) in known.iter_mut().filter(|(_, machine, ..)| machine.is_changed()) {
            visit(entity, machine.bypass_change_detection(), &mut seen);
        }
        return;
    };
    // A `Changed` filter branches at each entity, and takes longer than reading the machines would.
    for (entities, machines, mut records, _) in tables {
        let last_run = machines.last_run_tick();
        let this_run = machines.this_run_tick();
        let is_new = |tick: &Tick| tick.is_newer_than(last_run, this_run);
        let (machines, ticks) = ContiguousMut::bypass_change_detection_split(machines);
        let records = records.bypass_change_detection();
        for (batch, ticks) in ticks.changed().chunks(BATCH).enumerate() {
            if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
                let rows = (batch * BATCH..).zip(ticks).filter(|(_, tick)| is_new(tick));
                rows.for_each(|(row, _)| visit(entities[row], &mut machines[row], &mut records[row]));
            }
        }
    }
}
