//! Steps run to completion: what is asked for within one is queued, and runs before it returns.

use core::hint::cold_path;
use core::marker::PhantomData;

use super::budget::Budget;
use super::machine::Machine;
use super::queue::{BUSY, FRESH, OWED, Request};
use super::route::{Route, Target};
use super::states::Slot;
use super::{timers, transition};

/// Marks the machine as within a step. Dropping it, which only a panic does, leaves the machine usable.
struct Step<'m, M: Machine<Cx>, Cx> {
    machine: &'m mut M,
    /// The flags from before the step.
    outer: u8,
    /// The state that was running before the step.
    caller: Option<M::State>,
    context: PhantomData<Cx>,
}

impl<'m, M: Machine<Cx>, Cx> Step<'m, M, Cx> {
    #[inline]
    fn begin(machine: &'m mut M) -> Self {
        let queue = machine.fsm_queue();
        let (outer, caller) = (queue.flags, queue.running);
        queue.flags = outer | BUSY;
        Self { machine, outer, caller, context: PhantomData }
    }

    #[inline]
    fn end(self, flags: u8) {
        self.machine.fsm_queue().flags = flags;
        core::mem::forget(self);
    }
}

impl<M: Machine<Cx>, Cx> Drop for Step<'_, M, Cx> {
    fn drop(&mut self) {
        let queue = self.machine.fsm_queue();
        queue.running = self.caller;
        if self.outer & BUSY == 0 {
            queue.flags &= FRESH;
            queue.clear();
        }
    }
}

#[inline]
pub(crate) fn is_busy<M: Machine<Cx>, Cx>(machine: &mut M) -> bool {
    machine.fsm_queue().flags & BUSY != 0
}

/// Runs `body` as a step, or as part of the one that is running.
#[inline]
pub fn step<M: Machine<Cx>, Cx, R>(machine: &mut M, cx: &mut Cx, body: impl FnOnce(&mut M, &mut Cx) -> R) -> R {
    let mut step = Step::begin(machine);
    if step.outer != 0 {
        cold_path();
        if step.outer & BUSY == 0 {
            catch_up(step.machine, cx);
            step.outer = 0;
        }
    }
    let (outer, result) = (step.outer, body(step.machine, cx));
    if (M::HAS_WHEN || !step.machine.fsm_queue().is_empty()) && outer == 0 {
        finish(step.machine, cx);
    }
    step.end(outer);
    result
}

/// Runs a method that does not list the context. Whatever needs the context is left to the next step.
#[inline]
pub fn step_without_context<M: Machine<Cx>, Cx, R>(machine: &mut M, body: impl FnOnce(&mut M) -> R) -> R {
    let step = Step::begin(machine);
    let result = body(step.machine);
    let owes = step.outer & BUSY == 0 && !step.machine.fsm_queue().is_empty();
    let flags = step.outer | if owes { OWED } else { 0 };
    step.end(flags);
    result
}

/// Does what had to wait for a step: the start, and requests made without the context.
#[cold]
fn catch_up<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    if core::mem::replace(&mut machine.fsm_queue().flags, BUSY) & FRESH != 0 {
        machine.fsm_init(cx);
        machine.fsm_enter(Slot::whole::<M::State>(), None, cx);
    }
    finish(machine, cx);
}

#[inline(never)]
fn finish<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    settle(machine, &mut Budget::new(), cx);
}

/// Runs requests and `when`s until there are none.
pub(crate) fn settle<M: Machine<Cx>, Cx>(machine: &mut M, budget: &mut Budget<M::State>, cx: &mut Cx) {
    loop {
        if M::HAS_WHEN
            && !machine.fsm_queue().goto_is_next()
            && let Some(state) = transition::take_when(machine, cx)
        {
            budget.spend(state);
            continue;
        }
        let queue = machine.fsm_queue();
        match queue.remove(queue.front()) {
            Some(Request::Goto(target, _)) => {
                budget.spend(target.state);
                transition::take_goto(machine, target, cx);
            }
            Some(Request::Event(event)) => {
                if let Some((_, state)) = transition::take_event_out_of_line(machine, event, cx) {
                    budget.spend(state);
                }
            }
            Some(Request::Tick(dt)) => timers::run_queued(machine, dt, budget, cx),
            Some(Request::Barrier) | None => return,
        }
    }
}

/// Runs `init` and the first `on_enter`, unless they have run.
pub fn start<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    if machine.fsm_queue().flags & (FRESH | BUSY) == FRESH {
        let step = Step::begin(machine);
        catch_up(step.machine, cx);
        step.end(0);
    }
}

/// Replaces the initial states, which have not been entered, by those that the builder was asked for.
pub fn start_in<M: Machine<Cx>, Cx>(target: Option<Target<M::State, M::Arguments>>, machine: &mut M, cx: &mut Cx) {
    if let Some(target) = target {
        machine.fsm_replace(Slot::whole::<M::State>(), Route::to(target), cx);
    }
}

/// Runs code of `state`, so that a `goto` in a helper that it calls belongs to it.
#[inline]
pub fn run_as<M: Machine<Cx>, Cx, R>(machine: &mut M, state: M::State, code: impl FnOnce(&mut M) -> R) -> R {
    let caller = machine.fsm_queue().running.replace(state);
    let result = code(machine);
    machine.fsm_queue().running = caller;
    result
}

/// Runs one definition of a cascade, and says whether it asked for a `goto`.
#[inline]
pub fn queues_goto<M: Machine<Cx>, Cx>(machine: &mut M, definition: impl FnOnce(&mut M)) -> bool {
    let earlier = core::mem::take(&mut machine.fsm_queue().asked);
    definition(machine);
    let asked = machine.fsm_queue().asked;
    machine.fsm_queue().asked |= earlier;
    asked
}
