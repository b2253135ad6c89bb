//! States' clocks, their `after` timers, and `tick`.
#![cfg_attr(
    feature = "bevy",
    allow(clippy::needless_maybe_sized, reason = "the derive of `Reflect` repeats the bound")
)]

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::iter::successors;

use super::budget::Budget;
use super::clock::Clock;
use super::machine::Machine;
use super::queue::Request;
use super::states::States;
use super::step::{get_ready, own_step, settle};
use super::{faults, transition};

/// One `after` of an active state.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub enum Alarm<T> {
    /// Its delay has not been evaluated.
    Unset,
    /// It fires when the clock has reached this delay.
    Waiting(T),
    /// Its guard was false, so it waits for the next tick.
    Refused(T),
    /// It has fired, and fires again only if the clock is set back below this delay.
    Fired(T),
}

/// An active state's clock and timers.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where Alarms: Clone))]
pub struct Timer<T, Alarms: ?Sized> {
    /// The time spent in the state, which its bodies may change.
    pub state_time: T,
    #[cfg_attr(feature = "bevy", reflect(clone))]
    pub(crate) alarms: Alarms,
}

/// The clock that a state with `N` timers stores.
pub type TimerOf<T, const N: usize> = Timer<T, [Alarm<T>; N]>;

/// A clock with any number of timers.
pub type Timers<T> = Timer<T, [Alarm<T>]>;

impl<T: Clock, const N: usize> Default for Timer<T, [Alarm<T>; N]> {
    #[inline]
    fn default() -> Self {
        Self { state_time: T::zero(), alarms: [Alarm::Unset; N] }
    }
}

impl<T: Clock, const N: usize> Timer<T, [Alarm<T>; N]> {
    /// All that decides the future: floats by their bits, and a refusal not at all.
    fn identity(&self) -> (u128, [Option<(u128, bool)>; N]) {
        let alarms = self.alarms.map(|alarm| match alarm {
            Alarm::Unset => None,
            Alarm::Waiting(delay) | Alarm::Refused(delay) => Some((delay.bits(), false)),
            Alarm::Fired(delay) => Some((delay.bits(), true)),
        });
        (self.state_time.bits(), alarms)
    }
}

impl<T: Clock, const N: usize> PartialEq for Timer<T, [Alarm<T>; N]> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl<T: Clock, const N: usize> Eq for Timer<T, [Alarm<T>; N]> {}

impl<T: Clock, const N: usize> Hash for Timer<T, [Alarm<T>; N]> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

/// Evaluates the delay of the timer `rule`, whose state is active.
#[inline]
pub fn arm<M: Machine<Cx>, Cx>(machine: &mut M, rule: usize, cx: &mut Cx) {
    let delay = machine.fsm_delay(rule, cx);
    let delay = match delay.partial_cmp(&Clock::zero()) {
        Some(Ordering::Greater) => delay,
        Some(_) => Clock::zero(),
        None => {
            let state = M::RULES[rule].source.map_or(M::State::MACHINE, |state| state.node().name);
            faults::bad_delay(M::State::MACHINE, state)
        }
    };
    set(machine, rule, Alarm::Waiting(delay));
}

#[inline]
fn set<M: Machine<Cx>, Cx>(machine: &mut M, rule: usize, value: Alarm<M::Time>) {
    machine.fsm_timers(&mut |first, timers| {
        if let Some(alarm) = timers.alarms.get_mut(rule.wrapping_sub(first)) {
            *alarm = value;
            // Adding up floats can fall just short of the delay, which would look like a clock that was set back.
            if let Alarm::Fired(delay) | Alarm::Refused(delay) = value
                && timers.state_time < delay
            {
                timers.state_time = delay;
            }
        }
    });
}

/// Lets `dt` pass, now or before the running step returns.
#[inline]
#[track_caller]
pub fn tick<M: Machine<Cx>, Cx>(dt: M::Time, machine: &mut M, cx: &mut Cx) {
    check::<M, Cx>(dt);
    if !get_ready(machine, cx) {
        return machine.fsm_queue().push(Request::Tick(dt));
    }
    own_step(machine, cx, |machine, cx| match next_due(machine, dt, true) {
        None => advance(machine, dt),
        Some(_) => run(machine, dt, &Budget::new(), cx),
    });
}

