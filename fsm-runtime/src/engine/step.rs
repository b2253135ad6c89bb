//! Steps run to completion: what is asked for within one is queued, and runs before it returns.

use core::hint::cold_path;
use core::marker::PhantomData;

use super::budget::Budget;
use super::machine::Machine;
use super::picks::Choices;
use super::queue::{BUSY, HAS_GOTO, HAS_REQUESTS, REENTERED, UNSTARTED};
use super::request::{Pop, Request, RequestList};
use super::rule::Cause;
use super::states::States;
use super::target::Target;
use super::usage::Usage;
use super::{tick, transition};

/// Marks the machine as within a step. Dropping it, which only a panic does, leaves the machine usable.
struct Busy<'m, M: Machine<Cx>, Cx> {
    machine: &'m mut M,
    /// Whether a step was already running.
    is_nested: bool,
    /// The state whose code was running.
    caller: Option<M::State>,
    context: PhantomData<Cx>,
}

impl<M: Machine<Cx>, Cx> Drop for Busy<'_, M, Cx> {
    fn drop(&mut self) {
        let queue = self.machine.fsm_queue();
        if self.is_nested { queue.running = self.caller } else { queue.reset() }
    }
}

/// Runs `body` in a machine that is marked as within a step. If no code can make a request, none can tell.
///
/// The flags start as a constant, so the optimiser sees that code which asks for nothing leaves nothing to do.
#[inline(always)]
pub(crate) fn while_busy<M: Machine<Cx>, Cx, R>(machine: &mut M, flags: u8, body: impl FnOnce(&mut M) -> R) -> R {
    if !M::MAY_REQUEST {
        return body(machine);
    }
    machine.fsm_queue().flags = flags | BUSY;
    let busy = Busy { machine, is_nested: false, caller: None, context: PhantomData };
    let result = body(busy.machine);
    // The step may have put a new machine in the place of this one.
    busy.machine.fsm_queue().flags &= UNSTARTED;
    core::mem::forget(busy);
    result
}

/// Whether a machine can take a step of its own.
pub(crate) enum Readiness {
    /// It cannot, since one is running.
    Busy,
    Ready,
    /// It can, now that something that was waiting has run.
    CaughtUp,
}

/// Gets the machine ready for a step of its own.
#[inline(always)]
pub(crate) fn get_ready<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> Readiness {
    let queue = machine.fsm_queue();
    if queue.flags != 0 {
        cold_path();
        if M::MAY_REQUEST && queue.flags & BUSY != 0 {
            queue.flags |= REENTERED;
            return Readiness::Busy;
        }
        catch_up(machine, cx);
        return Readiness::CaughtUp;
    }
    if M::IS_EAGER && while_busy(machine, 0, |machine| finish(machine, cx)) {
        start(machine, cx);
        return Readiness::CaughtUp;
    }
    Readiness::Ready
}

/// Runs `body` as a step of a machine that is ready for one.
#[inline(always)]
pub(crate) fn own_step<M: Machine<Cx>, Cx, R>(
    machine: &mut M,
    cx: &mut Cx,
    body: impl FnOnce(&mut M, &mut Cx) -> R,
) -> R {
    while_busy(
        machine,
        0,
        #[inline(always)]
        |machine| {
            let result = body(machine, cx);
            finish(machine, cx);
            result
        },
    )
}

/// Ends a step, and says whether there was anything left to do.
#[inline(always)]
pub(crate) fn finish<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> bool {
    let Some(chosen) = unsettled(machine, cx) else { return false };
    settle(machine, chosen, &mut { Budget::FULL }, cx);
    true
}

/// Runs `body` as a step, or as part of the one that is running.
#[inline(always)]
pub fn step<M: Machine<Cx>, Cx, R>(machine: &mut M, cx: &mut Cx, body: impl FnOnce(&mut M, &mut Cx) -> R) -> R {
    match get_ready(machine, cx) {
        Readiness::Busy => inner_step(machine, cx, body),
        _ => own_step(machine, cx, body),
    }
}

#[inline(never)]
fn inner_step<M: Machine<Cx>, Cx, R>(machine: &mut M, cx: &mut Cx, body: impl FnOnce(&mut M, &mut Cx) -> R) -> R {
    step_without_context(machine, |machine| body(machine, cx))
}

/// Runs a method, and leaves its requests to the step around it, or else to the next one that has the context.
#[inline]
pub fn step_without_context<M: Machine<Cx>, Cx, R>(machine: &mut M, body: impl FnOnce(&mut M) -> R) -> R {
    if !M::MAY_REQUEST {
        return body(machine);
    }
    let mut step = open_step(machine);
    let result = body(step.machine());
    step.close();
    result
}

/// A step whose code is not in a closure, which would hide a `#[track_caller]` method's caller.
pub struct OpenStep<'m, M: Machine<Cx>, Cx>(Busy<'m, M, Cx>);

/// Begins what [`step_without_context`] does. Between [`prepare_step`] and [`finish_step`], that is a [`step`].
#[inline(always)]
pub fn open_step<M: Machine<Cx>, Cx>(machine: &mut M) -> OpenStep<'_, M, Cx> {
    let queue = machine.fsm_queue();
    let (is_nested, caller) = (!M::MAY_REQUEST || queue.flags & BUSY != 0, queue.running);
    if M::MAY_REQUEST {
        queue.flags |= BUSY;
    }
    OpenStep(Busy { machine, is_nested, caller, context: PhantomData })
}

impl<M: Machine<Cx>, Cx> OpenStep<'_, M, Cx> {
    /// The machine to run the code on.
    #[inline(always)]
    pub fn machine(&mut self) -> &mut M {
        self.0.machine
    }

    /// Ends the code, and leaves its requests queued.
    #[inline(always)]
    pub fn close(self) {
        if M::MAY_REQUEST {
            let queue = self.0.machine.fsm_queue();
            queue.flags = queue.flags & !BUSY | if self.0.is_nested { BUSY } else { 0 };
        }
        core::mem::forget(self);
    }
}

