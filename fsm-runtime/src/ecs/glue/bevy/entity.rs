//! A Bevy entity as the holder of a machine, of its components, and of the record of its last sync.

use core::any::TypeId;
use core::marker::PhantomData;

use super::arrival::Arrival;
use super::bevy_ecs;
use super::bevy_ecs::change_detection::Tick;
use super::bevy_ecs::component::Mutable;
use super::bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use super::bevy_ecs::prelude::*;
use super::layers::Layered;
use super::neighbours::Sought;
use super::notes::Status;
use crate::ecs::components::host::Host;
use crate::ecs::components::probe::{Probe, Yes};
use crate::ecs::components::set::Set;
use crate::{Holds, Provide};

/// A machine that is a `Component` or a `Resource`, and provides only components: a bound for generic systems.
pub trait Machine:
    Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>> + for<'w> Provide<Layered<'w>> + Provide<Sought>
{
}

impl<M> Machine for M where
    M: Component<Mutability = Mutable>
        + for<'w> Provide<EntityWorldMut<'w>>
        + for<'w> Provide<Layered<'w>>
        + Provide<Sought>
{
}

/// An entity that has been despawned, as an observer may do at any edit, holds nothing and drops what it is given.
#[diagnostic::do_not_recommend]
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

impl<C: Bundle> Probe<C> {
    /// It is.
    pub const IS_BEVY_BUNDLE: Yes = Yes;
}

impl<C: Component> Probe<C> {
    /// It is.
    pub const IS_BEVY_COMPONENT: Yes = Yes;
}

/// What an entity has had from its `M`. Whatever is done to the machine leaves this true.
#[derive(Component)]
#[component(clone_behavior = Custom(clone_claims::<M>))]
pub struct Seen<M: Machine> {
    /// The providers whose components it has.
    pub(super) given: M::Set,
    /// Those whose components a clone or a load may have brought, until its first sync.
    pub(super) first_claims: M::Set,
    /// The states that have been announced.
    pub(super) status: Status<M::States>,
    /// The states that were left in `round`.
    pub(super) left_lately: M::States,
    /// The round of syncs in which the states were last looked at.
    pub(super) round: u32,
    /// When it was last synced by itself. The sync of all machines has a tick of its own.
    pub(super) synced_at: Option<Tick>,
    /// Whether it has been without a machine since its components were last looked at.
    pub(super) was_vacant: bool,
}

impl<M: Machine> Seen<M> {
    pub(super) const NOTHING: Self = Self {
        given: Set::EMPTY,
        first_claims: Set::EMPTY,
        status: Status::NONE,
        left_lately: Set::EMPTY,
        round: 0,
        synced_at: None,
        was_vacant: true,
    };

    /// Whether `machine` is another than the one that these components were given by.
    #[inline]
    pub(super) fn is_stranger(&self, machine: &M) -> bool {
        let record = machine.fsm_synced();
        self.was_vacant || record.has_arrived() || record.given != self.given
    }
}

/// The clone of an entity has heard of nothing, and may or may not get the components. It may have a record already.
fn clone_claims<M: Machine>(source: &SourceComponent, clone: &mut ComponentCloneCtx) {
    let Some(claims) = source.read::<Seen<M>>().map(|seen| seen.given.or(seen.first_claims)) else { return };
    let target = clone.target();
    clone.queue_deferred(move |world, _| {
        let Ok(mut target) = world.get_entity_mut(target) else { return };
        if let Some(mut seen) = target.insert_if_new(Seen::<M>::NOTHING).get_mut::<Seen<M>>() {
            seen.first_claims = seen.first_claims.or(if seen.was_vacant { claims } else { Set::EMPTY });
        }
    });
}

/// An entity that stores its machine.
pub(super) struct Stored<'w, M>(Layered<'w>, PhantomData<M>);

impl<'w, M: Machine> Stored<'w, M> {
    /// Runs `edit` on `entity`. Without an `arrival`, no component counts as having come with the machine.
    #[inline]
    pub fn edit(entity: EntityWorldMut<'w>, arrival: Option<Arrival>, edit: impl FnOnce(&mut Self)) {
        let mut stored = Self(Layered::new(entity, TypeId::of::<M>(), arrival), PhantomData);
        edit(&mut stored);
        stored.0.finish();
    }

    #[inline]
    fn get_mut<C: Component<Mutability = Mutable>>(&mut self) -> Option<&mut C> {
        if self.0.entity.is_despawned() { None } else { self.0.entity.get_mut().map(Mut::into_inner) }
    }
}

impl<'w, M: Machine> Host for Stored<'w, M> {
    type Entity = Layered<'w>;
    type Machine = M;

    #[inline]
    fn machine(&mut self) -> Option<&mut M> {
        self.get_mut()
    }

    #[inline]
    fn entity(&mut self) -> &mut Layered<'w> {
        &mut self.0
    }

    fn given(&mut self) -> Option<M::Set> {
        Some(self.get_mut::<Seen<M>>().map_or(Set::EMPTY, |seen| seen.given))
    }

    #[inline]
    fn note(&mut self, removed: M::Set, added: M::Set) {
        if let Some(seen) = self.get_mut::<Seen<M>>() {
            seen.given = seen.given.without(removed).or(added);
        }
    }

    fn was_vacant(&mut self) -> bool {
        self.0.arrival.is_some_and(|arrival| arrival.was_vacant)
    }

    fn take_first_claims(&mut self) -> M::Set {
        self.get_mut::<Seen<M>>().map_or(Set::EMPTY, |seen| core::mem::replace(&mut seen.first_claims, Set::EMPTY))
    }
}