/// [`tick`] for code that only runs within a step, and so needs no context.
#[track_caller]
pub fn queue_tick<M: Machine<Cx>, Cx>(dt: M::Time, machine: &mut M) {
    check::<M, Cx>(dt);
    machine.fsm_queue().push(Request::Tick(dt));
}

#[inline]
#[track_caller]
fn check<M: Machine<Cx>, Cx>(dt: M::Time) {
    if !dt.is_span() {
        faults::bad_dt(M::State::MACHINE, &dt);
    }
}

/// Runs a queued tick in full, ahead of the requests that were queued after it.
pub(crate) fn run_queued<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, budget: &mut Budget<M::State>, cx: &mut Cx) {
    budget.spend(machine.fsm_leaf());
    let others_wait = !machine.fsm_queue().is_empty();
    if others_wait {
        machine.fsm_queue().push(Request::Barrier);
    }
    run(machine, dt, budget, cx);
    let queue = machine.fsm_queue();
    if others_wait && let Some(barrier) = queue.front().checked_sub(1) {
        queue.remove(barrier);
    }
}

#[inline(never)]
fn run<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, at_start: &Budget<M::State>, cx: &mut Cx) {
    let mut budget = at_start.for_tick();
    let mut rest = dt;
    let mut retry = true;
    while let Some(due) = next_due(machine, rest, core::mem::take(&mut retry)) {
        let Due { rule, timing: Some(Timing { delay, wait, .. }) } = due else {
            arm(machine, due.rule, cx);
            continue;
        };
        let wait = if wait < rest { wait } else { rest };
        advance(machine, wait);
        if rest.minus(wait) < rest {
            rest = rest.minus(wait);
            budget = at_start.for_tick();
        }
        set(machine, rule, Alarm::Refused(delay));
        if machine.fsm_allows(rule, cx) {
            set(machine, rule, Alarm::Fired(delay));
            let (_, state) = transition::take_rule(machine, rule, None, cx);
            budget.spend(state);
            settle(machine, &mut budget, cx);
        }
    }
    advance(machine, rest);
}

#[inline]
fn advance<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time) {
    machine.fsm_timers(&mut |_, timers| timers.state_time = timers.state_time.plus(dt));
}

/// A timer that needs attention. One without a timing has yet to have its delay evaluated.
#[derive(Clone, Copy)]
struct Due<T> {
    rule: usize,
    timing: Option<Timing<T>>,
}

#[derive(Clone, Copy)]
struct Timing<T> {
    delay: T,
    wait: T,
    overdue: T,
}

/// The timer that comes due first within `rest`. Wakes those whose clock was set back, and on `retry` the refused.
#[inline]
fn next_due<M: Machine<Cx>, Cx>(machine: &mut M, rest: M::Time, retry: bool) -> Option<Due<M::Time>> {
    let mut first_due = None;
    machine.fsm_timers(&mut |first, timers| {
        let now = timers.state_time;
        for (rule, alarm) in (first..).zip(&mut timers.alarms) {
            match *alarm {
                Alarm::Refused(delay) | Alarm::Fired(delay) if now < delay => *alarm = Alarm::Waiting(delay),
                Alarm::Refused(delay) if retry => *alarm = Alarm::Waiting(delay),
                _ => {}
            }
            let timing = match *alarm {
                Alarm::Unset => None,
                Alarm::Waiting(delay) if now.plus(rest) >= delay => {
                    Some(Timing { delay, wait: delay.minus(now), overdue: now.minus(delay) })
                }
                _ => continue,
            };
            let due = Due { rule, timing };
            if first_due.is_none_or(|other| comes_before::<M, Cx>(due, other)) {
                first_due = Some(due);
            }
        }
    });
    first_due
}

/// Earliest first; on a tie innermost, then in source order.
fn comes_before<M: Machine<Cx>, Cx>(a: Due<M::Time>, b: Due<M::Time>) -> bool {
    let (Some(this), Some(other)) = (a.timing, b.timing) else { return b.timing.is_some() };
    let depth = |due: Due<_>| successors(M::RULES[due.rule].source, |state| state.parent()).count();
    (this.wait, other.overdue, depth(b), a.rule) < (other.wait, this.overdue, depth(a), b.rule)
}
