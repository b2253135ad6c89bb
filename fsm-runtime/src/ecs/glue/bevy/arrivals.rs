//! Notices machines that are cloned onto an entity or inserted over another, for the next `sync` to put right.

use super::bevy_app::App;
use super::bevy_ecs;
use super::bevy_ecs::entity::EntityIndexMap;
use super::bevy_ecs::lifecycle::{Discard, Insert};
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::world::DeferredWorld;
use super::entity::{Machine, Stored};
use crate::ecs::components::arrival::{arrive, claims};
use crate::ecs::components::record::Set;

/// The entities to look at, each with the providers whose components an earlier machine has left there.
#[derive(Resource)]
struct Arrivals<M: Machine>(EntityIndexMap<M::Set>);

/// Uses observers, since a component has only one hook of each kind, and those are the user's.
pub(super) fn watch<M: Machine>(app: &mut App) {
    if M::Set::HAS_ROOM {
        app.insert_resource(Arrivals::<M>(EntityIndexMap::new()));
        app.add_observer(|on: On<Discard<M>>, world: DeferredWorld| note::<M>(world, on.entity, true));
        app.add_observer(|on: On<Insert<M>>, world: DeferredWorld| note::<M>(world, on.entity, false));
    }
}

fn note<M: Machine>(mut world: DeferredWorld, entity: Entity, is_leaving: bool) {
    let Some(claimed) = world.get::<M>(entity).map(claims).filter(|claimed| *claimed != Set::EMPTY) else { return };
    let Some(mut arrivals) = world.get_resource_mut::<Arrivals<M>>() else { return };
    let left_behind = arrivals.0.entry(entity).or_insert(Set::EMPTY);
    if is_leaving {
        *left_behind = left_behind.combine(claimed, |earlier, claimed| earlier | claimed);
    }
}

pub(super) fn settle<M: Machine>(world: &mut World) {
    while let Some((entity, left_behind)) = world.get_resource_mut::<Arrivals<M>>().and_then(|mut all| all.0.pop()) {
        if let Ok(entity) = world.get_entity_mut(entity) {
            arrive(&mut Stored::<M>::new(entity), left_behind);
        }
    }
}
