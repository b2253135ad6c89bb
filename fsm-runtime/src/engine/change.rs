//! A change of state, phase by phase: exits, actions, `on_transition`, the new fields, entries.

use core::slice;

use super::active::{last_among, leaf_in, slot_for};
use super::machine::Machine;
use super::picks::{Pick, Replacement};
use super::rule::Cause;
use super::states::{Slot, States};
use super::target::{PopFrom, Route, Stacking, Target};
use super::time::Time;
use super::{faults, stacking};
use crate::Outcome;
use crate::chart::History;
use crate::report::report;

pub(crate) type PickOf<M, Cx> = Pick<<M as Machine<Cx>>::State, <M as Machine<Cx>>::Arguments>;

/// What some rules did.
pub(crate) struct Taken<S> {
    pub outcome: Outcome,
    target: Option<S>,
}

impl<S: Copy> Taken<S> {
    /// No rule has run.
    #[inline(always)]
    pub fn nothing(outcome: Outcome) -> Self {
        Self { outcome, target: None }
    }

    /// The rule of `pick` has run, and changed no state.
    #[inline(always)]
    fn handled_by<M: Machine<Cx, State = S>, Cx>(pick: &PickOf<M, Cx>) -> Self {
        let source = if let Some(rule) = pick.rule { M::RULES[rule].source } else { None };
        Self { outcome: Outcome::Handled, target: source }
    }

    /// Whether there was any rule.
    #[inline(always)]
    pub fn has_run(&self) -> bool {
        matches!(self.outcome, Outcome::Transitioned | Outcome::Handled)
    }

    /// A state that they entered or ran in, to name if they turn out to loop.
    #[inline]
    pub fn state<Cx>(&self, machine: &impl Machine<Cx, State = S>) -> S {
        if let Some(target) = self.target { target } else { machine.fsm_leaf() }
    }
}

#[inline(always)]
pub(crate) fn replacement<M: Machine<Cx>, Cx>(
    machine: &M,
    slot: Slot,
    to: M::State,
    history: Option<History>,
    stacking: Stacking,
) -> Replacement<M::State> {
    let from = if M::READS_FROM || cfg!(feature = "tracing") { Some(leaf_in(machine, slot)) } else { None };
    Replacement { slot, from, to, history, stacking }
}

/// What a `pop` will do, if it finds anything to resume.
pub(crate) fn resumption<M: Machine<Cx>, Cx>(machine: &M, from: PopFrom<M::State>) -> Option<Replacement<M::State>> {
    stacking::to_resume(machine, from).map(|(slot, to)| replacement(machine, slot, to, None, Stacking::Pop))
}

/// Runs one rule or move through all the phases.
#[inline(always)]
pub(crate) fn run<M: Machine<Cx>, Cx>(
    pick: &mut PickOf<M, Cx>,
    machine: &mut M,
    mut event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    report!(picked(machine, slice::from_ref(pick), event.as_ref()));
    if let Some(replacement) = &pick.replacement {
        // A timer fires once, so a copy made before its states are replaced would stay in them for ever.
        if const { M::MAY_REQUEST } && matches!(pick.rule, Some(rule) if M::RULES[rule].cause.is_in(Cause::TIMERS)) {
            machine.fsm_queue_mut().take_off();
        }
        leave(machine, replacement, cx);
    }
    act(machine, pick, &mut event, cx);
    if const { M::READS_FROM } {
        announce(machine, pick, cx);
    }
    if const { M::MAY_REQUEST } && !machine.fsm_queue().is_in_step() {
        return arrive_in_new_machine(machine, core::mem::replace(pick, Pick::BLANK), cx);
    }
    arrive(machine, pick, cx)
}

/// It takes the pick, since after a loan the optimiser would no longer know a rule's target.
#[cold]
fn arrive_in_new_machine<M: Machine<Cx>, Cx>(machine: &mut M, mut pick: PickOf<M, Cx>, cx: &mut Cx) -> Taken<M::State> {
    adopt_new_machine(machine, slice::from_mut(&mut pick), cx);
    arrive(machine, &mut pick, cx)
}

