//! Settling: all that follows from a change without any time passing, in the order that the manual gives.

use core::hint::cold_path;

use super::budget::Budget;
use super::events::Answer;
use super::machine::Machine;
use super::picks::Choices;
use super::request::{Pop, Request};
use super::rule::{Cause, Reads};
use super::states::States;
use super::target::Target;
use super::usage::Usage;
use super::{events, timers, transition};

/// Where a settling stands. Each queued tick has a level of its own.
#[derive(Clone, Copy)]
pub(crate) struct Level<S> {
    pub budget: Budget<S>,
    /// The position of the request that runs next. Those before it wait for a queued tick to end.
    front: usize,
    /// What has changed since the machine last looked for something to do.
    news: News,
}

#[derive(Clone, Copy, PartialEq)]
enum News {
    Nothing,
    OnlyTime,
    CodeHasRun,
}

impl<S: States> Level<S> {
    pub const OUTERMOST: Self = Self { budget: Budget::FULL, front: 0, news: News::CodeHasRun };
    /// The same where no code has run.
    pub const AFTER_TIME: Self = Self { news: News::OnlyTime, ..Self::OUTERMOST };
}

/// The rules that a condition sets off, in a machine that has nothing else to do.
///
/// It tries only the conditions that read at least as much as `CHANGED`.
#[inline(always)]
pub(crate) fn choose_by_condition<M: Machine<Cx>, Cx, const CHANGED: u8>(
    machine: &M,
    cx: &mut Cx,
) -> Option<M::Choices> {
    let only_clocks = CHANGED == Reads::CLOCKS;
    if const { M::WHEN_READS >= CHANGED } {
        let chosen = machine.fsm_choose_when(only_clocks, cx);
        if !chosen.is_empty() {
            return Some(chosen);
        }
    }
    if const { M::UNTIL_READS >= CHANGED }
        && let Some(rule) = machine.fsm_choose_until(only_clocks, cx)
    {
        return Some(if const { M::TRIES_CONDITIONS } { Choices::NONE } else { Choices::only(rule) });
    }
    if const { M::DONE_READS >= CHANGED } {
        let chosen = machine.fsm_choose_done(only_clocks, cx);
        if !chosen.is_empty() {
            return Some(chosen);
        }
    }
    None
}

/// `None` if code that has run leaves nothing to do, as most does. Otherwise the first rules, if it has chosen any.
#[inline(always)]
pub(crate) fn unsettled<M: Machine<Cx>, Cx>(machine: &M, cx: &mut Cx) -> Option<M::Choices> {
    if const { M::MAY_REQUEST || M::MAY_GO_ON } && !machine.fsm_queue().is_settled() {
        cold_path();
        return Some(Choices::NONE);
    }
    if const { M::HAS_BUFFER } && events::has_buffered(machine) {
        return Some(Choices::NONE);
    }
    if const { M::HAS_CONDITIONS } { choose_by_condition::<M, Cx, { Reads::FIELDS }>(machine, cx) } else { None }
}

/// Ends a step that has run code.
#[inline(always)]
pub(crate) fn finish<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    if let Some(chosen) = unsettled(machine, cx) {
        settle_outermost(machine, chosen, cx);
    }
}

/// A call, so that each step has no more than that for the rare case.
#[cold]
pub(crate) fn settle_outermost<M: Machine<Cx>, Cx>(machine: &mut M, chosen: M::Choices, cx: &mut Cx) {
    settle(machine, chosen, &mut { Level::OUTERMOST }, cx);
}

/// What a machine does next as it settles.
enum Next<C> {
    /// These rules, which need no event.
    Rules(C),
    /// The buffered event at this position, which the states take.
    Buffered(usize, Answer<C>),
    /// The event at the queue's front, with the states' answer.
    Event(Answer<C>),
    /// The move or the tick at the queue's front.
    Request,
    /// A sequence has gone on while its condition was tried.
    Taken,
    Nothing,
}

/// Takes the `chosen` rules, and then whatever else there is to do.
#[inline(never)]
pub(crate) fn settle<M: Machine<Cx>, Cx>(
    machine: &mut M,
    mut chosen: M::Choices,
    level: &mut Level<M::State>,
    cx: &mut Cx,
) {
    while const { !M::MAY_REQUEST } || adopt(machine, level) {
        let next = match core::mem::replace(&mut chosen, Choices::NONE) {
            chosen if !chosen.is_empty() => Next::Rules(chosen),
            _ => choose_next(machine, level, cx),
        };
        level.news = News::CodeHasRun;
        match next {
            Next::Rules(chosen) if const { M::HAS_EVENTLESS } => {
                level.budget.spend(transition::take_settling::<M, Cx, { Cause::EVENTLESS }>(machine, chosen, None, cx));
            }
            Next::Buffered(position, answer) if const { M::HAS_BUFFER } => {
                let event = machine.fsm_buffer_mut().and_then(|buffer| buffer.take(position));
                take_event(machine, event, answer, level, cx);
            }
            Next::Event(answer) if const { M::MAY_REQUEST } => {
                let event = machine.fsm_queue_mut().remove(level.front).and_then(Request::into_event);
                take_event(machine, event, answer, level, cx);
            }
            Next::Request if const { M::MAY_REQUEST } => take_request(machine, level, cx),
            Next::Taken if const { M::TRIES_CONDITIONS } => level.budget.spend(machine.fsm_leaf()),
            _ => return machine.fsm_queue_mut().mark_settled(),
        }
    }
}

