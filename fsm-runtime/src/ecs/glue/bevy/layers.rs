//! A provided component may cover one that is required, or that another machine provides. This puts those back.

use alloc::vec;
use alloc::vec::Vec;
use core::any::TypeId;

use super::arrival::{Arrival, Kind};
use super::bevy_ecs;
use super::bevy_ecs::prelude::*;
use super::neighbours::Neighbours;
use crate::Holds;
use crate::ecs::components::probe::Defaults;

/// Those who have given the entity a `C`, if there are several. The last one's value is on the entity.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Layers<C: Component>(Vec<Layer<C>>);

struct Layer<C> {
    /// The type of the machine, or `None` for a value that no machine gave.
    owner: Option<TypeId>,
    /// The covered value. After a load there is none, and the value on the entity could be either machine's.
    value: Option<C>,
}

/// An entity, as one of its machines edits it.
pub struct Layered<'w> {
    pub(super) entity: EntityWorldMut<'w>,
    pub(super) arrival: Option<Arrival>,
    owner: TypeId,
    /// The types that have stayed only because they were required.
    spared: Vec<TypeId>,
}

impl<'w> Layered<'w> {
    #[inline]
    pub(super) fn new(entity: EntityWorldMut<'w>, owner: TypeId, arrival: Option<Arrival>) -> Self {
        Self { entity, arrival, owner, spared: Vec::new() }
    }

    /// Removes what was required only by a component that has gone since.
    #[inline]
    pub(super) fn finish(&mut self) {
        while let Some(spared) = self.spared.pop().filter(|_| !self.entity.is_despawned()) {
            if let Some(id) = self.entity.world().components().get_id(spared).filter(|_| !self.is_required(spared)) {
                self.entity.remove_by_id(id);
            }
        }
    }

    #[inline]
    fn is_required(&self, component: TypeId) -> bool {
        let all = self.entity.world().components();
        let is_it = |id| all.get_info(id).is_some_and(|info| info.type_id() == Some(component));
        let requires_it = |id| all.get_info(id).is_some_and(|info| info.required_components().iter_ids().any(is_it));
        self.entity.archetype().iter_components().any(requires_it)
    }

    /// Puts `value` on the entity, which is never without one meanwhile, and gives the one that was there.
    fn replace<C: Component>(&mut self, value: C) -> Option<C> {
        if self.entity.contains::<C>() {
            return self.entity.modify_component(|old| core::mem::replace(old, value));
        }
        self.entity.insert(value);
        None
    }

    /// Makes this machine the last of the layers. `covered` is the value of the one before.
    fn cover<C: Component>(&mut self, covered: Option<C>) {
        if self.entity.is_despawned() {
            return;
        }
        let mut layers = match self.entity.take::<Layers<C>>() {
            Some(Layers(layers)) => layers,
            None => vec![Layer { owner: Neighbours::provider::<C>(&self.entity, self.owner), value: None }],
        };
        if let Some(last) = layers.last_mut() {
            last.value = covered;
        }
        layers.retain(|layer| layer.owner != Some(self.owner));
        layers.push(Layer { owner: Some(self.owner), value: None });
        Holds::insert(&mut self.entity, Layers(layers));
    }

    /// Takes this machine out of the layers. Gives its covered value, or else the layer that is to show now.
    #[inline]
    fn uncover<C: Component>(&mut self) -> Option<Result<C, Layer<C>>> {
        let Layers(layers) = self.entity.get_mut::<Layers<C>>()?.into_inner();
        let position = layers.iter().position(|layer| layer.owner == Some(self.owner))?;
        let own = layers.remove(position);
        let last = layers.last_mut()?;
        let found = own.value.ok_or_else(|| Layer { owner: last.owner, value: last.value.take() });
        if layers.len() < 2 {
            self.entity.remove::<Layers<C>>();
        }
        Some(found)
    }

    fn is_covered<C: Component>(&self) -> bool {
        let last = self.entity.get::<Layers<C>>().and_then(|layers| layers.0.last());
        last.is_some_and(|last| last.owner != Some(self.owner))
    }

    /// Takes the component off. If it is required, `earlier` or the default takes its place, or else it stays.
    #[inline]
    fn take_unless_required<C: Component>(&mut self, earlier: Option<C>, defaults: &Defaults<C>) -> Option<C> {
        if !self.is_required(TypeId::of::<C>()) {
            return self.entity.take();
        }
        self.spared.push(TypeId::of::<C>());
        self.replace(earlier.or_else(|| defaults.make.map(|make| make()))?)
    }
}

#[diagnostic::do_not_recommend]
impl<C: Component> Holds<C> for Layered<'_> {
    #[inline]
    fn insert(&mut self, component: C) {
        if self.entity.is_despawned() {
            return;
        }
        self.spared.retain(|spared| *spared != TypeId::of::<C>());
        if let Some(covered) = self.replace(component) {
            self.cover(Some(covered));
        }
    }

    fn remove(&mut self) -> Option<C> {
        Holds::remove(&mut self.entity)
    }

    fn contains(&self) -> bool {
        Holds::<C>::contains(&self.entity)
    }

    #[inline]
    fn fsm_take_back(&mut self, defaults: Defaults<C>) -> Option<C> {
        if self.entity.is_despawned() {
            return None;
        }
        match self.uncover::<C>() {
            None => self.take_unless_required(None, &defaults),
            Some(Ok(covered)) => Some(covered),
            Some(Err(_)) if self.entity.is_despawned() => None,
            Some(Err(Layer { owner: None, value })) => self.take_unless_required(value, &defaults),
            Some(Err(Layer { value: Some(value), .. })) => self.replace(value),
            Some(Err(Layer { owner: Some(heir), value: None })) => {
                let old = self.entity.take();
                if !self.entity.is_despawned() {
                    Neighbours::provide_anew::<C>(&mut self.entity, heir);
                }
                old
            }
        }
    }

    fn fsm_adopt(&mut self, is_provided: bool, defaults: &Defaults<C>) -> bool {
        let Some(arrival) = self.arrival.filter(|_| !self.entity.is_despawned()) else { return false };
        let Some(component) = self.entity.get_ref::<C>() else { return false };
        let Some(ticks) = self.entity.get_change_ticks::<C>() else { return false };
        if is_provided {
            return !self.is_covered::<C>() && arrival.brought(ticks, true);
        }
        if Neighbours::provider::<C>(&self.entity, self.owner).is_some() {
            let is_shared = arrival.brought_shared(ticks);
            if is_shared {
                self.cover::<C>(None);
            }
            return is_shared;
        }
        // Bevy adds a required component in the same tick, but it has not come with the machine.
        let may_be_default = arrival.kind == Kind::New || defaults.is.is_some_and(|is_default| is_default(&component));
        let is_stand_in = arrival.was_vacant && may_be_default && self.is_required(TypeId::of::<C>());
        !is_stand_in && arrival.brought(ticks, false)
    }

    fn fsm_is_needed(&mut self) -> bool {
        self.is_required(TypeId::of::<C>()) || Neighbours::provider::<C>(&self.entity, self.owner).is_some()
    }
}
