//! A state's clock and its timers, as the machine stores them.
#![cfg_attr(
    feature = "bevy",
    allow(clippy::needless_maybe_sized, reason = "the derive of `Reflect` repeats the bound")
)]

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

use super::faults;
use super::time::Time;

/// How far a timer has come in this visit to its state.
///
/// The lowest two bits only mean something within one tick, so comparisons and saves leave them out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
#[repr(u32)] // It fills the bytes beside the delay, since the optimiser copies padding byte by byte.
pub enum Phase {
    /// It fires when the clock has reached its delay.
    Waiting = 0,
    /// It waits for the next tick, since its guard was false or its period is zero.
    PutOff = 1,
    /// Its guard held, and it fires once the `wait tick`s that it will end have had their time.
    Granted = 2,
    /// It fires again only if the clock is set back below its delay.
    Fired = 4,
    /// Its delay has not been evaluated.
    Unset = 8,
    /// It is a `wait tick`, and the next tick has yet to begin.
    NextTick = 12,
    /// It is a `wait tick`, and goes on at the end of the tick that is running.
    EndOfTick = 13,
}

impl Phase {
    /// The part that outlasts a tick.
    #[inline(always)]
    fn lasting(self) -> u32 {
        self as u32 >> 2
    }
}

/// One `after`, `every` or timed wait of an active state.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub struct Timer<T> {
    pub(crate) delay: T,
    pub(crate) phase: Phase,
}

impl<T: Time> Timer<T> {
    #[inline]
    pub(crate) fn unset() -> Self {
        Self { delay: T::zero(), phase: Phase::Unset }
    }

    /// Its delay, once that has been evaluated. A `wait tick` has none.
    pub fn delay(&self) -> Option<T> {
        (self.phase.lasting() <= Phase::Fired.lasting()).then_some(self.delay)
    }

    /// Whether it has fired in this visit to its state.
    pub fn has_fired(&self) -> bool {
        matches!(self.phase, Phase::Fired)
    }
}

/// An active state's clock, with an array or a slice of timers.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where Timers: Clone))]
pub struct Clock<T: Time, Timers: ?Sized> {
    /// The time spent in the state, which its bodies may change.
    pub state_time: T,
    #[cfg_attr(feature = "bevy", reflect(ignore, clone))]
    detail: T::Detail,
    #[cfg_attr(feature = "bevy", reflect(clone))]
    pub(crate) timers: Timers,
}

/// The clock that a state with `N` timers stores.
pub type ClockWith<T, const N: usize> = Clock<T, [Timer<T>; N]>;

/// A clock with any number of timers.
pub type AnyClock<T> = Clock<T, [Timer<T>]>;

impl<T: Time, Timers: ?Sized> Clock<T, Timers> {
    /// The time on the clock, of which `state_time` may be a rounded copy.
    #[inline(always)]
    pub fn elapsed(&self) -> T::Exact {
        self.state_time.join(self.detail, true)
    }

    #[inline(always)]
    pub(crate) fn set_elapsed(&mut self, elapsed: T::Exact) {
        (self.state_time, self.detail) = T::split(elapsed);
    }
}

impl<T: Time, const N: usize> ClockWith<T, N> {
    #[inline(always)]
    pub(crate) fn new(elapsed: T::Exact, timers: [Timer<T>; N]) -> Self {
        let (state_time, detail) = T::split(elapsed);
        Self { state_time, detail, timers }
    }

    /// Forgets the number of timers, so that the clocks of different states have one type.
    #[inline(always)]
    pub fn as_any(&mut self) -> &mut AnyClock<T> {
        self
    }

    /// Forgets the tick that is running, as saves do.
    pub fn leave_tick(&mut self) {
        for timer in &mut self.timers {
            timer.phase = match timer.phase {
                Phase::PutOff | Phase::Granted => Phase::Waiting,
                Phase::EndOfTick => Phase::NextTick,
                other => other,
            };
        }
    }

    /// Sets the timer at `position`. The names are for the message if `delay` is NaN.
    #[inline]
    pub fn set(&mut self, position: usize, delay: T, keyword: &str, state: &str, machine: &str) {
        let delay = match delay.partial_cmp(&T::zero()) {
            Some(Ordering::Greater) => delay,
            Some(_) => T::zero(),
            None => faults::bad_delay(machine, keyword, state),
        };
        self.timers[position] = Timer { delay, phase: Phase::Waiting };
    }
}

impl<T: Time> AnyClock<T> {
    /// Lets `span` pass, whatever its timers are waiting for.
    #[inline(always)]
    pub(crate) fn advance(&mut self, span: T::Exact) {
        self.set_elapsed(T::add_up(self.elapsed(), span));
    }

    /// The same, which says whether none of the timers needs attention on the way. Most of a quiet tick is spent here.
    ///
    /// The time on the clock so far is put in `before`.
    #[inline(always)]
    pub(crate) fn advance_quietly(&mut self, span: T::Exact, may_be_written: bool, before: &mut T::Exact) -> bool {
        let shown = self.state_time;
        *before = shown.join(self.detail, may_be_written);
        let (end, detail) = T::split(T::add_up(*before, span));
        (self.state_time, self.detail) = (end, detail);
        let mut timers = &self.timers;
        while let [timer, rest @ ..] = timers {
            if (timer.phase as u32) < Phase::Fired as u32 {
                if !end.is_well_before(timer.delay) {
                    return false;
                }
            } else if let Phase::Unset = timer.phase {
                return false;
            } else if may_be_written && matches!(timer.phase, Phase::Fired) && shown < timer.delay {
                return false;
            }
            timers = rest;
        }
        true
    }
}

impl<T: Time, const N: usize> Default for ClockWith<T, N> {
    #[inline]
    fn default() -> Self {
        Self::new(Time::zero(), [Timer::unset(); N])
    }
}

/// Clocks are equal if they have the same future, so floats compare by their bits.
impl<T: Time, const N: usize> PartialEq for ClockWith<T, N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (self.timers.as_slice(), other.timers.as_slice());
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (ours, theirs) {
            if !a.delay.is_identical(b.delay) || a.phase.lasting() != b.phase.lasting() {
                return false;
            }
            (ours, theirs) = (after_a, after_b);
        }
        self.elapsed().is_identical(other.elapsed())
    }
}

impl<T: Time, const N: usize> Eq for ClockWith<T, N> {}

impl<T: Time, const N: usize> Hash for ClockWith<T, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.elapsed().hash_bits(hasher);
        for timer in &self.timers {
            timer.delay.hash_bits(hasher);
            timer.phase.lasting().hash(hasher);
        }
    }
}

/// Which of the active clocks one is.
#[derive(Clone, Copy)]
pub struct ClockId {
    /// A number that no other active clock has.
    pub lane: usize,
    /// The rule of its first timer. Those of the others follow.
    pub first_rule: usize,
    /// Whether it counts the time that a `wait tick` is owed.
    pub is_tick: bool,
}

/// A time for each lane: an array whose length only the macro knows.
pub trait Times<T>: Copy {
    /// The same time in all lanes.
    fn all(time: T) -> Self;
    /// The time of one lane.
    fn of(&mut self, lane: usize) -> &mut T;
}

impl<T: Copy, const LANES: usize> Times<T> for [T; LANES] {
    #[inline(always)]
    fn all(time: T) -> Self {
        [time; LANES]
    }

    #[inline(always)]
    fn of(&mut self, lane: usize) -> &mut T {
        &mut self[lane]
    }
}