/// Says whether the next step will be the outermost, and if so gets the machine ready for it.
#[inline]
pub fn prepare_step<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> bool {
    !matches!(get_ready(machine, cx), Readiness::Busy)
}

/// Runs what a closed step has left to do.
#[inline]
pub fn finish_step<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    let flags = machine.fsm_queue().flags;
    own_step(machine, cx, |machine, _| machine.fsm_queue().flags |= flags);
}

/// Runs `init` and the first `on_enter`, unless they have run.
#[inline]
pub fn start<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    if machine.fsm_queue().flags & (UNSTARTED | BUSY) == UNSTARTED {
        catch_up(machine, cx);
    }
}

/// Does what had to wait for a step: the start, and requests made without the context.
#[cold]
fn catch_up<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    let mut budget = Budget::FULL;
    loop {
        let started = machine.fsm_queue().started();
        machine.fsm_queue().flags = 0;
        while_busy(machine, HAS_REQUESTS, |machine| {
            if !started {
                transition::enter_first_states(machine, cx);
            }
            settle(machine, Choices::NONE, &mut budget, cx);
        });
        // Unless that put another new machine in its place.
        if machine.fsm_queue().started() {
            return;
        }
        budget.spend(machine.fsm_leaf());
    }
}

/// `None` if there is nothing left to do, as after most steps. Otherwise the eventless rules, if it has chosen.
#[inline(always)]
pub(crate) fn unsettled<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> Option<M::Choices> {
    if M::MAY_REQUEST && machine.fsm_queue().flags != BUSY {
        cold_path();
        return Some(Choices::NONE);
    }
    if M::HAS_EVENTLESS {
        let chosen = machine.fsm_choose_eventless(cx);
        if !chosen.is_empty() {
            cold_path();
            return Some(chosen);
        }
    }
    None
}

/// Takes the `chosen` rules, and then requests and eventless rules until there are none.
#[inline(never)]
pub(crate) fn settle<M: Machine<Cx>, Cx>(
    machine: &mut M,
    mut chosen: M::Choices,
    budget: &mut Budget<M::State>,
    cx: &mut Cx,
) {
    loop {
        if M::MAY_REQUEST {
            // A new machine that was put in the place of this one belongs to the step, but does nothing until it starts.
            machine.fsm_queue().flags |= BUSY;
            if !machine.fsm_queue().started() {
                return;
            }
        }
        if M::HAS_EVENTLESS && chosen.is_empty() && !(M::MAY_REQUEST && machine.fsm_queue().goto_is_next()) {
            chosen = machine.fsm_choose_eventless(cx);
        }
        if M::HAS_EVENTLESS && !chosen.is_empty() {
            let chosen = core::mem::replace(&mut chosen, Choices::NONE);
            budget.spend(transition::take_settling::<M, Cx, { Cause::EVENTLESS }>(machine, chosen, None, cx));
        } else if !(M::MAY_REQUEST && take_request(machine, budget, cx)) {
            return;
        }
    }
}

/// Runs the next request, and says whether there was one.
#[inline]
fn take_request<M: Machine<Cx>, Cx>(machine: &mut M, budget: &mut Budget<M::State>, cx: &mut Cx) -> bool {
    let Some(request) = machine.fsm_queue().pop() else { return false };
    let is_backlog = M::Requests::CAPACITY.is_none() && !machine.fsm_queue().is_empty();
    let mut spend = |state| if is_backlog { budget.spend_on_backlog(state) } else { budget.spend(state) };
    let (goto, arguments) = match request {
        Request::Goto(goto) => (goto, None),
        Request::GotoWith(goto, arguments) => (<M::State as States>::Arguments::unwrap(goto), Some(arguments)),
        Request::Pop(pop) if const { M::HAS_STACK } => {
            let Pop { from, origin, .. } = <M::State as States>::Stacks::unwrap(pop);
            spend(machine.fsm_leaf());
            transition::take_pop(machine, from, origin, cx);
            return true;
        }
        Request::Event(event) => {
            let choices = transition::choose(machine, &event, cx);
            if !choices.is_empty() {
                // Few events are queued, so they do without a copy for each rule.
                spend(transition::take_settling::<M, Cx, { Cause::NONE }>(machine, choices, Some(event), cx));
            }
            return true;
        }
        // The test spares a machine without a clock the compiling of all the timers' code.
        Request::Tick(dt) if const { size_of::<M::Time>() > 0 } => {
            spend(machine.fsm_leaf());
            tick::run_queued(machine, dt, budget, cx);
            return true;
        }
        Request::Pop(..) | Request::Tick(_) | Request::Barrier => return false,
    };
    spend(goto.target);
    transition::take_goto(
        machine,
        Target { state: goto.target, arguments, origin: goto.origin },
        goto.push.is_some(),
        cx,
    );
    true
}

/// Comes before one definition of a cascade. The result is for [`has_queued_goto`].
#[inline]
pub fn watch_gotos<M: Machine<Cx>, Cx>(machine: &mut M) -> u8 {
    let earlier = machine.fsm_queue().flags & HAS_GOTO;
    machine.fsm_queue().flags &= !HAS_GOTO;
    earlier
}

/// Comes after that definition, and says whether it asked for a `goto`.
#[inline]
pub fn has_queued_goto<M: Machine<Cx>, Cx>(machine: &mut M, earlier: u8) -> bool {
    let has_goto = machine.fsm_queue().flags & HAS_GOTO != 0;
    machine.fsm_queue().flags |= earlier;
    has_goto
}
