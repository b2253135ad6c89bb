//! A step that waits for its context.

use core::any::Any;
use core::fmt;
use core::time::Duration;

use super::hosting::{Drive, Hosted};

/// A tick, an event or a start on its way to one machine, which only lacks the context.
///
/// ```
/// use bevy_app::App;
/// use bevy_ecs::prelude::*;
/// use fsm_runtime::bevy::{MachinePlugin, Step};
/// use fsm_runtime::stateful;
///
/// #[derive(Component)]
/// struct Pace(f32);
///
/// stateful! {
///     #[derive(Component)]
///     struct Fuse;
///     clock u32;
///     state Lit { after 2 => Spent; }
///     state Spent;
/// }
///
/// fn lend(step: Step<Fuse>, (): &mut (), pace: &Pace) {
///     step.scaled(pace.0).run(());
/// }
///
/// let mut app = App::new();
/// app.add_plugins(MachinePlugin::default().with_context(lend).ticking());
/// let fuses = [0.0, 0.5, 2.0].map(|pace| app.world_mut().spawn((Fuse::new(), Pace(pace))).id());
/// app.update();
/// let states = fuses.map(|fuse| app.world().get::<Fuse>(fuse).unwrap().state());
/// assert_eq!(states, [FuseState::Lit, FuseState::Lit, FuseState::Spent]);
/// ```
#[must_use = "the machine does nothing until you call `run`"]
pub struct Step<'a, M> {
    pub(crate) machine: &'a mut M,
    pub(crate) job: Job<'a>,
    /// Set once more than the machine's clocks may have changed.
    pub(crate) has_changed: &'a mut bool,
}

pub(crate) enum Job<'a> {
    Tick(Delta),
    Send(Letter<'a>),
    Start,
}

impl<M: Hosted> Step<'_, M> {
    /// Runs the step. `context` is a tuple with a value for each part of the machine's `context`.
    #[inline(always)]
    pub fn run<Cx>(self, context: Cx)
    where
        M: Drive<Cx> + 'static,
    {
        // This stands if the step panics.
        let had_changed = core::mem::replace(self.has_changed, true);
        let changes = match self.job {
            Job::Tick(delta) => (M::COUNTS_SECONDS || delta.frames > 0) && self.machine.fsm_tick(delta, context),
            Job::Send(event) => self.machine.fsm_send(event, context),
            Job::Start => {
                self.machine.fsm_start(context);
                true
            }
        };
        *self.has_changed = had_changed || changes;
    }

    /// Whether it lets time pass. Otherwise it is an event, or the machine's start.
    #[inline]
    pub fn is_tick(&self) -> bool {
        matches!(self.job, Job::Tick(_))
    }

    /// The time that it lets pass, by `Res<Time>`. That is zero unless it is a tick.
    #[inline]
    pub fn delta(&self) -> Duration {
        if let Job::Tick(delta) = self.job { delta.duration } else { Duration::ZERO }
    }

    /// The same step, with a tick's time multiplied by `factor`. Any other step stays as it is.
    ///
    /// A clock in whole frames gets whole frames: at 0.25, one in every fourth tick.
    ///
    /// # Panics
    /// If `factor` is negative, NaN or infinite.
    #[track_caller]
    pub fn scaled(mut self, factor: f32) -> Self {
        assert!(factor.is_finite() && factor >= 0.0, "the time of a `{}` cannot be scaled by {factor}", M::CHART.name);
        if let Job::Tick(delta) = &mut self.job {
            *delta = delta.scaled(factor);
        }
        self
    }

    /// The machine, as it is before the step.
    #[inline]
    pub fn machine(&self) -> &M {
        self.machine
    }

    /// Calls methods of the machine before the step, and flags it as changed.
    ///
    /// The context is at hand: `step.call(|brain| brain.update(commands))`.
    #[inline]
    pub fn call<R>(&mut self, methods: impl FnOnce(&mut M) -> R) -> R {
        *self.has_changed = true;
        methods(self.machine)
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

/// The length of a tick, in each of the forms that a clock may need.
#[derive(Clone, Copy)]
pub struct Delta {
    duration: Duration,
    seconds: f32,
    precise_seconds: f64,
    frames: u32,
    /// How many ticks came before, and what they are scaled by. Together they spread the fractions of a frame evenly.
    earlier_ticks: u32,
    factor: f64,
}

impl Delta {
    pub(crate) fn new(duration: Duration, earlier_ticks: u32) -> Self {
        Self {
            duration,
            seconds: duration.as_secs_f32(),
            precise_seconds: duration.as_secs_f64(),
            frames: 1,
            earlier_ticks,
            factor: 1.0,
        }
    }

    fn scaled(self, by: f32) -> Self {
        let factor = self.factor * f64::from(by);
        let frames_in = |ticks: f64| (ticks * factor) as u64;
        let earlier = f64::from(self.earlier_ticks);
        Self {
            frames: u32::try_from(frames_in(earlier + 1.0) - frames_in(earlier)).unwrap_or(u32::MAX),
            factor,
            ..Self::new(self.duration.mul_f64(by.into()), self.earlier_ticks)
        }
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
    u32: false, |delta| delta.frames;
    u64: false, |delta| delta.frames.into();
}