/// The phases after the action.
#[inline(always)]
fn arrive<M: Machine<Cx>, Cx>(machine: &mut M, pick: &mut PickOf<M, Cx>, cx: &mut Cx) -> Taken<M::State> {
    let Some(replacement) = &pick.replacement else { return Taken::handled_by::<M, Cx>(pick) };
    replace(machine, replacement, &mut pick.arguments, cx);
    if const { M::WATCHES_HOOKS } {
        expect_hooks(machine, slice::from_ref(pick));
    }
    enter(machine, replacement, cx);
    Taken { outcome: Outcome::Transitioned, target: Some(replacement.to) }
}

/// The same for the rules of several regions. Each phase is over for all of them before the next begins.
///
/// The loops count by hand, since iterators take most of a step's time in a build without optimisation.
#[inline(always)]
pub(crate) fn run_together<M: Machine<Cx>, Cx>(
    picks: &mut [PickOf<M, Cx>],
    machine: &mut M,
    mut event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    report!(picked(machine, picks, event.as_ref()));
    let count = picks.len();
    macro_rules! for_each {
        ($position:ident, $body:block) => {
            let mut $position = 0;
            while $position < count {
                $body
                $position += 1;
            }
        };
    }
    for_each!(position, {
        if let Some(replacement) = &picks[picks[count - 1 - position].in_slot_order].replacement {
            leave(machine, replacement, cx);
        }
    });
    for_each!(position, { act(machine, &mut picks[position], &mut event, cx) });
    if const { M::READS_FROM } {
        for_each!(position, { announce(machine, &picks[position], cx) });
    }
    if const { M::MAY_REQUEST } && !machine.fsm_queue().is_in_step() {
        adopt_new_machine(machine, picks, cx);
    }
    for_each!(position, {
        if let Pick { replacement: Some(replacement), arguments, .. } = &mut picks[picks[position].in_slot_order] {
            replace(machine, replacement, arguments, cx);
        }
    });
    if const { M::WATCHES_HOOKS } {
        expect_hooks(machine, picks);
    }
    let mut taken = Taken::handled_by::<M, Cx>(&picks[0]);
    for_each!(position, {
        if let Some(replacement) = &picks[picks[position].in_slot_order].replacement {
            enter(machine, replacement, cx);
            taken = Taken { outcome: Outcome::Transitioned, target: Some(replacement.to) };
        }
    });
    taken
}

/// Runs the hooks of the states that are left or suspended.
#[inline(always)]
fn leave<M: Machine<Cx>, Cx>(machine: &mut M, replacement: &Replacement<M::State>, cx: &mut Cx) {
    report!(leaving(machine, replacement.slot, replacement.stacking));
    if const { M::HAS_STACK }
        && let Stacking::Push = replacement.stacking
    {
        return machine.fsm_suspend(replacement.slot, cx);
    }
    machine.fsm_exit(replacement.slot, replacement.to, cx);
    if const { M::HAS_STACK }
        && let Stacking::Keep(kept) = replacement.stacking
    {
        stacking::exit_suspended(machine, replacement.slot, kept, replacement.to, cx);
    }
}

/// Runs a rule's action, and evaluates its target's arguments.
#[inline(always)]
fn act<M: Machine<Cx>, Cx>(machine: &mut M, pick: &mut PickOf<M, Cx>, event: &mut Option<M::Event>, cx: &mut Cx) {
    let Some(rule) = pick.rule else { return };
    if const { Cause::Sequence.occurs_in(M::RULES) } && matches!(M::RULES[rule].cause, Cause::Sequence) {
        return run_stretch(machine, rule, event, cx);
    }
    pick.arguments = machine.fsm_act(rule, event, cx);
    if const { size_of::<Option<M::Arguments>>() > 0 }
        && let (None, true, Some(target)) = (&pick.arguments, M::RULES[rule].gives_arguments, M::RULES[rule].target)
    {
        faults::missing_arguments(M::State::MACHINE, target.node().name);
    }
}

/// A call, so that the code of all sequences is not copied into each place that runs a rule.
#[inline(never)]
fn run_stretch<M: Machine<Cx>, Cx>(machine: &mut M, rule: usize, event: &mut Option<M::Event>, cx: &mut Cx) {
    machine.fsm_run_stretch(rule, Time::zero(), event, cx);
}

/// Runs `on_transition`.
#[inline(always)]
fn announce<M: Machine<Cx>, Cx>(machine: &mut M, pick: &PickOf<M, Cx>, cx: &mut Cx) {
    if let Some(Replacement { from: Some(from), to, .. }) = pick.replacement {
        machine.fsm_on_transition(from, to, cx);
    }
}

