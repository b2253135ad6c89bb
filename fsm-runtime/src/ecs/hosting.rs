//! What a plugin needs in order to run any machine, whatever it has or lacks. None of it names a version of Bevy.

use super::components::set::Set;
use super::step::{Delta, Letter, Step};
use super::trail::Trail;
use crate::StateMachine;
use crate::engine::journal::Journal;

/// The part that does not depend on the context. What a machine does not use keeps its default.
///
/// The types of the events and of the context may be more private than the machine, so none is named here.
pub trait Hosted: StateMachine<State: Send + Sync> + Sized {
    /// A set with room for all its states, and in a machine with a [`Trail`] for that.
    type States: Set;

    /// Whether it has a `context`.
    const HAS_CONTEXT: bool = true;
    /// Whether its clock counts seconds.
    const COUNTS_SECONDS: bool = false;
    /// Whether any body says `stack;`.
    const HAS_STACK: bool = false;

    /// The position of `state` in source order.
    fn fsm_position(state: Self::State) -> usize;

    /// Visits each innermost active state.
    #[inline]
    fn fsm_innermost(&self, mut visit: impl FnMut(Self::State)) {
        visit(self.state());
    }

    /// Whether `init` and the first `on_enter` have run.
    #[inline]
    fn fsm_has_started(&self) -> bool {
        true
    }

    /// Runs a step of a machine without context.
    fn fsm_run_alone(_step: Step<'_, Self>)
    where
        Self: 'static,
    {
        unreachable!("the caller has checked that there is no context")
    }

    /// Whether a `push` has suspended `state`, or a state around it.
    #[inline]
    fn fsm_is_suspended(&self, _state: Self::State) -> bool {
        false
    }

    /// The states left since the last sync. A table has no room to note them.
    #[inline]
    fn fsm_trail(&self) -> Option<&Trail<Self::States>> {
        None
    }

    /// The same, to take them.
    #[inline]
    fn fsm_trail_mut(&mut self) -> Option<&mut Trail<Self::States>> {
        None
    }

    /// The journal, if there is one.
    #[inline]
    fn fsm_journal(&mut self) -> Option<&mut Journal<Self::State>> {
        None
    }
}

/// The steps of a machine whose context is `Cx`. A plugin asks only for those that the machine has.
#[diagnostic::on_unimplemented(
    message = "`{Cx}` is not the context of `{Self}`",
    label = "give a tuple with a value for each part of the machine's `context`, in that order"
)]
pub trait Drive<Cx> {
    /// Ticks, and says whether more than the clocks moved.
    fn fsm_tick(&mut self, _delta: Delta, _context: Cx) -> bool {
        false
    }

    /// Sends the event, and says whether any code ran.
    fn fsm_send(&mut self, _event: Letter<'_>, _context: Cx) -> bool
    where
        Self: 'static,
    {
        false
    }

    /// Runs `init` and the first `on_enter`.
    fn fsm_start(&mut self, _context: Cx) {}
}

/// The type of the events of `M`. It lets a function infer the machine from an event.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an event of `{M}`")]
pub trait EventOf<M> {}

/// The enum that names the states of `M`. It lets a function infer the machine from a state.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name the states of a machine",
    label = "for a machine `Screen`, write a variant of `ScreenState`"
)]
pub trait StateOf<M: StateMachine> {
    #[doc(hidden)]
    fn fsm_state(self) -> M::State;
}
