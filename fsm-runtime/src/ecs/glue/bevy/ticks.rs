//! The count by which fractions of a frame are spread over ticks.

use core::fmt;
use core::marker::PhantomData;

use super::bevy_ecs;
use super::bevy_ecs::prelude::*;
use super::entity::Machine;

/// How often the plugin has ticked the machines of type `M`.
///
/// It decides in which ticks a [scaled](super::Step::scaled) clock in whole frames moves. So a game that scales such a
/// clock rolls this resource back along with its machines.
#[derive(Resource)]
pub struct TickCount<M: Machine>(u32, PhantomData<fn() -> M>);

impl<M: Machine> TickCount<M> {
    /// Counts a tick, and gives the number of those before it.
    pub(super) fn advance(&mut self) -> u32 {
        let earlier = self.0;
        self.0 = earlier.wrapping_add(1);
        earlier
    }
}

// Derives would ask the same of `M`.
impl<M: Machine> Default for TickCount<M> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<M: Machine> Clone for TickCount<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Machine> Copy for TickCount<M> {}

impl<M: Machine> fmt::Debug for TickCount<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TickCount").field(&self.0).finish()
    }
}
