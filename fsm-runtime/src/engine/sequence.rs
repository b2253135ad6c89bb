//! A running sequence as the machine stores it.

use core::hash::{Hash, Hasher};
use core::mem;

use super::clock::{Clock, ClockWith, Phase, Timer};
use super::time::Time;

/// A generated enum with a variant for a sequence's start and for each wait, which holds the locals that last.
pub trait Frame {
    /// The wait, for people.
    fn wait(&self) -> &'static str;

    /// Visits the named sequences that it waits for, until they have ended.
    #[cfg(feature = "__reports")]
    fn visit_inner(&self, _visit: &mut dyn FnMut(&dyn Frame)) {}
}

/// What lets a sequence go on.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where T: Clone))]
// Every tick branches on the tag, which would otherwise be decoded from a timer's spare values. It fills its four
// bytes, since the optimiser copies padding byte by byte.
#[repr(u32)]
pub enum Awaited<T: Time> {
    /// Its turn while the machine settles: it has yet to start, or a named sequence has yet to start or has ended.
    Turn,
    /// The timer of a clock of its own.
    Delay(ClockWith<T, 1>),
    /// The condition of a `wait until`.
    Condition,
    /// The event of a `wait on`.
    Event,
    /// The end of the next tick to begin. The clock has the time that it is owed.
    Tick(ClockWith<T, 1>),
    /// Whatever the arms in its frame wait for.
    Arms,
    /// The event at hand, which an earlier arm has first. Nothing outside the stretch sees this.
    Offered,
    /// It has ended.
    Nothing,
}

impl<T: Time> Awaited<T> {
    /// A delay that starts now. A negative one counts as zero.
    #[inline]
    pub fn delay(delay: T) -> Self {
        let delay = if delay <= T::zero() { T::zero() } else { delay };
        Self::Delay(Clock::new(Time::zero(), [Timer { delay, phase: Phase::Waiting }]))
    }

    /// A `wait tick` that starts now.
    #[inline(always)]
    pub fn tick() -> Self {
        Self::tick_after(Time::zero())
    }

    /// A `wait tick` that is already `owed` some time.
    #[inline(always)]
    pub(crate) fn tick_after(owed: T::Exact) -> Self {
        Self::Tick(Clock::new(owed, [Timer { delay: T::zero(), phase: Phase::NextTick }]))
    }

    /// What comparisons and hashes go by.
    fn key(&self) -> (mem::Discriminant<Self>, Option<&ClockWith<T, 1>>) {
        let clock = if let Self::Delay(clock) | Self::Tick(clock) = self { Some(clock) } else { None };
        (mem::discriminant(self), clock)
    }
}

impl<T: Time> PartialEq for Awaited<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<T: Time> Eq for Awaited<T> {}

impl<T: Time> Hash for Awaited<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().1.hash(hasher);
    }
}

/// The sequence of an active state, or a named one as an arm.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where T: Clone))]
pub struct Sequence<F, T: Time> {
    /// `None` once it has ended.
    pub frame: Option<F>,
    /// What the innermost frame waits for.
    pub awaited: Awaited<T>,
}

impl<F, T: Time> Sequence<F, T> {
    /// One that has ended.
    pub const ENDED: Self = Self { frame: None, awaited: Awaited::Nothing };

    /// Its parts, for a stretch to change.
    #[inline(always)]
    pub fn progress(&mut self) -> Progress<'_, F, T> {
        Progress(&mut self.frame, &mut self.awaited)
    }

    /// Whether it has run to its end, or panicked.
    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        matches!(self.awaited, Awaited::Nothing)
    }

    /// Whether it has only to start, to call a named sequence or to come back from one.
    #[inline(always)]
    pub fn has_turn(&self) -> bool {
        matches!(self.awaited, Awaited::Turn)
    }

    /// Whether it is at a `wait until` whose condition `holds`.
    #[inline(always)]
    pub fn has_condition(&self, holds: impl FnOnce(&F) -> bool) -> bool {
        matches!(self, Self { awaited: Awaited::Condition, frame: Some(frame) } if holds(frame))
    }

    /// Whether it is at a `wait on` that `matches` the event at hand.
    #[inline(always)]
    pub fn takes_event(&self, matches: impl FnOnce(&F) -> bool) -> bool {
        matches!(self, Self { awaited: Awaited::Event, frame: Some(frame) } if matches(frame))
    }

    /// Forgets that the tick that is running has begun, as saves do.
    pub fn leave_tick(&mut self) {
        if let Awaited::Tick(clock) = &mut self.awaited {
            clock.leave_tick();
        }
    }
}

/// A frame, and what the innermost frame in it waits for. A named sequence shares the latter with its caller.
///
/// So a stretch moves only the frame whose code it runs, and those around that stay as they are.
pub struct Progress<'s, F, T: Time>(pub &'s mut Option<F>, pub &'s mut Awaited<T>);

impl<F, T: Time> Progress<'_, F, T> {
    /// Begins a stretch. Unless that ends at a wait, the sequence has ended, and it is the turn of its caller.
    #[inline(always)]
    pub fn begin(&mut self) -> Option<F> {
        *self.1 = Awaited::Turn;
        self.0.take()
    }

    /// Ends a stretch at a wait.
    #[inline(always)]
    pub fn wait(&mut self, awaited: Awaited<T>, frame: F) {
        *self.0 = Some(frame);
        *self.1 = awaited;
    }
}

/// One that has yet to start.
impl<F: Default, T: Time> Default for Sequence<F, T> {
    #[inline]
    fn default() -> Self {
        Self { frame: Some(F::default()), awaited: Awaited::Turn }
    }
}

impl<F: PartialEq, T: Time> PartialEq for Sequence<F, T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame && self.awaited == other.awaited
    }
}

impl<F: Eq, T: Time> Eq for Sequence<F, T> {}

impl<F: Hash, T: Time> Hash for Sequence<F, T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.frame.hash(hasher);
        self.awaited.hash(hasher);
    }
}
