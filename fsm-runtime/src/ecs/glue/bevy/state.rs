//! What the syncs of one type of machine share. Each can set off observers, and those can start another.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::bevy_ecs;
use super::bevy_ecs::change_detection::Tick;
use super::bevy_ecs::entity::EntityIndexSet;
use super::bevy_ecs::prelude::*;
use super::context::Courier;
use super::entity::Machine;
use super::neighbours::Neighbours;
use super::notes::Notes;
use super::scan::Scan;
use crate::ecs::components::set::Set;

#[derive(Resource)]
pub struct SyncState<M: Machine> {
    pub(super) has_plugin: bool,
    /// The system that runs a step with its context.
    pub(super) courier: Option<Courier>,
    /// `None` while it is in use, and after a panic.
    pub(super) scan: Option<Scan<M>>,
    /// Counts the syncs of all machines.
    pub(super) round: u32,
    /// When the last of those made its edits.
    pub(super) last_sync: Tick,
    /// The machines that the plugin has yet to start.
    pub(super) unstarted: EntityIndexSet,

    pub(super) is_editing: bool,
    /// The machines that got an event during an edit, and are synced after it.
    pub(super) postponed: Vec<Entity>,

    pub(super) is_announcing: bool,
    /// What has yet to be announced, oldest first.
    pub(super) notes: Notes<M::State>,
    /// How many notes came before those.
    pub(super) announced: u64,
    /// The entity whose note the observers are handling.
    pub(super) subject: Option<Entity>,

    /// The entities with a `DespawnOnExit` that have no machine yet.
    pub(super) unbound: Vec<Entity>,
    /// Those that came just after their state was left.
    pub(super) late: Vec<Entity>,
    /// Whether an observer tells of new parents.
    pub(super) watches_parents: bool,
}

impl<M: Machine> SyncState<M> {
    /// That of `world`, which gets one at the first call.
    #[inline]
    pub(super) fn of(world: &mut World) -> &mut Self {
        if !world.contains_resource::<Self>() {
            Self::add_to(world);
        }
        world.resource_mut::<Self>().into_inner()
    }

    #[cold]
    fn add_to(world: &mut World) {
        if M::Set::ROOM > 0 {
            world.get_resource_or_init::<Neighbours>().register::<M>();
        }
        world.insert_resource(Self {
            has_plugin: false,
            courier: None,
            scan: None,
            round: 0,
            last_sync: Tick::new(0),
            unstarted: EntityIndexSet::new(),
            is_editing: false,
            postponed: Vec::new(),
            is_announcing: false,
            notes: Notes::new(),
            announced: 0,
            subject: None,
            unbound: Vec::new(),
            late: Vec::new(),
            watches_parents: false,
        });
    }

    /// Whether a sync starts the machines that wait for their first step.
    pub(super) fn starts_machines(&self) -> bool {
        self.has_plugin && (!M::HAS_CONTEXT || self.courier.is_some())
    }
}

/// Keeps one of the state's flags set while it lasts. A panic clears it too.
pub(super) struct Phase<'w, M: Machine> {
    pub world: &'w mut World,
    flag: fn(&mut SyncState<M>) -> &mut bool,
    machine: PhantomData<M>,
}

impl<'w, M: Machine> Phase<'w, M> {
    /// `None` if the flag is set already.
    pub fn begin(world: &'w mut World, flag: fn(&mut SyncState<M>) -> &mut bool) -> Option<Self> {
        let is_running = core::mem::replace(flag(SyncState::of(world)), true);
        (!is_running).then(|| Self { world, flag, machine: PhantomData })
    }
}

impl<M: Machine> Drop for Phase<'_, M> {
    fn drop(&mut self) {
        *(self.flag)(SyncState::of(self.world)) = false;
    }
}
