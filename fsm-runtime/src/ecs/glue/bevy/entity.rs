//! A Bevy entity as the holder of a machine and of its components.

use core::marker::PhantomData;

use super::bevy_ecs::component::Mutable;
use super::bevy_ecs::prelude::*;
use crate::ecs::components::edits::Host;
use crate::{Holds, Provide};

/// A machine that is a `Component` or a `Resource`, and provides only components: a bound for generic systems.
pub trait Machine: Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>> {}

impl<M: Component<Mutability = Mutable> + for<'w> Provide<EntityWorldMut<'w>>> Machine for M {}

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

/// An entity that stores its machine.
pub(super) struct Stored<'w, M>(EntityWorldMut<'w>, PhantomData<M>);

impl<'w, M> Stored<'w, M> {
    #[inline]
    pub fn new(entity: EntityWorldMut<'w>) -> Self {
        Self(entity, PhantomData)
    }
}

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
