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
use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemState;

use crate::components::edits::{self, Host, Plan};
use crate::{Holds, Provide};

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

impl<M: Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>>> Plugin for MachinePlugin<M> {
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
pub fn sync<M: Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>>>(world: &mut World) {
    // A panic drops the scan. The new one sees every machine as changed, so those that were waiting are not missed.
    let saved = world.get_resource_mut::<SavedScan<M>>().and_then(|mut saved| saved.0.take());
    let mut scan = saved.unwrap_or_else(|| Scan { changed: SystemState::new(world), behind: Vec::new() });
    if let Ok(changed) = scan.changed.get(world) {
        changed.iter().for_each(|(entity, machine)| {
            if Plan::of(machine).is_some() {
                scan.behind.push(entity);
            }
        });
    }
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
pub fn resync<M: Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>>>(entity: EntityWorldMut) {
    edits::resync(&mut Stored::<M>(entity, PhantomData));
}

/// Removes the `M` from `entity`, with all that it added. Does nothing if there is none.
///
/// It is an entity command: `commands.entity(id).queue(detach::<Brain>)`. Removing the machine in any other way leaves
/// its components on the entity.
pub fn detach<M: Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>>>(entity: EntityWorldMut) {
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

/// Disabled entities are included, since their change would be too old to see once they are enabled again.
type ChangedMachines<M> = Query<'static, 'static, (Entity, &'static M), (Changed<M>, Allow<Disabled>)>;

/// What [`sync`] needs from one call to the next.
struct Scan<M: Component> {
    /// It has its own change tick, older than the edits, so what observers do during those is seen next time.
    changed: SystemState<ChangedMachines<M>>,
    behind: Vec<Entity>,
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
