//! Finds the timer or the `wait tick` whose turn it is.

use super::clock::{ClockId, Phase};
use super::machine::Machine;
use super::rule::Rule;
use super::states::{Slot, States, outwards};
use super::time::{Exact, Time};

/// A timer that needs attention. Its times are [exact](Time::Exact).
#[derive(Clone, Copy)]
pub(crate) struct Due<T> {
    pub rule: usize,
    /// The lane of its clock.
    pub lane: usize,
    /// Its position on that clock.
    pub position: usize,
    pub phase: Phase,
    pub delay: T,
    /// The time on its clock.
    pub now: T,
}

impl<T: Time> Due<T> {
    /// How much time has yet to pass for it.
    #[inline(always)]
    pub fn wait(&self) -> T {
        self.delay.minus(self.now)
    }

    /// How far its moment can be off by the rounding of its own delay. That of a long tick moves all timers alike.
    #[inline(always)]
    pub fn own_slack(&self, dt: T) -> T {
        self.delay.slack(if dt < self.delay { dt } else { self.delay })
    }

    /// Unset timers first, then one that has been granted, then the earliest; on a tie innermost, then as written.
    #[cold]
    fn comes_before<S: States>(&self, other: &Self, dt: T, rules: &[Rule<S>]) -> bool {
        for urgent in [Phase::Unset, Phase::Granted] {
            if self.phase == urgent || other.phase == urgent {
                return other.phase != urgent;
            }
        }
        let slack = self.own_slack(dt).plus(other.own_slack(dt));
        // Times have no sign, so what each is overdue by counts on the other side.
        let ours = self.wait().plus(other.now.minus(other.delay));
        let theirs = other.wait().plus(self.now.minus(self.delay));
        if ours.plus(slack) < theirs || theirs.plus(slack) < ours {
            return ours < theirs;
        }
        let rule = &rules[self.rule];
        let rival = &rules[other.rule];
        let order = |rule: &Rule<S>| (rule.source.map(S::position), rule.rank);
        (depth(rival), order(rule), self.rule) < (depth(rule), order(rival), other.rule)
    }
}

fn depth<S: States>(rule: &Rule<S>) -> usize {
    rule.source.map_or(0, |source| outwards(source).count())
}

/// The timer that comes due first within the `rest` of a tick of `dt`.
///
/// It wakes those whose clock was set back, and at the tick's start those that were put off.
#[inline(always)]
pub(crate) fn first_timer<M: Machine<Cx>, Cx>(
    machine: &mut M,
    rest: Exact<M::Time>,
    dt: Exact<M::Time>,
    is_at_start: bool,
) -> Option<Due<Exact<M::Time>>> {
    let mut first: Option<Due<_>> = None;
    let mut is_any_due = false;
    machine.fsm_clocks(
        #[inline(always)]
        |ClockId { lane, first_rule, .. }, clock| {
            let shown = clock.state_time;
            let now = clock.elapsed();
            let mut timers = &mut clock.timers;
            let mut position = 0;
            while let [timer, later @ ..] = timers {
                match timer.phase {
                    Phase::PutOff | Phase::Granted | Phase::Fired if shown < timer.delay => {
                        timer.phase = Phase::Waiting
                    }
                    Phase::PutOff if is_at_start => timer.phase = Phase::Waiting,
                    _ => {}
                }
                let phase = timer.phase;
                let delay = timer.delay.widen();
                let due = Due { rule: first_rule + position, lane, position, phase, delay, now };
                // One that is not quite due may still tie with one that is.
                let is_near = match phase {
                    Phase::Waiting => due.wait() <= if const { M::Time::ROUNDS } { rest.plus(dt) } else { rest },
                    _ => matches!(phase, Phase::Unset | Phase::Granted),
                };
                if is_near {
                    is_any_due |= !matches!(phase, Phase::Waiting) || due.wait() <= rest.plus(delay.slack(dt));
                    if !matches!(&first, Some(other) if !due.comes_before(other, dt, M::RULES)) {
                        first = Some(due);
                    }
                }
                timers = later;
                position += 1;
            }
        },
    );
    if is_any_due { first } else { None }
}

/// The rule of the first sequence at a `wait tick` that goes on at the end of this tick.
#[inline]
pub(crate) fn first_at_end_of_tick<M: Machine<Cx>, Cx>(machine: &mut M) -> Option<usize> {
    first_tick_wait(machine, |_, phase, _| matches!(phase, Phase::EndOfTick))
}

/// The rule of the first sequence in `slot` that is at a `wait tick` and is owed time.
#[inline]
pub(crate) fn first_owed<M: Machine<Cx>, Cx>(machine: &mut M, slot: Slot) -> Option<usize> {
    let is_inside = |rule: usize| M::RULES[rule].source.is_some_and(|state| slot.holds(state));
    first_tick_wait(machine, |rule, _, owed| owed > Time::zero() && is_inside(rule))
}

/// Outer sequences go first, and then those written first.
#[inline]
fn first_tick_wait<M: Machine<Cx>, Cx>(
    machine: &mut M,
    is_wanted: impl Fn(usize, Phase, M::Time) -> bool,
) -> Option<usize> {
    let mut first: Option<usize> = None;
    machine.fsm_clocks(|ClockId { first_rule: rule, is_tick, .. }, clock| {
        if is_tick
            && is_wanted(rule, clock.timers[0].phase, clock.state_time)
            && first.is_none_or(|other| (depth(&M::RULES[rule]), rule) < (depth(&M::RULES[other]), other))
        {
            first = Some(rule);
        }
    });
    first
}
