//! What the code generated for `#[entities]` needs.

use super::bevy_ecs::component::Component;
pub use super::bevy_ecs::entity::{EntityMapper, MapEntities};

/// The value that a `keep component` holds.
///
/// `#[derive(Component)]` maps a type's entities without implementing `MapEntities`. So the method here serves the
/// types that have that trait, and the compiler falls back on [`HeldComponent`] for the others.
pub struct Held<'a, C>(pub &'a mut C);

impl<C: MapEntities> Held<'_, C> {
    /// Maps the value's entities.
    pub fn map_held(self, mapper: &mut impl EntityMapper) {
        self.0.map_entities(mapper);
    }
}

/// See [`Held`].
pub trait HeldComponent {
    /// Maps the value's entities, as Bevy would on an entity.
    fn map_held(self, mapper: &mut impl EntityMapper);
}

impl<C: Component> HeldComponent for Held<'_, C> {
    fn map_held(self, mapper: &mut impl EntityMapper) {
        C::map_entities(self.0, mapper);
    }
}
