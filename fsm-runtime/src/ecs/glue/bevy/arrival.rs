//! Tells by Bevy's change ticks whether a component came with a machine, or was there already.

use super::bevy_ecs::change_detection::{ComponentTicks, Tick};
use super::bevy_ecs::lifecycle::Add;
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::world::DeferredWorld;
use super::entity::{Machine, Seen};
use crate::ecs::components::record::{GUESSED, NEW, UNCLAIMED};
use crate::ecs::components::set::Set;

/// An observer that notes what a clone or a load may have brought, in case it is replaced before its first sync.
///
/// It is no hook, since a component has only one of each kind, and those are the user's.
pub(super) fn note_first_claims<M: Machine>(on: On<Add<M>>, mut world: DeferredWorld) {
    let entity = on.entity;
    let Some(machine) = world.get::<M>(entity) else { return };
    let record = machine.fsm_synced();
    let claims = if record.flags & UNCLAIMED == 0 { record.given } else { machine.fsm_wanted() };
    if claims != Set::EMPTY && record.flags & NEW == 0 {
        world.commands().entity(entity).try_insert_if_new(Seen::<M> { first_claims: claims, ..Seen::NOTHING });
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    New,
    Loaded,
    /// A copy of a machine that has been synced, as a rollback writes it.
    Snapshot,
    /// The user has asked to trust the entity.
    Resync,
}

/// When and how a machine came to its entity.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub kind: Kind,
    /// Whether there was no machine just before it.
    pub was_vacant: bool,
    machine: ComponentTicks,
    last_sync: Tick,
    now: Tick,
}

impl Arrival {
    /// That of the `M` in `entity`. All machines of that type were synced at `last_sync`.
    pub fn of<M: Machine>(entity: &EntityWorldMut, last_sync: Tick) -> Option<Self> {
        let seen = entity.get::<Seen<M>>()?;
        let flags = entity.get::<M>()?.fsm_synced().flags;
        let kind = match (flags & NEW, flags & GUESSED) {
            (0, 0) => Kind::Snapshot,
            (0, _) => Kind::Loaded,
            _ => Kind::New,
        };
        let now = entity.world().read_change_tick();
        let last_sync = seen.synced_at.filter(|own| own.is_newer_than(last_sync, now)).unwrap_or(last_sync);
        Some(Self { kind, was_vacant: seen.was_vacant, machine: entity.get_change_ticks::<M>()?, last_sync, now })
    }

    /// Whether a component with these ticks came with the machine. `has_owner` if some provider is known to have one.
    ///
    /// Systems write components all the time, so each kind gets the narrowest test that its way of arriving passes.
    pub fn brought(&self, component: ComponentTicks, has_owner: bool) -> bool {
        let is_since_sync = |tick: Tick| tick.is_newer_than(self.last_sync, self.now);
        let is_just_before = |tick: Tick, machine| is_since_sync(tick) && !tick.is_newer_than(machine, self.now);
        match self.kind {
            Kind::Resync => true,
            Kind::New if self.was_vacant => [component.added, component.changed].contains(&self.machine.added),
            Kind::New => component.changed == self.machine.changed,
            // A scene may be spawned piece by piece.
            _ if self.was_vacant && !has_owner => true,
            // A system that ticks the machine may have flagged it again since.
            Kind::Loaded => is_just_before(component.changed, self.machine.changed),
            // A rollback has a system for each type, in no order.
            Kind::Snapshot => is_since_sync(component.changed),
        }
    }

    /// [`brought`](Self::brought) for a type that another machine provides too, and so may have inserted just now.
    pub fn brought_shared(&self, component: ComponentTicks) -> bool {
        let is_later = component.changed.is_newer_than(self.machine.changed, self.now);
        self.kind == Kind::Resync || self.kind != Kind::New && !is_later && self.brought(component, true)
    }
}
