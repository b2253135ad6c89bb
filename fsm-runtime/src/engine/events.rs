//! What becomes of an event, be it sent from outside or queued.

use super::machine::Machine;
use super::rule::Causes;
use super::transition::{self, Taken};

/// Runs the rules that the active states have `chosen` for `event`.
#[inline(always)]
pub(crate) fn dispatch<M: Machine<Cx>, Cx, const COPIED: Causes>(
    machine: &mut M,
    chosen: M::Choices,
    event: M::Event,
    cx: &mut Cx,
) -> Taken<M::State> {
    #[cfg(feature = "tracing")]
    if super::picks::Choices::is_empty(&chosen) {
        super::trace::ignored_event(machine, &event);
    }
    transition::take_chosen::<M, Cx, COPIED>(machine, chosen, Some(event), cx)
}
