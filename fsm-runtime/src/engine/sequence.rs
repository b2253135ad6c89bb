//! A running sequence as the machine stores it, and the running of one stretch.

use core::fmt::{self, Debug, Formatter};
use core::hash::{Hash, Hasher};
use core::mem;

use super::budget::Budget;
use super::clock::{AnyClock, Clock, ClockWith, Phase, Timer};
use super::machine::Machine;
use super::queue::BUSY;
use super::states::States;
use super::step::{settle, unsettled};
use super::time::Time;
use super::{faults, transition};

/// A generated enum with a variant for a sequence's start and for each wait, which holds the locals that last.
pub trait Frame {
    /// The wait, for people.
    fn wait(&self) -> &'static str;

    /// The named sequence that it waits for, until that has ended.
    fn called(&self) -> Option<&dyn Frame> {
        None
    }
}

/// What lets a sequence go on.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where T: Clone))]
#[repr(u8)] // Every tick branches on the tag, which would otherwise be decoded from a timer's spare values.
pub enum Awaited<T> {
    /// Its turn while the machine settles: it has yet to start, or a named sequence has yet to start or has ended.
    Turn,
    /// The timer of a clock of its own.
    Delay(ClockWith<T, 1>),
    /// The condition of a `wait until`.
    Condition,
    /// The event of a `wait on`.
    Event,
    /// The next tick to begin.
    Tick,
    /// The end of the tick that is running, which has this `dt`.
    EndOfTick(T),
    /// It has ended.
    Nothing,
}

impl<T: Time> Awaited<T> {
    /// A delay that starts now. A negative one counts as zero.
    #[inline]
    pub fn delay(delay: T) -> Self {
        let delay = if delay <= T::zero() { T::zero() } else { delay };
        Self::Delay(Clock { state_time: T::zero(), timers: [Timer { delay, phase: Phase::Waiting }] })
    }

    /// What it is between steps. A tick that panics can leave its end awaited, and the next one takes over.
    fn lasting(&self) -> (mem::Discriminant<Self>, Option<&ClockWith<T, 1>>) {
        match self {
            Self::Delay(clock) => (mem::discriminant(self), Some(clock)),
            Self::EndOfTick(_) => (mem::discriminant(&Self::Tick), None),
            _ => (mem::discriminant(self), None),
        }
    }
}

/// The sequence of an active state.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where T: Clone))]
pub struct Sequence<F, T> {
    /// `None` once it has ended.
    pub frame: Option<F>,
    /// What the innermost frame waits for.
    pub awaited: Awaited<T>,
}

impl<F, T> Sequence<F, T> {
    /// One that has ended.
    pub const ENDED: Self = Self { frame: None, awaited: Awaited::Nothing };

    /// Ends a stretch at a wait.
    #[inline(always)]
    pub fn wait(&mut self, awaited: Awaited<T>, frame: F) {
        *self = Self { frame: Some(frame), awaited };
    }

    /// Takes this named sequence for a part of the frame that `caller` makes.
    #[inline(always)]
    pub fn within<Caller>(self, caller: impl FnOnce(Option<F>) -> Caller) -> Sequence<Caller, T> {
        let awaited = if self.frame.is_some() { self.awaited } else { Awaited::Turn };
        Sequence { frame: Some(caller(self.frame)), awaited }
    }

    /// Whether it has run to its end, or panicked.
    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        matches!(self.awaited, Awaited::Nothing)
    }

    /// Whether it can go on as the machine settles. `holds` tests the condition of a `wait until`.
    #[inline(always)]
    pub fn is_ready(&self, holds: impl FnOnce(&F) -> bool) -> bool {
        match self {
            Self { awaited: Awaited::Turn, .. } => true,
            Self { awaited: Awaited::Condition, frame: Some(frame) } => holds(frame),
            _ => false,
        }
    }

    /// Whether it is at a `wait on` that `matches` the event at hand.
    #[inline(always)]
    pub fn takes_event(&self, matches: impl FnOnce(&F) -> bool) -> bool {
        matches!(self, Self { awaited: Awaited::Event, frame: Some(frame) } if matches(frame))
    }

    /// Forgets that the tick that is running has begun, as saves do.
    pub fn leave_tick(&mut self) {
        if let Awaited::EndOfTick(_) = self.awaited {
            self.awaited = Awaited::Tick;
        }
    }

    /// The clock of the delay that it waits for.
    #[inline(always)]
    pub fn clock(&mut self) -> Option<&mut AnyClock<T>> {
        if let Awaited::Delay(clock) = &mut self.awaited { Some(clock) } else { None }
    }
}

