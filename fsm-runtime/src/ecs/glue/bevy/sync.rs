//! Finds the machines that have changed, and makes the world follow them.

use alloc::vec::Vec;

use super::bevy_ecs::change_detection::Tick;
use super::bevy_ecs::entity_disabling::Disabled;
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::system::SystemState;
use super::entity::{Machine, Stored};
use super::screens::Sweeper;
use super::{arrivals, bevy_ecs, observers};
use crate::Change;
use crate::ecs::components::edits::Plan;
use crate::ecs::components::record::Set;

/// Makes every entity that has an `M` match that machine's active states. It can be called, or added as a system.
///
/// It looks only at the machines that Bevy has flagged as changed since the last call, and flags only those whose
/// entity it edits. Then it drains the journals into [`Entered`](super::Entered) and its like, and
/// despawns what [`DespawnOnExit`](super::DespawnOnExit) asks for.
///
/// Observers run after each edit and each note. If one changes a machine's state, the next call catches up.
pub fn sync<M: Machine>(world: &mut World) {
    // A panic drops the scan. The new one sees every machine as changed, so those that were waiting are not missed.
    let saved = world.get_resource_mut::<SavedScan<M>>().and_then(|mut saved| saved.0.take());
    let mut scan = saved.unwrap_or_else(|| Scan::new(world));
    arrivals::settle::<M>(world);
    if M::Set::HAS_ROOM || M::HAS_JOURNAL {
        scan.find_work(world);
    }
    for entity in scan.behind.drain(..) {
        // An observer of an earlier edit may have done anything to this entity, so the plan is made again.
        if let Ok(entity) = world.get_entity_mut(entity)
            && let Some(plan) = entity.get::<M>().and_then(Plan::of)
        {
            plan.apply(&mut Stored::<M>::new(entity));
        }
    }
    for entity in scan.with_notes.drain(..) {
        observers::announce(world, entity, &mut scan.notes, &mut scan.sweeper);
    }
    scan.sweeper.sweep(world);
    world.get_resource_or_insert_with(|| SavedScan::<M>(None)).0 = Some(scan);
}

/// Naming `Disabled` includes disabled entities, whose change would be too old to see once they are enabled again.
type Machines<M> = Query<'static, 'static, (Entity, Ref<'static, M>, Has<Disabled>)>;

/// What [`sync`] needs from one call to the next. The lists are empty then, and keep their room.
struct Scan<M: Machine> {
    /// It has its own change tick, older than the edits, so what observers do during those is seen next time.
    machines: SystemState<Machines<M>>,
    behind: Vec<Entity>,
    with_notes: Vec<Entity>,
    notes: Vec<Change<M::State>>,
    sweeper: Sweeper<M>,
}

#[derive(Resource)]
struct SavedScan<M: Machine>(Option<Scan<M>>);

/// How many change ticks are tested at once.
const BATCH: usize = 32;

impl<M: Machine> Scan<M> {
    fn new(world: &mut World) -> Self {
        let (machines, sweeper) = (SystemState::new(world), Sweeper::new(world));
        Self { machines, behind: Vec::new(), with_notes: Vec::new(), notes: Vec::new(), sweeper }
    }

    fn find_work(&mut self, world: &World) {
        let Ok(machines) = self.machines.get(world) else { return };
        let mut look_at = |entity: Entity, machine: &M| {
            if Plan::of(machine).is_some() {
                self.behind.push(entity);
            }
            if !machine.fsm_notes().is_empty() {
                self.with_notes.push(entity);
            }
        };
        let Ok(tables) = machines.contiguous_iter() else {
            // The machines are in a sparse set, as a resource is.
            let changed = machines.iter().filter(|(_, machine, _)| machine.is_changed());
            return changed.for_each(|(entity, machine, _)| look_at(entity, &machine));
        };
        // A `Changed` filter branches at each entity, and takes longer than reading the machines would.
        for (entities, table, _) in tables {
            let (last_run, this_run) = (table.last_run_tick(), table.this_run_tick());
            let is_new = |tick: &Tick| tick.is_newer_than(last_run, this_run);
            for (batch, ticks) in table.changed_ticks_slice().chunks(BATCH).enumerate() {
                if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
                    let rows = (batch * BATCH..).zip(ticks).filter(|(_, tick)| is_new(tick));
                    rows.for_each(|(row, _)| look_at(entities[row], &table[row]));
                }
            }
        }
    }
}
