//! The traits for generic code. Each machine has the same methods as inherent ones.
//!
//! In all of them `Cx` is the machine's context as a tuple, or `()` if it has none.

use crate::{Chart, GotoError, Outcome, chart};

/// Looks at any machine.
///
/// ```
/// use fsm_runtime::{StateMachine, stateful};
///
/// stateful! {
///     struct Lamp;
///     state Off;
///     state On;
/// }
///
/// fn caption<M: StateMachine>(machine: &M) -> String {
///     format!("{} is {}", M::CHART.name, M::describe(machine.state()).name)
/// }
/// assert_eq!(caption(&Lamp::new()), "Lamp is Off");
/// ```
pub trait StateMachine {
    /// The fieldless enum that names the states.
    type State: Copy + 'static;

    /// The machine's states, events and transitions.
    const CHART: Chart;

    /// Every state, in the order of [`Chart::states`].
    const STATES: &'static [Self::State];

    /// The name of `state` and its place in the tree.
    fn describe(state: Self::State) -> &'static chart::State;

    /// The innermost active state. With regions, the first region's.
    fn state(&self) -> Self::State;

    /// Whether `state` is active. The states around an active state are active too.
    fn is(&self, state: Self::State) -> bool;

    /// Every active state, in source order.
    fn active(&self) -> impl Iterator<Item = Self::State> {
        Self::STATES.iter().copied().filter(|state| self.is(*state))
    }
}

/// Starts a machine, and moves it to a state that is known only by name.
pub trait Control<Cx = ()>: StateMachine {
    /// Runs `init` and the first `on_enter`, unless they have run.
    fn start_with(&mut self, context: Cx);

    /// Enters `state`.
    ///
    /// # Errors
    /// If arguments are missing. Nothing changes then.
    fn try_goto_with(&mut self, state: Self::State, context: Cx) -> Result<(), GotoError>;

    /// [`start_with`](Self::start_with) for a machine without context.
    fn start(&mut self)
    where
        Cx: From<()>,
    {
        self.start_with(().into());
    }

    /// [`try_goto_with`](Self::try_goto_with) for a machine without context.
    ///
    /// # Errors
    /// If arguments are missing. Nothing changes then.
    fn try_goto(&mut self, state: Self::State) -> Result<(), GotoError>
    where
        Cx: From<()>,
    {
        self.try_goto_with(state, ().into())
    }
}

/// Sends events of type `E` to a machine.
///
/// ```
/// use fsm_runtime::{Outcome, Receive, stateful};
///
/// stateful! {
///     struct Lamp;
///     events { Flip }
///     state Off { on Flip => On; }
///     state On;
/// }
///
/// fn replay<E>(machine: &mut impl Receive<E>, events: Vec<E>) -> Vec<Outcome> {
///     events.into_iter().map(|event| machine.send(event)).collect()
/// }
/// let outcomes = replay(&mut Lamp::new(), vec![LampEvent::Flip; 2]);
/// assert_eq!(outcomes, [Outcome::Transitioned, Outcome::Ignored]);
/// ```
pub trait Receive<E, Cx = ()>: StateMachine {
    /// Runs the transition that the active states have for `event`, if any.
    fn send_with(&mut self, event: E, context: Cx) -> Outcome;

    /// Whether sending `event` would run a transition. Changes nothing.
    fn can_with(&self, event: &E, context: Cx) -> bool;

    /// [`send_with`](Self::send_with) for a machine without context.
    fn send(&mut self, event: E) -> Outcome
    where
        Cx: From<()>,
    {
        self.send_with(event, ().into())
    }

    /// [`can_with`](Self::can_with) for a machine without context.
    fn can(&self, event: &E) -> bool
    where
        Cx: From<()>,
    {
        self.can_with(event, ().into())
    }
}

/// Lets time pass in a machine whose clock has the type `Time`.
pub trait Tick<Time = f32, Cx = ()>: StateMachine {
    /// Advances the active states' clocks by `dt`, and fires the timers that come due.
    ///
    /// # Panics
    /// If `dt` is negative, NaN or infinite. Nothing changes then.
    fn tick_with(&mut self, dt: Time, context: Cx);

    /// [`tick_with`](Self::tick_with) for a machine without context.
    fn tick(&mut self, dt: Time)
    where
        Cx: From<()>,
    {
        self.tick_with(dt, ().into());
    }
}
