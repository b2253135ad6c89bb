//! What a plugin needs in order to run any machine, whatever it has or lacks. None of it names a version of Bevy.

use core::any::Any;
use core::fmt;
use core::time::Duration;

use crate::StateMachine;
use crate::engine::journal::{Change, Journal};

/// The part that does not depend on the context. What a machine does not use keeps its default.
///
/// The types of the events and of the context may be more private than the machine, so none is named here.
pub trait Hosted: StateMachine<State: Send + Sync> + Sized {
    /// Whether it has a `context`.
    const HAS_CONTEXT: bool = true;
    /// Whether its clock counts seconds.
    const COUNTS_SECONDS: bool = false;
    /// Whether it says `journal;`.
    const HAS_JOURNAL: bool = false;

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

    /// The notes that have not been drained.
    #[inline]
    fn fsm_notes(&self) -> &[Change<Self::State>] {
        &[]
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

    /// Sends the event.
    fn fsm_send(&mut self, _event: Letter<'_>, _context: Cx)
    where
        Self: 'static,
    {
    }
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

/// A tick or an event on its way to one machine, which only lacks the context.
#[must_use = "the machine does nothing until you call `run`"]
pub struct Step<'a, M> {
    pub(crate) machine: &'a mut M,
    pub(crate) job: Job<'a>,
}

pub(crate) enum Job<'a> {
    Tick { delta: Delta, has_changed: &'a mut bool },
    Send(Letter<'a>),
}

impl<M> Step<'_, M> {
    /// Runs the step. `context` is a tuple with a value for each part of the machine's `context`.
    #[inline(always)]
    pub fn run<Cx>(self, context: Cx)
    where
        M: Drive<Cx> + 'static,
    {
        match self.job {
            Job::Tick { delta, has_changed } => {
                // This stands if the tick panics.
                *has_changed = true;
                *has_changed = self.machine.fsm_tick(delta, context);
            }
            Job::Send(event) => self.machine.fsm_send(event, context),
        }
    }
}

impl<M> fmt::Debug for Step<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").finish_non_exhaustive()
    }
}

/// An `Option` that holds an event. Only the machine can name its type.
pub struct Letter<'a>(pub(crate) &'a mut dyn Any);

impl Letter<'_> {
    /// Takes the event out.
    pub fn open<E: 'static>(self) -> E {
        self.0.downcast_mut().and_then(Option::take).expect("`EventOf` is implemented only for the machine's events")
    }
}

/// The length of a frame, in each of the forms that a clock may need.
#[derive(Clone, Copy)]
pub struct Delta {
    duration: Duration,
    seconds: f32,
    precise_seconds: f64,
}

impl Delta {
    pub(crate) fn new(duration: Duration) -> Self {
        Self { duration, seconds: duration.as_secs_f32(), precise_seconds: duration.as_secs_f64() }
    }
}

/// A clock's type, as a plugin ticks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a machine's clock",
    label = "write `f32`, `f64`, `u32`, `u64` or `core::time::Duration`"
)]
pub trait DeltaTime {
    /// Whether it counts seconds, and not frames.
    const IS_SECONDS: bool;

    /// The `dt` of this frame.
    fn of(delta: Delta) -> Self;
}

macro_rules! delta_time {
    ($($time:ty: $is_seconds:literal, |$delta:pat_param| $dt:expr;)*) => {$(
        impl DeltaTime for $time {
            const IS_SECONDS: bool = $is_seconds;

            #[inline(always)]
            fn of($delta: Delta) -> Self {
                $dt
            }
        }
    )*};
}

delta_time! {
    f32: true, |delta| delta.seconds;
    f64: true, |delta| delta.precise_seconds;
    Duration: true, |delta| delta.duration;
    u32: false, |_| 1;
    u64: false, |_| 1;
}
