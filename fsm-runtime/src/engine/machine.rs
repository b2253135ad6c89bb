//! The pieces that the macro generates for the engine.

use super::buffer::Events;
use super::clock::{AnyClock, ClockId, Times};
use super::picks::Choices;
use super::queue::Queue;
use super::request::Request;
use super::room::Room;
use super::rule::{Cause, Reads, Rule};
use super::states::{Slot, States};
use super::target::Route;
use super::time::{Exact, Time};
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
    type Times<T: Copy>: Times<T>;
    /// What a restart must not lose: the record of the last `sync`, or `()` without components.
    type Record: Copy;
    /// Where requests wait. There is none in a machine whose code cannot make any.
    type Room: Room<Self::State, Request = Request<Self::State, Self::Arguments, Self::Event, Self::Time>>;

    /// The written transitions. A state's timers are next to each other.
    const RULES: &'static [Rule<Self::State>] = &[];
    /// What its `when`s may [read](Reads).
    const WHEN_READS: u8 = Reads::NOTHING;
    /// The same for the conditions of its `wait until`s.
    const UNTIL_READS: u8 = Reads::NOTHING;
    /// The same for the guards of its `done`s.
    const DONE_READS: u8 = Reads::NOTHING;
    /// Whether it has any of those.
    const HAS_CONDITIONS: bool = Self::WHEN_READS | Self::UNTIL_READS | Self::DONE_READS != Reads::NOTHING;
    /// Whether a change of state can set off more by itself: a sequence or a `done`.
    const MAY_GO_ON: bool = Cause::Sequence.occurs_in(Self::RULES) || Cause::Done.occurs_in(Self::RULES);
    /// Whether any rule can be taken without an event as the machine settles.
    const HAS_EVENTLESS: bool = Self::HAS_CONDITIONS || Self::MAY_GO_ON;
    /// Whether any rule is an `every`.
    const HAS_EVERY: bool = Cause::Every.occurs_in(Self::RULES);
    /// Whether any rule is a `buffer`.
    const HAS_BUFFER: bool = Cause::Buffer.occurs_in(Self::RULES);
    /// Whether a `wait until let` must be tried by running it, since its condition may take what it finds.
    const TRIES_CONDITIONS: bool = false;
    /// Whether anything but a tick can change `state_time`.
    const MAY_WRITE_CLOCKS: bool = false;
    /// Whether any sequence has a `wait tick`.
    const AWAITS_TICKS: bool = false;
    /// The states that have an `on_enter`, if a copy of the machine could be made before one of them in an entry.
    const ENTRY_HOOKS: &'static [Self::State] = &[];
    /// The same for `on_resume`.
    const RESUME_HOOKS: &'static [Self::State] = &[];
    /// Whether either list has any.
    const WATCHES_HOOKS: bool = !Self::ENTRY_HOOKS.is_empty() || !Self::RESUME_HOOKS.is_empty();
    /// Whether any hook takes `from`.
    const READS_FROM: bool = false;
    /// Whether any body says `stack;`.
    const HAS_STACK: bool = <Self::State as States>::Stacks::IS_USED;
    /// Whether the outermost body does.
    const HAS_OWN_STACK: bool = false;
    /// Whether code that runs within a step can reach the queue. If none can, there is nothing to keep track of.
    const MAY_REQUEST: bool = Self::Room::EXISTS;

    /// The name of an event's variant.
    #[cfg(feature = "__reports")]
    fn fsm_event_name(event: &Self::Event) -> &'static str;

    /// Writes an event with its payload, whatever its derives.
    #[cfg(feature = "inspect")]
    fn fsm_show_event(event: &Self::Event, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result;

    /// The machine as the probe sees it.
    #[cfg(feature = "inspect")]
    fn fsm_inspected(&self) -> &dyn crate::probe::Inspect;

    /// The queue of requests.
    fn fsm_queue(&self) -> &Queue<Self::State, Self::Room>;

    /// The same, to change.
    fn fsm_queue_mut(&mut self) -> &mut Queue<Self::State, Self::Room>;

    /// A copy of the record, taken before a step.
    fn fsm_record(&self) -> Self::Record;

    /// Comes after that step. If the step has restarted the machine, the new one takes over the record.
    #[inline(always)]
    fn fsm_inherit(&mut self, _earlier: Self::Record) {}
    /// The events that it has kept for later, if it has a `buffer`.
    #[inline(always)]
    fn fsm_buffer(&self) -> Option<&dyn Events<Self::Event, Exact<Self::Time>>> {
        None
    }

    /// The same, to change.
    #[inline(always)]
    fn fsm_buffer_mut(&mut self) -> Option<&mut dyn Events<Self::Event, Exact<Self::Time>>> {
        None
    }

    /// Evaluates the `for` of a `buffer`, if it has one.
    #[inline(always)]
    fn fsm_buffer_time(&self, _rule: usize, _event: &Self::Event, _cx: &mut Cx) -> Option<Self::Time> {
        None
    }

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

    /// The `when`s that are true in the active states. It may be asked only for those that can read a clock.
    #[inline(always)]
    fn fsm_choose_when(&self, _only_clocks: bool, _cx: &mut Cx) -> Self::Choices {
        Choices::NONE
    }

    /// The rule of the first sequence that has only to start, to call a named sequence or to come back from one.
    #[inline(always)]
    fn fsm_choose_turn(&self) -> Option<usize> {
        None
    }

    /// The rule of the first sequence whose `wait until` is true.
    #[inline(always)]
    fn fsm_choose_until(&self, _only_clocks: bool, _cx: &mut Cx) -> Option<usize> {
        None
    }

    /// Goes on with the first sequence whose `wait until` turns out to be true, and says whether there was one.
    #[inline(always)]
    fn fsm_try_until(&mut self, _cx: &mut Cx) -> bool {
        false
    }

    /// The `done`s of the active states that have finished.
    #[inline(always)]
    fn fsm_choose_done(&self, _only_clocks: bool, _cx: &mut Cx) -> Self::Choices {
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

    /// Runs the next stretch of the sequence, or of the arm, that has this rule.
    ///
    /// A `wait tick` gets the time that has `passed`, on top of what its clock shows.
    #[inline(always)]
    fn fsm_run_stretch(&mut self, _rule: usize, _passed: Self::Time, _event: &mut Option<Self::Event>, _cx: &mut Cx) {}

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

    /// Evaluates the delay of a timer whose state is active, and sets it.
    #[inline]
    fn fsm_set_timer(&mut self, _rule: usize, _cx: &mut Cx) {}

    /// Evaluates a timer's guard.
    #[inline]
    fn fsm_timer_guard(&self, _rule: usize, _cx: &mut Cx) -> bool {
        true
    }
}
