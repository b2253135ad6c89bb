//! Steps run to completion: what is asked for within one is queued, and runs before it returns.

use core::hint::cold_path;
use core::marker::PhantomData;

use super::budget::Budget;
use super::machine::Machine;
use super::queue::{ASKED, BUSY, FRESH, Request};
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
    #[inline(always)]
    fn begin(machine: &'m mut M, outer: u8, caller: Option<M::State>) -> Self {
        machine.fsm_queue().flags = outer | BUSY;
        Self { machine, outer, caller, context: PhantomData }
    }

    #[inline(always)]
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

/// Gets the machine ready for a step of its own, and says whether it could: it cannot while one is running.
#[inline(always)]
pub(crate) fn get_ready<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> bool {
    let flags = machine.fsm_queue().flags;
    if flags != 0 {
        cold_path();
        if flags & BUSY != 0 {
            return false;
        }
        catch_up(machine, cx);
    }
    true
}

/// Runs `body` as a step of a machine that is ready for one.
///
/// The flags start as a constant, so the optimiser sees that code which asks for nothing leaves nothing to do.
#[inline(always)]
pub(crate) fn own_step<M: Machine<Cx>, Cx, R>(
    machine: &mut M,
    cx: &mut Cx,
    body: impl FnOnce(&mut M, &mut Cx) -> R,
) -> R {
    let step = Step::begin(machine, 0, None);
    let result = body(step.machine, cx);
    if M::HAS_WHEN {
        finish(step.machine, cx);
    } else if step.machine.fsm_queue().flags & ASKED != 0 {
        cold_path();
        finish(step.machine, cx);
    }
    step.end(0);
    result
}

/// Runs `body` as a step, or as part of the one that is running.
#[inline(always)]
pub fn step<M: Machine<Cx>, Cx, R>(machine: &mut M, cx: &mut Cx, body: impl FnOnce(&mut M, &mut Cx) -> R) -> R {
    if get_ready(machine, cx) { own_step(machine, cx, body) } else { inner_step(machine, cx, body) }
}

#[inline(never)]
fn inner_step<M: Machine<Cx>, Cx, R>(machine: &mut M, cx: &mut Cx, body: impl FnOnce(&mut M, &mut Cx) -> R) -> R {
    step_without_context(machine, |machine| body(machine, cx))
}

/// Runs a method, and leaves its requests to the step around it, or else to the next one that has the context.
#[inline]
pub fn step_without_context<M: Machine<Cx>, Cx, R>(machine: &mut M, body: impl FnOnce(&mut M) -> R) -> R {
    let queue = machine.fsm_queue();
    let (outer, caller) = (queue.flags, queue.running);
    let step = Step::begin(machine, outer, caller);
    let result = body(step.machine);
    let asked = step.machine.fsm_queue().flags & ASKED;
    step.end(outer | asked);
    result
}

/// Does what had to wait for a step: the start, and requests made without the context.
#[cold]
fn catch_up<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    let is_fresh = !machine.fsm_queue().started();
    let step = Step::begin(machine, ASKED, None);
    if is_fresh {
        step.machine.fsm_init(cx);
        step.machine.fsm_enter(Slot::whole::<M::State>(), None, cx);
    }
    finish(step.machine, cx);
    step.end(0);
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
            // The test spares a machine without a clock the compiling of all the timers' code.
            Some(Request::Tick(dt)) if const { size_of::<M::Time>() > 0 } => {
                timers::run_queued(machine, dt, budget, cx)
            }
            Some(Request::Tick(_) | Request::Barrier) | None => return,
        }
    }
}

/// Runs `init` and the first `on_enter`, unless they have run.
pub fn start<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    if machine.fsm_queue().flags & (FRESH | BUSY) == FRESH {
        catch_up(machine, cx);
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

/// [`run_as`] for a hook, which only runs while no other code of a state does.
#[inline]
pub fn run_hook_as<M: Machine<Cx>, Cx>(machine: &mut M, state: M::State, hook: impl FnOnce(&mut M)) {
    machine.fsm_queue().running = Some(state);
    hook(machine);
    machine.fsm_queue().running = None;
}

/// Runs one definition of a cascade, and says whether it asked for a `goto`.
#[inline]
pub fn queues_goto<M: Machine<Cx>, Cx>(machine: &mut M, definition: impl FnOnce(&mut M)) -> bool {
    let earlier = core::mem::take(&mut machine.fsm_queue().has_goto);
    definition(machine);
    let asked = machine.fsm_queue().has_goto;
    machine.fsm_queue().has_goto |= earlier;
    asked
}
