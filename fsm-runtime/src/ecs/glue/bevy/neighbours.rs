//! The other machines on an entity, whose types are known only at run time.

use alloc::vec::Vec;
use core::any::TypeId;
use core::ops::Range;

use super::bevy_ecs;
use super::bevy_ecs::prelude::*;
use super::entity::{Machine, Seen, Stored};
use crate::ecs::components::edits;
use crate::ecs::components::host::{Host, Pass};
use crate::ecs::components::probe::Defaults;
use crate::ecs::components::set::Set;
use crate::{Holds, Provide};

/// Each type of machine that provides components, and has been synced in this world.
#[derive(Resource, Default)]
pub(super) struct Neighbours(Vec<Neighbour>);

#[derive(Clone, Copy)]
struct Neighbour {
    machine: TypeId,
    provides: fn(&EntityWorldMut, TypeId) -> bool,
    provide_anew: fn(EntityWorldMut, TypeId),
}

impl Neighbours {
    pub fn register<M: Machine>(&mut self) {
        self.0.push(Neighbour {
            machine: TypeId::of::<M>(),
            provides: |entity, component| provider_of::<M>(entity, component).is_some(),
            provide_anew: provide_anew::<M>,
        });
    }

    /// A machine on `entity`, other than `asker`, that has given it a `C`.
    pub fn provider<C: Component>(entity: &EntityWorldMut, asker: TypeId) -> Option<TypeId> {
        let mut others = entity.get_resource::<Self>()?.0.iter().filter(|other| other.machine != asker);
        others.find(|other| (other.provides)(entity, TypeId::of::<C>())).map(|other| other.machine)
    }

    /// Has `machine` insert a new value for the `C` that it provides, which is missing.
    pub fn provide_anew<C: Component>(entity: &mut EntityWorldMut, machine: TypeId) {
        let all = entity.get_resource::<Self>();
        if let Some(neighbour) = all.and_then(|all| all.0.iter().find(|other| other.machine == machine)).copied() {
            entity.reborrow_scope(|entity| (neighbour.provide_anew)(entity, TypeId::of::<C>()));
        }
    }
}

/// The provider of the `M` in `entity` that has given it a component of this type.
fn provider_of<M: Machine>(entity: &EntityWorldMut, component: TypeId) -> Option<usize> {
    let given = entity.get::<Seen<M>>().filter(|_| entity.contains::<M>())?.given;
    let mut search = Search { sought: Sought(component), providers: 0..0 };
    <M as Provide<Sought>>::fsm_types(&mut search);
    given.find(&search.providers)
}

fn provide_anew<M: Machine>(entity: EntityWorldMut, component: TypeId) {
    let Some(provider) = provider_of::<M>(&entity, component) else { return };
    let provider = M::Set::of([provider]);
    Stored::<M>::edit(entity, None, |stored| {
        stored.note(provider, Set::EMPTY);
        // A machine that has replaced the one which gave it gets its components at its own sync.
        if let Some(machine) = stored.machine().filter(|machine| !machine.fsm_synced().has_arrived()) {
            machine.fsm_synced_mut().note(provider, Set::EMPTY);
            edits::change(stored, Set::EMPTY, provider);
        }
    });
}

/// Stands in for an entity that contains only the component of this type. It is never edited.
pub struct Sought(TypeId);

#[diagnostic::do_not_recommend]
impl<C: 'static> Holds<C> for Sought {
    fn insert(&mut self, _component: C) {}

    fn remove(&mut self) -> Option<C> {
        None
    }

    fn contains(&self) -> bool {
        self.0 == TypeId::of::<C>()
    }
}

/// Finds the providers of a type.
struct Search {
    sought: Sought,
    providers: Range<usize>,
}

impl<M> Pass<M, Sought> for Search {
    fn visit<C>(
        &mut self,
        providers: Range<usize>,
        _defaults: Defaults<C>,
        _make: impl FnOnce(&mut M, usize) -> C,
        _receive: impl FnOnce(&mut M, usize, Option<C>),
    ) where
        Sought: Holds<C>,
    {
        if Holds::<C>::contains(&self.sought) {
            self.providers = providers;
        }
    }
}