/// One that has yet to start.
impl<F: Default, T> Default for Sequence<F, T> {
    #[inline]
    fn default() -> Self {
        Self { frame: Some(F::default()), awaited: Awaited::Turn }
    }
}

impl<F: Debug, T> Debug for Sequence<F, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.frame {
            Some(frame) => frame.fmt(f),
            None => f.write_str("ended"),
        }
    }
}

impl<F: PartialEq, T: Time> PartialEq for Sequence<F, T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame && self.awaited.lasting() == other.awaited.lasting()
    }
}

impl<F: Eq, T: Time> Eq for Sequence<F, T> {}

impl<F: Hash, T: Time> Hash for Sequence<F, T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.frame.hash(hasher);
        self.awaited.lasting().1.hash(hasher);
    }
}

/// Runs the next stretch of the sequence of `owner`, which `find` leads to.
///
/// The frame is moved out for `stretch`, which also gets the place for its next wait and a tick's `dt`. So a stretch
/// that panics leaves a sequence that has ended.
#[inline(always)]
pub fn run_stretch<M: Machine<Cx>, Cx, F: Frame>(
    machine: &mut M,
    owner: Option<M::State>,
    find: impl Fn(&mut M) -> Option<&mut Sequence<F, M::Time>>,
    stretch: impl FnOnce(&mut M, F, &mut Sequence<F, M::Time>, M::Time),
) {
    // A machine that the user's code has put in the place of this one has sequences of its own.
    let is_replaced = |machine: &mut M| M::MAY_REQUEST && machine.fsm_queue().flags & BUSY == 0;
    let stored = if is_replaced(machine) { None } else { find(machine) };
    let Some(Sequence { frame: Some(frame), awaited }) = stored.map(|stored| mem::replace(stored, Sequence::ENDED))
    else {
        return;
    };
    let (dt, mut next) = (if let Awaited::EndOfTick(dt) = awaited { dt } else { Time::zero() }, Sequence::ENDED);
    if M::MAY_REQUEST {
        machine.fsm_queue().running = owner;
    }
    stretch(machine, frame, &mut next, dt);
    if M::MAY_REQUEST {
        machine.fsm_queue().running = None;
    }
    let name = || owner.map_or(M::State::MACHINE, |state| state.node().name);
    if matches!(&next.awaited, Awaited::Delay(clock) if clock.timers[0].delay.partial_cmp(&Time::zero()).is_none()) {
        faults::bad_delay(M::State::MACHINE, "wait", name());
    }
    #[cfg(feature = "tracing")]
    super::trace::stretch(M::State::MACHINE, name(), next.frame.as_ref().map(|frame| frame as &dyn Frame));
    if !is_replaced(machine)
        && let Some(stored) = find(machine)
    {
        *stored = next;
    }
}

/// Makes the sequences that are at a `wait tick` wait for the end of this one, and says whether there are any.
#[inline(always)]
pub(crate) fn begin_tick<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time) -> bool {
    let mut is_awaited = false;
    machine.fsm_sequences(|_, awaited| {
        if let Awaited::Tick | Awaited::EndOfTick(_) = awaited {
            (*awaited, is_awaited) = (Awaited::EndOfTick(dt), true);
        }
    });
    is_awaited
}

/// Lets those of them go on that are still there, and says whether any was. Then the machine has settled.
#[inline]
pub(crate) fn end_tick<M: Machine<Cx>, Cx>(machine: &mut M, budget: &Budget<M::State>, cx: &mut Cx) -> bool {
    let mut has_run = false;
    loop {
        let mut first = None;
        machine
            .fsm_sequences(|rule, awaited| first = first.or(matches!(awaited, Awaited::EndOfTick(_)).then_some(rule)));
        let Some(rule) = first else { return has_run };
        has_run = true;
        transition::take_timed(machine, rule, cx);
        if let Some(chosen) = unsettled(machine, cx) {
            settle(machine, chosen, &mut { *budget }, cx);
        }
    }
}
