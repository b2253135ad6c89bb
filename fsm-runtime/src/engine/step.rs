//! Steps run to completion: what is asked for within one is queued, and runs before it returns.

use core::hint::cold_path;
use core::marker::PhantomData;

use super::machine::Machine;
use super::picks::Choices;
use super::rule::Reads;
use super::settle::{Level, choose_by_condition, finish, settle};
use super::states::States;
use super::{change, events, faults};
use crate::report::report;

/// Marks the machine as within a step. Dropping it, which only a panic does, leaves the machine usable.
struct Busy<'m, M: Machine<Cx>, Cx> {
    machine: &'m mut M,
    /// Whether a step was already running.
    is_nested: bool,
    /// The state whose code was running.
    caller: Option<M::State>,
    /// The record of the last `sync`, which a restart would lose.
    record: M::Record,
    context: PhantomData<Cx>,
}

impl<M: Machine<Cx>, Cx> Drop for Busy<'_, M, Cx> {
    fn drop(&mut self) {
        self.machine.fsm_inherit(self.record);
        let queue = self.machine.fsm_queue_mut();
        if self.is_nested { queue.running = self.caller } else { queue.abandon_step() }
    }
}

/// Runs `body` in a machine that is marked as within a step. If no code can make a request, none can tell.
#[inline(always)]
pub(crate) fn while_busy<M: Machine<Cx>, Cx, R>(machine: &mut M, body: impl FnOnce(&mut M) -> R) -> R {
    // Without conditions there is nothing to report before this, so a quiet tick does not ask who listens.
    if const { !M::HAS_CONDITIONS } {
        report!(step(machine));
    }
    if const { !M::MAY_REQUEST } {
        return body(machine);
    }
    machine.fsm_queue_mut().begin_step();
    let record = machine.fsm_record();
    let busy = Busy { machine, is_nested: false, caller: None, record, context: PhantomData };
    let result = body(busy.machine);
    busy.machine.fsm_inherit(record);
    busy.machine.fsm_queue_mut().end_step();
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

/// Settles the machine at the start of a step of its own.
#[inline(always)]
pub(crate) fn get_ready<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> Readiness {
    if !machine.fsm_queue().is_idle() {
        return get_ready_late(machine, cx);
    }
    #[cfg(feature = "inspect")]
    if const { M::HAS_CONDITIONS } && crate::probe::class::may_be_watched(machine) {
        return get_ready_in_view(machine, cx);
    }
    look_for_work(machine, cx)
}

/// The same for a machine that somebody may watch. Since that is apart, the other guards are compiled without reports.
#[cfg(feature = "inspect")]
#[cold]
fn get_ready_in_view<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> Readiness {
    report!(step(machine));
    look_for_work(machine, cx)
}

/// Takes up what has come about between steps.
#[inline(always)]
fn look_for_work<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> Readiness {
    if const { M::HAS_BUFFER } && events::has_buffered(machine) {
        catch_up(machine, Choices::NONE, cx);
        return Readiness::CaughtUp;
    }
    if const { M::HAS_CONDITIONS }
        && let Some(chosen) = choose_by_condition::<M, Cx, { Reads::FIELDS }>(machine, cx)
    {
        cold_path();
        catch_up(machine, chosen, cx);
        return Readiness::CaughtUp;
    }
    Readiness::Ready
}

/// Gets a machine ready that is within a step, or has been left with something to do.
#[cold]
fn get_ready_late<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> Readiness {
    report!(step(machine));
    let queue = machine.fsm_queue_mut();
    if M::MAY_REQUEST && queue.check_busy() {
        queue.mark_reentered();
        return Readiness::Busy;
    }
    catch_up(machine, Choices::NONE, cx);
    Readiness::CaughtUp
}

/// Does what had to wait for a step: the start, requests made without the context, and the `chosen` rules.
#[cold]
fn catch_up<M: Machine<Cx>, Cx>(machine: &mut M, mut chosen: M::Choices, cx: &mut Cx) {
    let mut level = Level::OUTERMOST;
    loop {
        if machine.fsm_queue().is_torn_copy() {
            faults::torn_copy(M::State::MACHINE);
        }
        let started = machine.fsm_queue().started();
        machine.fsm_queue_mut().mark_started();
        while_busy(machine, |machine| {
            machine.fsm_queue_mut().unsettle();
            if !started {
                change::enter_first_states(machine, cx);
            }
            settle(machine, chosen, &mut level, cx);
        });
        // Unless that put another machine in its place.
        if machine.fsm_queue().is_idle() {
            return;
        }
        chosen = Choices::NONE;
        report!(step(machine));
        level.budget.spend(machine.fsm_leaf());
    }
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
        #[inline(always)]
        |machine| {
            let result = body(machine, cx);
            finish(machine, cx);
            result
        },
    )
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
    if const { !M::MAY_REQUEST } {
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
    let queue = machine.fsm_queue_mut();
    let is_nested = !M::MAY_REQUEST || queue.check_busy();
    if !is_nested {
        if queue.is_torn_copy() {
            faults::torn_copy(M::State::MACHINE);
        }
        queue.join_step();
    }
    let caller = queue.running;
    let record = machine.fsm_record();
    OpenStep(Busy { machine, is_nested, caller, record, context: PhantomData })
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
        if const { M::MAY_REQUEST } {
            self.0.machine.fsm_inherit(self.0.record);
            let queue = self.0.machine.fsm_queue_mut();
            // The code may have put another machine in the place of this one.
            if self.0.is_nested { queue.join_step() } else { queue.end_step() }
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
    let queue = machine.fsm_queue();
    if queue.started() && !queue.is_torn_copy() {
        get_ready(machine, cx);
    }
}

/// Runs `init` and the first `on_enter`, unless they have run.
#[inline]
pub fn start<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    let queue = machine.fsm_queue_mut();
    if !queue.started() && !queue.check_busy() {
        report!(step(machine));
        catch_up(machine, Choices::NONE, cx);
    }
}
