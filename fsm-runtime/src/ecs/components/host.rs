//! What the edits need of a machine, and of the place where it is stored.

#[cfg(not(feature = "bevy"))]
use core::marker::Sized as Hosted;
use core::ops::Range;

use super::probe::Defaults;
use super::record::Record;
use super::set::Set;
use super::{Holds, Provide};
#[cfg(feature = "bevy")]
use crate::ecs::hosting::Hosted;

/// The part of a machine with components that does not depend on the entity's type.
///
/// With the feature `bevy`, a machine without components has it too, with the defaults.
pub trait Providers: Hosted {
    /// A set with room for all its providers.
    type Set: Set;

    /// The providers whose removed value may go to the machine.
    const RECEIVING: Self::Set = Set::EMPTY;

    /// The providers that the active states call for: at most one of each type.
    #[inline]
    fn fsm_wanted(&self) -> Self::Set {
        Set::EMPTY
    }

    /// The providers whose value the machine holds for a `pop`, should it be taken off now.
    #[inline]
    fn fsm_paused(&self) -> Self::Set {
        Set::EMPTY
    }

    /// Drops the values that are held for a `pop`, but for those of `needed`.
    #[inline]
    fn fsm_hold_only(&mut self, _needed: Self::Set) {}

    /// The record of the last `sync`.
    #[inline]
    fn fsm_synced(&self) -> &Record<Self::Set> {
        Self::Set::NOTHING_TO_DO
    }

    /// The record of the last `sync`.
    fn fsm_synced_mut(&mut self) -> &mut Record<Self::Set> {
        unreachable!("a machine without components makes no edits")
    }
}

/// Something done for each type of component.
pub trait Pass<M, E: ?Sized> {
    /// Does it for `C`. `make` gives the value of one of `providers`, and `receive` hands it what was removed.
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        defaults: Defaults<C>,
        make: impl FnOnce(&mut M, usize) -> C,
        receive: impl FnOnce(&mut M, usize, Option<C>),
    ) where
        E: Holds<C>;
}

/// Lends a machine and its entity in turn, since the machine may be stored in the entity.
pub(crate) trait Host {
    type Entity: ?Sized;
    type Machine: Provide<Self::Entity>;

    /// The machine, unless an edit has caused it to be removed.
    fn machine(&mut self) -> Option<&mut Self::Machine>;

    fn entity(&mut self) -> &mut Self::Entity;

    /// The providers whose components the entity has by its own record, if it keeps one.
    fn given(&mut self) -> Option<SetOf<Self>> {
        None
    }

    /// Brings that record up to date.
    #[inline]
    fn note(&mut self, _removed: SetOf<Self>, _added: SetOf<Self>) {}

    /// Whether the entity has been without a machine, and so may have lost components that its record lists.
    fn was_vacant(&mut self) -> bool {
        false
    }

    /// The providers whose components came with a machine that has not been synced, if the ECS told of that.
    fn take_first_claims(&mut self) -> SetOf<Self> {
        Set::EMPTY
    }
}

pub(crate) type SetOf<H> = <<H as Host>::Machine as Providers>::Set;

/// A machine that is not stored in its entity.
pub(crate) struct Apart<'a, M, E: ?Sized> {
    pub machine: &'a mut M,
    pub entity: &'a mut E,
}

impl<M: Provide<E>, E: ?Sized> Host for Apart<'_, M, E> {
    type Entity = E;
    type Machine = M;

    #[inline]
    fn machine(&mut self) -> Option<&mut M> {
        Some(self.machine)
    }

    #[inline]
    fn entity(&mut self) -> &mut E {
        self.entity
    }
}
