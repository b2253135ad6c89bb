//! Machines stored as components in a Bevy world. Needs the feature `bevy`.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use fsm_runtime::bevy::MachinePlugin;
//! use fsm_runtime::stateful;
//!
//! #[derive(Component)]
//! struct Speed(f32);
//!
//! stateful! {
//!     #[derive(Component)]
//!     struct Brain;
//!     state Patrol { component walk: Speed = Speed(1.0); }
//!     state Asleep;
//! }
//!
//! let mut app = App::new();
//! app.add_plugins(MachinePlugin::<Brain>::default());
//! let guard = app.world_mut().spawn(Brain::new()).id();
//! app.update();
//! assert!(app.world().entity(guard).contains::<Speed>());
//! ```

use alloc::vec::Vec;
use core::marker::PhantomData;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;

use crate::ecs::components::edits::{self, Host, Plan, Providers};
use crate::{Holds, Provide};

/// A machine that is a `Component`, as are all that it provides: a bound for generic systems.
pub trait Machine: Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>> {}

impl<M: Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>>> Machine for M {}

/// Runs [`sync`] for `M` in `PostUpdate`, in the set [`MachineSync`]. Ticking and sending are left to your systems.
pub struct MachinePlugin<M>(PhantomData<fn() -> M>);

impl<M> Default for MachinePlugin<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<M> core::fmt::Debug for MachinePlugin<M> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(core::any::type_name::<Self>())
    }
}

impl<M: Machine> Plugin for MachinePlugin<M> {
    fn build(&self, app: &mut App) {
        app.add_systems(PostUpdate, sync::<M>.in_set(MachineSync));
    }
}

/// The systems of every [`MachinePlugin`]. Those ordered after it see the components of this frame's states.
#[derive(SystemSet, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MachineSync;

/// Makes every entity that has an `M` match that machine's active states. It can be called, or added as a system.
///
/// It looks only at the machines that Bevy has flagged as changed since the last call, and flags only those whose
/// entity it edits. Observers run after each edit. If one changes a machine's state, the next call catches up.
pub fn sync<M: Machine>(world: &mut World) {
    // A panic drops the scan. The new one sees every machine as changed, so those that were waiting are not missed.
    let saved = world.get_resource_mut::<SavedScan<M>>().and_then(|mut saved| saved.0.take());
    let mut scan = saved.unwrap_or_else(|| Scan { machines: SystemState::new(world), behind: Vec::new() });
    scan.find_behind(world);
    for entity in scan.behind.drain(..) {
        // An observer of an earlier edit may have done anything to this entity, so the plan is made again.
        if let Ok(entity) = world.get_entity_mut(entity)
            && let Some(plan) = entity.get::<M>().and_then(Plan::of)
        {
            plan.apply(&mut Stored::<M>(entity, PhantomData));
        }
    }
    world.get_resource_or_insert_with(|| SavedScan::<M>(None)).0 = Some(scan);
}

/// [`Provide::resync`] for the `M` stored in `entity`. Does nothing if there is none.
///
/// It is an entity command: `commands.entity(id).queue(resync::<Brain>)`.
pub fn resync<M: Machine>(entity: EntityWorldMut) {
    edits::resync(&mut Stored::<M>(entity, PhantomData));
}

/// Removes the `M` from `entity`, with all that it added. Does nothing if there is none.
///
/// It is an entity command: `commands.entity(id).queue(detach::<Brain>)`. Removing the machine in any other way leaves
/// its components on the entity.
pub fn detach<M: Machine>(entity: EntityWorldMut) {
    let mut stored = Stored::<M>(entity, PhantomData);
    edits::detach(&mut stored);
    drop(Holds::<M>::remove(&mut stored.0));
}

/// An entity that has been despawned, as an observer may do at any edit, holds nothing and drops what it is given.
impl<C: Component> Holds<C> for EntityWorldMut<'_> {
    #[inline]
    fn insert(&mut self, component: C) {
        if !self.is_despawned() {
            EntityWorldMut::insert(self, component);
        }
    }

    #[inline]
    fn remove(&mut self) -> Option<C> {
        if self.is_despawned() { None } else { self.take() }
    }

    #[inline]
    fn contains(&self) -> bool {
        !self.is_despawned() && EntityWorldMut::contains::<C>(self)
    }
}

/// Naming `Disabled` includes disabled entities, whose change would be too old to see once they are enabled again.
type Machines<M> = Query<'static, 'static, (Entity, Ref<'static, M>, Has<Disabled>)>;

/// What [`sync`] needs from one call to the next.
struct Scan<M: Component> {
    /// It has its own change tick, older than the edits, so what observers do during those is seen next time.
    machines: SystemState<Machines<M>>,
    behind: Vec<Entity>,
}

/// How many change ticks are tested at once.
const BATCH: usize = 32;

impl<M: Component + Providers> Scan<M> {
    fn find_behind(&mut self, world: &World) {
        let Ok(machines) = self.machines.get(world) else { return };
        let mut look_at = |entity: Entity, machine: &M| {
            if Plan::of(machine).is_some() {
                self.behind.push(entity);
            }
        };
        let Ok(tables) = machines.contiguous_iter() else {
            // The machines are in a sparse set.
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

#[derive(Resource)]
struct SavedScan<M: Component>(Option<Scan<M>>);

/// An entity that stores its machine.
struct Stored<'w, M>(EntityWorldMut<'w>, PhantomData<M>);

impl<'w, M: Component<Mutability = Mutable> + Provide<EntityWorldMut<'w>>> Host for Stored<'w, M> {
    type Entity = EntityWorldMut<'w>;
    type Machine = M;

    #[inline]
    fn machine(&mut self) -> Option<&mut M> {
        if self.0.is_despawned() { None } else { self.0.get_mut().map(Mut::into_inner) }
    }

    #[inline]
    fn entity(&mut self) -> &mut EntityWorldMut<'w> {
        &mut self.0
    }
}
