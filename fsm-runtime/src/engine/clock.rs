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
/// The next tick tries a refused timer like a waiting one. Those two differ only in the lowest bit, which comparisons
/// leave out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub enum Phase {
    /// It fires when the clock has reached its delay.
    Waiting = 0,
    /// Its guard was false, so it waits for the next tick.
    Refused = 1,
    /// It fires again only if the clock is set back below its delay.
    Fired = 2,
    /// Its delay has not been evaluated.
    Unset = 4,
}

/// One `after` of an active state.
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
}

/// An active state's clock, with an array or a slice of timers.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where Timers: Clone))]
pub struct Clock<T, Timers: ?Sized> {
    /// The time spent in the state, which its bodies may change.
    pub state_time: T,
    #[cfg_attr(feature = "bevy", reflect(clone))]
    pub(crate) timers: Timers,
}

/// The clock that a state with `N` timers stores.
pub type ClockWith<T, const N: usize> = Clock<T, [Timer<T>; N]>;

/// A clock with any number of timers.
pub type AnyClock<T> = Clock<T, [Timer<T>]>;

impl<T: Time, const N: usize> ClockWith<T, N> {
    /// Forgets the number of timers, so that the clocks of different states have one type.
    #[inline(always)]
    pub fn as_any(&mut self) -> &mut AnyClock<T> {
        self
    }

    /// Forgets which timers this tick has refused, as saves do.
    pub fn leave_tick(&mut self) {
        for timer in self.timers.iter_mut().filter(|timer| timer.phase == Phase::Refused) {
            timer.phase = Phase::Waiting;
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
    /// Lets `dt` pass, and says whether it could without any of the timers needing attention.
    #[inline(always)]
    pub(crate) fn advance_quietly(&mut self, dt: T) -> bool {
        let (now, mut timers) = (self.state_time, &self.timers);
        let end = now.plus(dt);
        self.state_time = end;
        while let [timer, rest @ ..] = timers {
            let is_quiet = match timer.phase {
                Phase::Waiting | Phase::Refused => end < timer.delay,
                Phase::Fired => now >= timer.delay,
                Phase::Unset => false,
            };
            if !is_quiet {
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
        Self { state_time: T::zero(), timers: [Timer::unset(); N] }
    }
}

/// Clocks are equal if they have the same future, so floats compare by their bits.
impl<T: Time, const N: usize> PartialEq for ClockWith<T, N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (self.timers.as_slice(), other.timers.as_slice());
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (ours, theirs) {
            if !a.delay.is_identical(b.delay) || a.phase as u8 ^ b.phase as u8 > 1 {
                return false;
            }
            (ours, theirs) = (after_a, after_b);
        }
        self.state_time.is_identical(other.state_time)
    }
}

impl<T: Time, const N: usize> Eq for ClockWith<T, N> {}

impl<T: Time, const N: usize> Hash for ClockWith<T, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state_time.hash_bits(hasher);
        for timer in &self.timers {
            timer.delay.hash_bits(hasher);
            (timer.phase as u8 >> 1).hash(hasher);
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
