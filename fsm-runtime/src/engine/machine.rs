//! The pieces that the macro generates for the engine.

use super::clock::{AnyClock, ClockId, Times};
use super::picks::Choices;
use super::queue::Queue;
use super::request::{Request, RequestList};
use super::rule::Rule;
use super::sequence::Awaited;
use super::states::{Slot, States};
use super::target::Route;
use super::time::Time;
use super::usage::Usage;

/// A machine, as the engine sees it. What a machine does not use keeps its default.
///
/// `Cx` wraps the context in a type private to the machine, which lets the associated types be private too. Users'
/// code is compiled inside the `impl`, where the trait is in scope, so the methods have a prefix.
pub trait Machine<Cx>: Sized {
    /// The enum that names the states.
    type State: States;
    /// An enum of the lists of arguments that states can be given.
    type Arguments;
    /// The events, or an empty enum.
    type Event;
    /// The clock's type, or an empty enum.
    type Time: Time;
    /// An array with an element for each innermost state that can be active at once.
    type Choices: Choices;
    /// An array with an element for each clock that can be active at once.
    type Times: Times<Self::Time>;
    /// Where requests wait. It has no room in a machine whose code cannot make any.
    type Requests: RequestList<Request = Request<Self::State, Self::Arguments, Self::Event, Self::Time>>;

    /// The written transitions. A state's timers are next to each other.
    const RULES: &'static [Rule<Self::State>] = &[];
    /// Whether any of them can be taken as the machine settles: a `when`, a sequence or a `done`.
    const HAS_EVENTLESS: bool = false;
    /// Whether any of them is an `every`.
    const HAS_EVERY: bool = false;
    /// Whether any sequence has a `wait tick`.
    const AWAITS_TICKS: bool = false;
    /// Whether it says `eager when;`.
    const IS_EAGER: bool = false;
    /// Whether any hook takes `from`.
    const READS_FROM: bool = false;
    /// Whether any body says `stack;`.
    const HAS_STACK: bool = <Self::State as States>::Stacks::IS_USED;
    /// Whether the outermost body does.
    const HAS_OWN_STACK: bool = false;
    /// Whether code that runs within a step can reach the queue. If none can, there is nothing to keep track of.
    const MAY_REQUEST: bool = !matches!(Self::Requests::CAPACITY, Some(0));

    /// The name of an event's variant.
    #[cfg(feature = "tracing")]
    fn fsm_event_name(event: &Self::Event) -> &'static str;

    /// The queue of requests.
    fn fsm_queue(&mut self) -> &mut Queue<Self::State, Self::Requests>;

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

    /// The rules that the active states have for `event`. No guard runs twice.
    #[inline]
    fn fsm_choose(&self, _event: &Self::Event, _cx: &mut Cx) -> Self::Choices {
        Choices::NONE
    }

    /// The `when`s that are true in the active states, or else a sequence that can go on, or else the `done`s.
    #[inline]
    fn fsm_choose_eventless(&self, _cx: &mut Cx) -> Self::Choices {
        Choices::NONE
    }

    /// Runs `on_exit` for the states in `slot`.
    #[inline(always)]
    fn fsm_exit(&mut self, _slot: Slot, _to: Self::State, _cx: &mut Cx) {}

    /// Runs a rule's action, and evaluates its target's arguments. It takes the event if it binds a payload.
    #[inline(always)]
    fn fsm_act(&mut self, _rule: usize, _event: &mut Option<Self::Event>, _cx: &mut Cx) -> Option<Self::Arguments> {
        None
    }

    /// Runs `on_transition`.
    #[inline(always)]
    fn fsm_on_transition(&mut self, _from: Self::State, _to: Self::State, _cx: &mut Cx) {}

    /// Builds new states' fields, puts them in `slot`, and drops the old.
    fn fsm_replace(&mut self, slot: Slot, route: Route<Self::State, Self::Arguments>, cx: &mut Cx);

    /// Runs `on_enter` for the states in `slot`, and sets their timers.
    #[inline(always)]
    fn fsm_enter(&mut self, _slot: Slot, _from: Option<Self::State>, _cx: &mut Cx) {}

    /// Runs `on_suspend` for the states in `slot`.
    #[inline(always)]
    fn fsm_suspend(&mut self, _slot: Slot, _cx: &mut Cx) {}

    /// Runs `on_resume` for the states in `slot`.
    #[inline(always)]
    fn fsm_resume(&mut self, _slot: Slot, _cx: &mut Cx) {}

    /// The suspended state at `height` in the stack of `slot`, if the states around that are active.
    #[inline(always)]
    fn fsm_stacked(&self, _slot: Slot, _height: usize) -> Option<Self::State> {
        None
    }

    /// Exchanges the content of `slot` and the suspended one at `height`.
    fn fsm_swap(&mut self, _slot: Slot, _height: usize) {}

    /// Drops the content of `slot`, and puts the one beneath in its place.
    fn fsm_pop(&mut self, _slot: Slot) {}

    /// Visits the clocks of the active states, outermost first and then in source order.
    #[inline(always)]
    fn fsm_clocks(&mut self, _visit: impl FnMut(ClockId, &mut AnyClock<Self::Time>)) {}

    /// Visits the active sequences that have a `wait tick`, each with its rule, outermost first and then in order.
    #[inline(always)]
    fn fsm_sequences(&mut self, _visit: impl FnMut(usize, &mut Awaited<Self::Time>)) {}

    /// Evaluates the delay of a timer whose state is active, and sets it.
    #[inline]
    fn fsm_set_timer(&mut self, _rule: usize, _cx: &mut Cx) {}

    /// Evaluates a timer's guard.
    #[inline]
    fn fsm_timer_guard(&self, _rule: usize, _cx: &mut Cx) -> bool {
        true
    }
}