/// Says whether the machine can go on. One that was put in the place of this one joins the step, unless it must start.
#[inline(always)]
fn adopt<M: Machine<Cx>, Cx>(machine: &mut M, level: &mut Level<M::State>) -> bool {
    let queue = machine.fsm_queue_mut();
    if !queue.is_in_step() {
        cold_path();
        queue.join_step();
        level.front = 0;
    }
    queue.can_go_on()
}

/// The order of settling. A condition or a guard is tried again only if it can have changed.
#[inline]
fn choose_next<M: Machine<Cx>, Cx>(machine: &mut M, level: &Level<M::State>, cx: &mut Cx) -> Next<M::Choices> {
    let looks = level.news != News::Nothing && !machine.fsm_queue().has_move_from(level.front);
    let only_clocks = level.news == News::OnlyTime;
    let may_have_changed = |reads: u8| !only_clocks || reads == Reads::CLOCKS;
    if looks && const { M::HAS_EVENTLESS } {
        if may_have_changed(M::WHEN_READS)
            && let chosen = machine.fsm_choose_when(only_clocks, cx)
            && !chosen.is_empty()
        {
            return Next::Rules(chosen);
        }
        if let Some(rule) = machine.fsm_choose_turn() {
            return Next::Rules(Choices::only(rule));
        }
    }
    let offers_buffered = looks && events::has_buffered(machine);
    if offers_buffered && let Some((position, answer)) = events::offer_buffered(machine, cx) {
        return Next::Buffered(position, answer);
    }
    let last_resort = match machine.fsm_queue().get(level.front) {
        Some(Request::Event(event)) => match events::offer(machine, event, cx) {
            answer if answer.is_taken() => return Next::Event(answer),
            answer => Next::Event(answer),
        },
        Some(_) => Next::Request,
        None => Next::Nothing,
    };
    if looks && const { M::HAS_EVENTLESS } {
        if const { M::TRIES_CONDITIONS } {
            if machine.fsm_try_until(cx) {
                return Next::Taken;
            }
        } else if may_have_changed(M::UNTIL_READS)
            && let Some(rule) = machine.fsm_choose_until(only_clocks, cx)
        {
            return Next::Rules(Choices::only(rule));
        }
        if may_have_changed(M::DONE_READS)
            && let chosen = machine.fsm_choose_done(only_clocks, cx)
            && !chosen.is_empty()
        {
            return Next::Rules(chosen);
        }
    }
    if offers_buffered && let Some(buffer) = machine.fsm_buffer_mut() {
        buffer.drop_unwanted();
    }
    last_resort
}

/// Takes, keeps or drops an event that has been waiting.
#[inline(never)]
fn take_event<M: Machine<Cx>, Cx>(
    machine: &mut M,
    event: Option<M::Event>,
    answer: Answer<M::Choices>,
    level: &mut Level<M::State>,
    cx: &mut Cx,
) {
    let Some(event) = event else { return };
    // Few events wait, so they do without a copy for each rule.
    let taken = events::dispatch::<M, Cx, { Cause::NONE }>(machine, &answer, event, cx);
    if taken.has_run() {
        level.budget.spend(taken.state(machine));
    } else {
        level.news = News::Nothing;
    }
}

/// Takes the move or the tick at the queue's front.
#[inline]
fn take_request<M: Machine<Cx>, Cx>(machine: &mut M, level: &mut Level<M::State>, cx: &mut Cx) {
    let (goto, arguments) = match machine.fsm_queue_mut().remove(level.front) {
        Some(Request::Goto(goto)) => (goto, None),
        Some(Request::GotoWith(goto, arguments)) => (<M::State as States>::Arguments::unwrap(goto), Some(arguments)),
        Some(Request::Pop(pop)) if const { M::HAS_STACK } => {
            let Pop { from, origin, .. } = <M::State as States>::Stacks::unwrap(pop);
            level.budget.spend(machine.fsm_leaf());
            machine.fsm_queue_mut().take_off();
            transition::take_pop(machine, from, origin, cx);
            return machine.fsm_queue_mut().land();
        }
        // The test spares a machine without a clock the compiling of all the timers' code.
        Some(Request::Tick(dt)) if const { size_of::<M::Time>() > 0 } => return take_tick(machine, dt, level, cx),
        _ => return,
    };
    level.budget.spend(goto.target);
    let target = Target { state: goto.target, arguments, origin: goto.origin };
    machine.fsm_queue_mut().take_off();
    transition::take_goto(machine, target, goto.push.is_some(), cx);
    machine.fsm_queue_mut().land();
}

/// Runs a queued tick in full, ahead of the requests that were queued after it.
fn take_tick<M: Machine<Cx>, Cx>(machine: &mut M, dt: M::Time, level: &mut Level<M::State>, cx: &mut Cx) {
    level.budget.spend(machine.fsm_leaf());
    let budget = level.budget.nested(machine.fsm_leaf());
    let inner = Level { budget, front: machine.fsm_queue_mut().hold_back(), news: News::CodeHasRun };
    timers::pass(machine, dt, &inner, cx);
    machine.fsm_queue_mut().let_go(level.front);
}
