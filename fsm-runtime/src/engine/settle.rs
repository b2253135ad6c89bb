//! Settling: all that follows from a change without any time passing, in the order that the manual gives.

use core::hint::cold_path;

use super::budget::Budget;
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
}

impl<S: States> Level<S> {
    pub const OUTERMOST: Self = Self { budget: Budget::FULL, front: 0 };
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
        return Some(Choices::only(rule));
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
    if const { M::HAS_CONDITIONS } { choose_by_condition::<M, Cx, { Reads::FIELDS }>(machine, cx) } else { None }
}

/// Ends a step that has run code.
#[inline(always)]
pub(crate) fn finish<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    if let Some(chosen) = unsettled(machine, cx) {
        cold_path();
        settle(machine, chosen, &mut { Level::OUTERMOST }, cx);
    }
}

/// Ends a step in which only time has passed, and says whether there was anything to do.
#[inline(always)]
pub(crate) fn finish_quietly<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> bool {
    if const { M::HAS_CONDITIONS }
        && let Some(chosen) = choose_by_condition::<M, Cx, { Reads::CLOCKS }>(machine, cx)
    {
        cold_path();
        settle(machine, chosen, &mut { Level::OUTERMOST }, cx);
        return true;
    }
    false
}

/// What a machine does next as it settles.
enum Next<C> {
    /// These rules, which need no event.
    Rules(C),
    /// The event at the queue's front, for which the states have chosen these rules, or none.
    Event(C),
    /// The move or the tick at the queue's front.
    Request,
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
    let mut has_run = true;
    while const { !M::MAY_REQUEST } || adopt(machine, level) {
        let next = match core::mem::replace(&mut chosen, Choices::NONE) {
            chosen if !chosen.is_empty() => Next::Rules(chosen),
            _ => choose_next(machine, level.front, has_run, cx),
        };
        has_run = true;
        match next {
            Next::Rules(chosen) if const { M::HAS_EVENTLESS } => {
                level.budget.spend(transition::take_settling::<M, Cx, { Cause::EVENTLESS }>(machine, chosen, None, cx));
            }
            Next::Event(chosen) if const { M::MAY_REQUEST } => has_run = take_event(machine, chosen, level, cx),
            Next::Request if const { M::MAY_REQUEST } => take_request(machine, level, cx),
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

/// The order of settling. Conditions and guards are tried again only if code `has_run` since.
#[inline]
fn choose_next<M: Machine<Cx>, Cx>(machine: &M, front: usize, has_run: bool, cx: &mut Cx) -> Next<M::Choices> {
    let queue = machine.fsm_queue();
    let looks = const { M::HAS_EVENTLESS } && has_run && !queue.has_move_from(front);
    if looks {
        let chosen = machine.fsm_choose_when(false, cx);
        if !chosen.is_empty() {
            return Next::Rules(chosen);
        }
        if let Some(rule) = machine.fsm_choose_turn() {
            return Next::Rules(Choices::only(rule));
        }
    }
    let last_resort = match queue.get(front) {
        Some(Request::Event(event)) => match machine.fsm_choose(event, cx) {
            chosen if chosen.is_empty() => Next::Event(chosen),
            chosen => return Next::Event(chosen),
        },
        Some(_) => Next::Request,
        None => Next::Nothing,
    };
    if looks {
        if let Some(rule) = machine.fsm_choose_until(false, cx) {
            return Next::Rules(Choices::only(rule));
        }
        let chosen = machine.fsm_choose_done(false, cx);
        if !chosen.is_empty() {
            return Next::Rules(chosen);
        }
    }
    last_resort
}

/// Takes the event at the queue's front, and says whether any code ran for it.
#[inline(never)]
fn take_event<M: Machine<Cx>, Cx>(
    machine: &mut M,
    chosen: M::Choices,
    level: &mut Level<M::State>,
    cx: &mut Cx,
) -> bool {
    let Some(Request::Event(event)) = machine.fsm_queue_mut().remove(level.front) else { return false };
    // Few events are queued, so they do without a copy for each rule.
    let taken = events::dispatch::<M, Cx, { Cause::NONE }>(machine, chosen, event, cx);
    if taken.has_run() {
        level.budget.spend(taken.state(machine));
    }
    taken.has_run()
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
    let inner = Level { budget: level.budget.nested(machine.fsm_leaf()), front: machine.fsm_queue_mut().hold_back() };
    timers::pass(machine, dt, &inner, cx);
    machine.fsm_queue_mut().let_go(level.front);
}
