//! What becomes of an event, be it sent from outside, queued or buffered.

use core::cmp::Ordering;

use super::change::Taken;
use super::faults;
use super::machine::Machine;
use super::picks::Choices;
use super::rule::{Cause, Causes};
use super::states::States;
use super::time::{Exact, Time};
use super::transition;
use crate::Outcome;
use crate::report::report;

/// What the active states want to do with an event.
#[derive(Clone, Copy)]
pub(crate) struct Answer<C> {
    /// The transitions and waits that take it.
    takers: C,
    /// The first `buffer` that would keep it.
    keeper: Option<usize>,
}

impl<C: Choices> Answer<C> {
    #[inline(always)]
    pub fn is_taken(&self) -> bool {
        !self.takers.is_empty()
    }
}

/// Offers `event` to the active states.
#[inline(always)]
pub(crate) fn offer<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event, cx: &mut Cx) -> Answer<M::Choices> {
    let answer = ask(machine, event, cx);
    report!(offered(machine, event, answer.is_taken() || answer.keeper.is_some()));
    answer
}

/// Whether a transition or a wait would take `event`.
#[inline(always)]
pub(crate) fn would_take<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event, cx: &mut Cx) -> bool {
    let answer = ask(machine, event, cx);
    report!(asked(machine));
    answer.is_taken()
}

/// This is the only place where the guards of events run.
#[inline(always)]
fn ask<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event, cx: &mut Cx) -> Answer<M::Choices> {
    let mut answer = Answer { takers: machine.fsm_choose(event, cx), keeper: None };
    if const { M::HAS_BUFFER } {
        for choice in answer.takers.list_mut() {
            let keeper = choice.take_if(|rule| matches!(M::RULES[*rule].cause, Cause::Buffer));
            answer.keeper = answer.keeper.or(keeper);
        }
    }
    answer
}

/// Takes, keeps or drops `event`, as the states have answered.
#[inline(always)]
pub(crate) fn dispatch<M: Machine<Cx>, Cx, const COPIED: Causes>(
    machine: &mut M,
    answer: &Answer<M::Choices>,
    event: M::Event,
    cx: &mut Cx,
) -> Taken<M::State> {
    if const { M::HAS_BUFFER }
        && let Some(rule) = answer.keeper.filter(|_| !answer.is_taken())
    {
        keep(machine, rule, event, cx);
        return Taken::nothing(Outcome::Queued);
    }
    report!(dispatched(machine, &event, answer.is_taken()));
    transition::take_chosen::<M, Cx, COPIED>(machine, &answer.takers, Some(event), cx)
}

fn keep<M: Machine<Cx>, Cx>(machine: &mut M, rule: usize, event: M::Event, cx: &mut Cx) {
    let time_left = machine.fsm_buffer_time(rule, &event, cx).map(|time| match time.partial_cmp(&Time::zero()) {
        Some(Ordering::Greater) => time.widen(),
        Some(_) => Time::zero(),
        None => {
            let state = M::RULES[rule].source.map_or(M::State::MACHINE, |state| state.node().name);
            faults::bad_delay(M::State::MACHINE, "buffer", state)
        }
    });
    report!(buffered(machine, rule, &event));
    if let Some(Err(length)) = machine.fsm_buffer_mut().map(|buffer| buffer.keep(event, time_left)) {
        faults::buffer_full(M::State::MACHINE, length);
    }
}

/// Whether any event is being kept.
#[inline(always)]
pub(crate) fn has_buffered<M: Machine<Cx>, Cx>(machine: &M) -> bool {
    (const { M::HAS_BUFFER }) && matches!(machine.fsm_buffer(), Some(buffer) if buffer.count() > 0)
}

/// Offers the buffered events again, oldest first, and gives the position of the first that is taken.
pub(crate) fn offer_buffered<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> Option<(usize, Answer<M::Choices>)> {
    for position in 0..machine.fsm_buffer()?.count() {
        let event = &machine.fsm_buffer()?.get(position)?.event;
        let answer = ask(machine, event, cx);
        // That it is kept once more is no news.
        if answer.is_taken() || answer.keeper.is_none() {
            report!(offered(machine, event, answer.is_taken()));
        }
        report!(asked(machine));
        if answer.is_taken() {
            return Some((position, answer));
        }
        machine.fsm_buffer_mut()?.mark(position, answer.keeper.is_none());
    }
    None
}

/// Lets `span` pass for the buffered events.
#[inline(always)]
pub(crate) fn age_buffered<M: Machine<Cx>, Cx>(machine: &mut M, span: Exact<M::Time>) {
    if has_buffered(machine)
        && let Some(buffer) = machine.fsm_buffer_mut()
    {
        buffer.age(span);
    }
}
