//! The pieces that the macro generates for the engine.

use super::clock::Clock;
use super::queue::{Request, Requests};
use super::regions::{Pick, Picks};
use super::route::{Route, Rule};
use super::states::{Slot, States};
use super::timers::Timers;

/// A machine, as the engine sees it. Methods for what a machine does not use keep their empty defaults.
///
/// `Cx` wraps the context in a type private to the machine, which lets the associated types be private too. Users'
/// code is compiled inside the `impl`, where the trait is in scope, so the methods have a prefix.
pub trait Machine<Cx>: Sized {
    /// The enum that names the states.
    type State: States;
    /// An enum with a variant for each state that has arguments.
    type Arguments;
    /// The events, or an empty enum.
    type Event;
    /// The clock's type, or an empty enum.
    type Time: Clock;
    /// An array with an element for each innermost state that can be active at once.
    type Picks: Picks<Pick<Self::State, Self::Arguments>>;

    /// The written transitions. A state's timers are next to each other.
    const RULES: &'static [Rule<Self::State>] = &[];
    /// Whether any of them is a `when`.
    const HAS_WHEN: bool = false;
    /// Whether an action or a hook that a transition runs may make a request. If none can, `send` needs no step.
    const TRANSITIONS_ASK: bool;
    /// How many of the transitions are timers, which come first.
    #[cfg(feature = "tracing")]
    const TIMERS: usize;

    /// The name of an event's variant.
    #[cfg(feature = "tracing")]
    fn fsm_event_name(event: &Self::Event) -> &'static str;

    /// The queue of requests.
    fn fsm_queue(&mut self) -> &mut Requests<Self::State, RequestOf<Self, Cx>>;

    /// The first innermost active state.
    fn fsm_leaf(&self) -> Self::State;

    /// Visits each innermost active state, in source order.
    #[inline]
    fn fsm_leaves(&self, visit: &mut impl FnMut(Self::State)) {
        visit(self.fsm_leaf());
    }

    /// Moves to the state given to `start_in`, if that had to wait for the context, and runs `init`.
    #[inline]
    fn fsm_init(&mut self, _cx: &mut Cx) {}

    /// The rule that `leaf`, or a state around it, has for `event`.
    #[inline]
    fn fsm_pick(&self, _leaf: Self::State, _event: &Self::Event, _cx: &mut Cx) -> Option<usize> {
        None
    }

    /// The `when` that is true in `leaf`, or in a state around it.
    #[inline]
    fn fsm_pick_when(&self, _leaf: Self::State, _cx: &mut Cx) -> Option<usize> {
        None
    }

    /// Runs `on_exit` for the states in `slot`.
    #[inline]
    fn fsm_exit(&mut self, _slot: Slot, _to: Self::State, _cx: &mut Cx) {}

    /// Runs a rule's action, and evaluates its target's arguments. It takes the event if it binds a payload.
    #[inline]
    fn fsm_act(&mut self, _rule: usize, _event: &mut Option<Self::Event>, _cx: &mut Cx) -> Option<Self::Arguments> {
        None
    }

    /// Runs `on_transition`.
    #[inline]
    fn fsm_on_transition(&mut self, _from: Self::State, _to: Self::State, _cx: &mut Cx) {}

    /// Builds new states' fields, puts them in `slot`, and drops the old.
    fn fsm_replace(&mut self, slot: Slot, route: Route<Self::State, Self::Arguments>, cx: &mut Cx);

    /// Runs `on_enter` for the states in `slot`, and sets their timers.
    #[inline]
    fn fsm_enter(&mut self, _slot: Slot, _from: Option<Self::State>, _cx: &mut Cx) {}

    /// Visits each active state's clock, with the rule of its first timer.
    #[inline]
    fn fsm_timers(&mut self, _visit: &mut impl FnMut(usize, &mut Timers<Self::Time>)) {}

    /// Evaluates a timer's delay.
    #[inline]
    fn fsm_delay(&mut self, _rule: usize, _cx: &mut Cx) -> Self::Time {
        super::faults::not_active()
    }

    /// Evaluates a timer's guard.
    #[inline]
    fn fsm_allows(&self, _rule: usize, _cx: &mut Cx) -> bool {
        true
    }
}

pub(crate) type RequestOf<M, Cx> = Request<
    <M as Machine<Cx>>::State,
    <M as Machine<Cx>>::Arguments,
    <M as Machine<Cx>>::Event,
    <M as Machine<Cx>>::Time,
>;