/// Puts the new states in the place of the old.
#[inline(always)]
fn replace<M: Machine<Cx>, Cx>(
    machine: &mut M,
    replacement: &Replacement<M::State>,
    arguments: &mut Option<M::Arguments>,
    cx: &mut Cx,
) {
    let is_pop = const { M::HAS_STACK } && matches!(replacement.stacking, Stacking::Pop);
    if const { M::MAY_REQUEST } {
        let queue = machine.fsm_queue_mut();
        queue.drop_moves(replacement.slot, is_pop);
        queue.land();
    }
    if const { M::MAY_GO_ON } {
        machine.fsm_queue_mut().unsettle();
    }
    if is_pop {
        return machine.fsm_pop(replacement.slot);
    }
    let arguments = if const { size_of::<Option<M::Arguments>>() > 0 } { arguments.take() } else { None };
    let route =
        Route { target: replacement.to, arguments, history: replacement.history, stacking: replacement.stacking };
    machine.fsm_replace(replacement.slot, route, cx);
}

/// Runs the hooks of the states that are entered or resumed.
#[inline(always)]
fn enter<M: Machine<Cx>, Cx>(machine: &mut M, replacement: &Replacement<M::State>, cx: &mut Cx) {
    report!(arrived(machine, replacement.slot, replacement.stacking));
    if const { M::HAS_STACK }
        && let Stacking::Pop = replacement.stacking
    {
        return machine.fsm_resume(replacement.slot, cx);
    }
    machine.fsm_enter(replacement.slot, replacement.from, cx);
}

/// Notes the last hook of the entries that `picks` are about to make. A copy made before that begins would lack it.
fn expect_hooks<M: Machine<Cx>, Cx>(machine: &mut M, picks: &[PickOf<M, Cx>]) {
    let last_of = |Replacement { slot, stacking, .. }| {
        last_among(machine, slot, if stacking == Stacking::Pop { M::RESUME_HOOKS } else { M::ENTRY_HOOKS })
    };
    let last = picks.iter().filter_map(|pick| last_of(pick.replacement?)).max_by_key(|state| state.position());
    machine.fsm_queue_mut().expect_hook(last);
}

/// The same for the first states.
fn expect_first_hooks<M: Machine<Cx>, Cx>(machine: &mut M) {
    if const { !M::ENTRY_HOOKS.is_empty() } {
        let last = last_among(machine, Slot::TOP, M::ENTRY_HOOKS);
        machine.fsm_queue_mut().expect_hook(last);
    }
}

/// Goes on after the user's code has put a new machine in the place of this one. That starts before it moves.
#[cold]
fn adopt_new_machine<M: Machine<Cx>, Cx>(machine: &mut M, picks: &mut [PickOf<M, Cx>], cx: &mut Cx) {
    report!(step(machine));
    machine.fsm_queue_mut().join_step();
    machine.fsm_queue_mut().unsettle();
    if !machine.fsm_queue().started() && picks.iter().any(|pick| pick.replacement.is_some()) {
        machine.fsm_queue_mut().mark_started();
        enter_first_states(machine, cx);
    }
    for pick in picks {
        pick.replacement = pick.replacement.and_then(|old| {
            if old.stacking == Stacking::Pop {
                return resumption(machine, PopFrom::Body(old.to.parent()))
                    .filter(|new| new.slot.first == old.slot.first);
            }
            let slot =
                Some(slot_for(machine, old.to).ok()?).filter(|slot| slot.first < old.slot.first).unwrap_or(old.slot);
            Some(Replacement {
                slot,
                stacking: Stacking::of(machine, slot, old.to, old.stacking == Stacking::Push),
                ..old
            })
        });
    }
}

/// Runs `init` and the first `on_enter`.
pub(crate) fn enter_first_states<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) {
    expect_first_hooks(machine);
    machine.fsm_init(cx);
    report!(arrived(machine, Slot::TOP, Stacking::NONE));
    machine.fsm_enter(Slot::TOP, None, cx);
}

/// Replaces the initial states, which have not been entered, by those that the builder was asked for.
pub fn start_in<M: Machine<Cx>, Cx>(target: Option<Target<M::State, M::Arguments>>, machine: &mut M, cx: &mut Cx) {
    if let Some(target) = target {
        machine.fsm_replace(Slot::TOP, Route::to(target), cx);
        expect_first_hooks(machine);
    }
}
