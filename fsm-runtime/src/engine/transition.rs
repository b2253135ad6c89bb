//! Changes of state: exits, actions, `on_transition`, the new fields, entries.

use super::active::{last_among, leaf_in, slot_for};
use super::faults;
use super::machine::Machine;
use super::picks::{Choices, Pick, Replacement};
use super::regions::resolve_conflicts;
use super::rule::{Cause, Causes};
use super::stacking;
use super::states::{Slot, States};
use super::target::{Origin, PopFrom, Route, Stacking, Target};
use crate::Outcome;
use crate::chart::{History, StackMove};
use crate::report::report;

type PickOf<M, Cx> = Pick<<M as Machine<Cx>>::State, <M as Machine<Cx>>::Arguments>;

/// Evaluates `code` with `rule` bound to `position`.
///
/// In a machine of moderate size each rule with a cause in `copied` gets a copy of the code, in which the optimiser knows
/// the action, the target and its hooks. That leaves what a person would write in the arm of a `match`.
macro_rules! with_known_rule {
    ($position:ident, $copied:expr, |$rule:ident| $code:expr) => {
        with_known_rule!($position, $copied, $rule, $code,
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
            64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95
            96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111
            112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127
        )
    };
    ($position:ident, $copied:expr, $rule:ident, $code:expr, $($known:literal)*) => {
        // Debug assertions are the nearest test for a build without an optimiser.
        if const { $copied == Cause::NONE || M::RULES.len() > 128 || cfg!(debug_assertions) } {
            let $rule = $position;
            $code
        } else {
            match $position {
                $($known if const { $known < M::RULES.len() && M::RULES[$known].cause.is_in($copied) } => {
                    let $rule = $known;
                    $code
                })*
                _ => unreachable!(),
            }
        }
    };
}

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
fn replacement<M: Machine<Cx>, Cx>(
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
fn resumption<M: Machine<Cx>, Cx>(machine: &M, from: PopFrom<M::State>) -> Option<Replacement<M::State>> {
    stacking::to_resume(machine, from).map(|(slot, to)| replacement(machine, slot, to, None, Stacking::Pop))
}

/// What the rule at `position` will do to the active states.
#[inline(always)]
fn pick<M: Machine<Cx>, Cx>(machine: &M, position: usize, in_slot_order: usize) -> PickOf<M, Cx> {
    let rule = &M::RULES[position];
    let slot = match (rule.target, rule.slot) {
        (Some(to), None) => slot_for(machine, to).ok(),
        _ => rule.slot,
    };
    let replacement = match (rule.target, slot, rule.stack) {
        (_, _, Some(StackMove::Pop)) if const { M::HAS_STACK } => resumption(machine, PopFrom::Body(rule.source)),
        (Some(to), Some(slot), push) if const { M::HAS_STACK } => {
            Some(replacement(machine, slot, to, rule.history, Stacking::of(machine, slot, to, push.is_some())))
        }
        (Some(to), Some(slot), _) => Some(replacement(machine, slot, to, rule.history, Stacking::NONE)),
        _ => None,
    };
    Pick { rule: Some(position), replacement, arguments: None, in_slot_order }
}

/// The slot whose states the rule at `position` would leave or suspend.
#[inline]
pub(crate) fn slot_left_by<M: Machine<Cx>, Cx>(machine: &M, position: usize) -> Option<Slot> {
    pick(machine, position, 0).replacement.map(|replacement| replacement.slot)
}

/// Runs the chosen rules, whose causes are among `COPIED` unless that is empty.
#[inline(always)]
pub(crate) fn take_chosen<M: Machine<Cx>, Cx, const COPIED: Causes>(
    machine: &mut M,
    choices: M::Choices,
    event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    match choices.count() {
        (0, _) => Taken::nothing(Outcome::Ignored),
        (2.., _) if const { M::Choices::WIDTH > 1 } => take_together(machine, choices, event, cx),
        (_, rule) => take_rule::<M, Cx, COPIED>(machine, rule, event, cx),
    }
}

/// Runs rules as the machine settles, and gives the state to name if they loop.
///
/// Queued ticks nest. This is a call, which keeps the large frame of a rule out of each level.
#[inline(never)]
pub(crate) fn take_settling<M: Machine<Cx>, Cx, const COPIED: Causes>(
    machine: &mut M,
    choices: M::Choices,
    event: Option<M::Event>,
    cx: &mut Cx,
) -> M::State {
    take_chosen::<M, Cx, COPIED>(machine, choices, event, cx).state(machine)
}

/// The same for a rule that time has set off. It is a call only without optimisation.
#[inline]
pub(crate) fn take_timed<M: Machine<Cx>, Cx>(machine: &mut M, position: usize, cx: &mut Cx) -> M::State {
    take_rule::<M, Cx, { Cause::TIMED }>(machine, position, None, cx).state(machine)
}

/// The same for the next stretch of a sequence. Its rule has no target, so there is nothing else to do.
#[inline(always)]
pub(crate) fn take_stretch<M: Machine<Cx>, Cx>(machine: &mut M, position: usize, cx: &mut Cx) {
    with_known_rule!(position, Cause::Sequence.bit(), |rule| _ = machine.fsm_act(rule, &mut None, cx));
}

/// Runs the rule at `position`, alone.
#[inline(always)]
fn take_rule<M: Machine<Cx>, Cx, const COPIED: Causes>(
    machine: &mut M,
    position: usize,
    event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    #[inline(always)]
    fn take<M: Machine<Cx>, Cx>(machine: &mut M, rule: usize, event: Option<M::Event>, cx: &mut Cx) -> Taken<M::State> {
        run(machine, &mut [pick(machine, rule, 0)], 1, event, cx)
    }
    with_known_rule!(position, COPIED, |rule| take(machine, rule, event, cx))
}

/// Runs the rules of several regions together, less those that lose a conflict.
#[inline(never)]
fn take_together<M: Machine<Cx>, Cx>(
    machine: &mut M,
    choices: M::Choices,
    event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    M::Choices::with_picks(|picks: &mut [PickOf<M, Cx>]| {
        // Regions that each keep to themselves have slots that follow one another.
        let (mut choices, mut count, mut end, mut may_conflict) = (choices.list(), 0, 0, false);
        while let [choice, rest @ ..] = choices {
            if let Some(rule) = *choice {
                picks[count] = pick(machine, rule, count);
                if let Some(Replacement { slot, .. }) = picks[count].replacement {
                    (may_conflict, end) = (may_conflict || slot.first < end, slot.end);
                }
                count += 1;
            }
            choices = rest;
        }
        if may_conflict {
            count = resolve_conflicts(&mut picks[..count], M::RULES);
        }
        run(machine, picks, count, event, cx)
    })
}

/// Enters `target`, unless a parent that needs arguments has been left.
pub(crate) fn take_goto<M: Machine<Cx>, Cx>(
    machine: &mut M,
    target: Target<M::State, M::Arguments>,
    is_push: bool,
    cx: &mut Cx,
) {
    let Ok(slot) = slot_for(machine, target.state) else { return };
    let stacking = Stacking::of(machine, slot, target.state, is_push);
    take_request(machine, replacement(machine, slot, target.state, None, stacking), target, cx);
}

/// Resumes the nearest suspended state, if there is one.
pub(crate) fn take_pop<M: Machine<Cx>, Cx>(machine: &mut M, from: PopFrom<M::State>, origin: Origin, cx: &mut Cx) {
    if let Some(replacement) = resumption(machine, from) {
        take_request(machine, replacement, Target { state: replacement.to, arguments: None, origin }, cx);
    }
}

#[inline]
fn take_request<M: Machine<Cx>, Cx>(
    machine: &mut M,
    replacement: Replacement<M::State>,
    target: Target<M::State, M::Arguments>,
    cx: &mut Cx,
) {
    report!(goto(machine, &replacement, target.origin));
    let pick = Pick { rule: None, replacement: Some(replacement), arguments: target.arguments, in_slot_order: 0 };
    run(machine, &mut [pick], 1, None, cx);
}

/// Runs the first `count` of `picks`. Every transition comes here.
///
/// The loops count by hand, since iterators take most of a step's time in a build without optimisation.
#[inline(always)]
fn run<M: Machine<Cx>, Cx>(
    machine: &mut M,
    picks: &mut [PickOf<M, Cx>],
    count: usize,
    mut event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    report!(picked(machine, &picks[..count], event.as_ref()));
    macro_rules! for_each {
        ($position:ident, $body:block) => {
            let mut $position = 0;
            while $position < count {
                $body
                $position += 1;
            }
        };
    }
    // A timer fires once, so a copy made before its states are replaced would stay in them for ever.
    if const { M::MAY_REQUEST }
        && let (Some(rule), Some(_)) = (picks[0].rule, &picks[0].replacement)
        && M::RULES[rule].cause.is_in(Cause::TIMERS)
    {
        machine.fsm_queue_mut().take_off();
    }
    for_each!(position, {
        let pick = &picks[picks[count - 1 - position].in_slot_order];
        if let Some(Replacement { slot, to, stacking, .. }) = pick.replacement {
            report!(leaving(machine, slot, stacking));
            match stacking {
                Stacking::Push if const { M::HAS_STACK } => machine.fsm_suspend(slot, cx),
                _ => machine.fsm_exit(slot, to, cx),
            }
            if const { M::HAS_STACK }
                && let Stacking::Keep(kept) = stacking
            {
                stacking::exit_suspended(machine, slot, kept, to, cx);
            }
        }
    });
    for_each!(position, {
        act(machine, &mut picks[position], &mut event, cx);
    });
    if M::READS_FROM {
        for_each!(position, {
            if let Some(Replacement { from: Some(from), to, .. }) = picks[position].replacement {
                machine.fsm_on_transition(from, to, cx);
            }
        });
    }
    if const { M::MAY_REQUEST } && !machine.fsm_queue().is_in_step() {
        adopt_new_machine(machine, &mut picks[..count], cx);
    }
    for_each!(position, {
        let pick = &mut picks[picks[position].in_slot_order];
        if let Some(Replacement { slot, to, history, stacking, .. }) = pick.replacement {
            if const { M::MAY_REQUEST } {
                machine.fsm_queue_mut().drop_moves(slot, const { M::HAS_STACK } && matches!(stacking, Stacking::Pop));
                machine.fsm_queue_mut().land();
            }
            if const { M::MAY_GO_ON } {
                machine.fsm_queue_mut().unsettle();
            }
            match stacking {
                Stacking::Pop if const { M::HAS_STACK } => machine.fsm_pop(slot),
                _ => machine.fsm_replace(
                    slot,
                    Route { target: to, arguments: pick.arguments.take(), history, stacking },
                    cx,
                ),
            }
        }
    });
    if const { !M::ENTRY_HOOKS.is_empty() || !M::RESUME_HOOKS.is_empty() } {
        expect_hooks(machine, &picks[..count]);
    }
    let mut taken = Taken { outcome: Outcome::Handled, target: None };
    for_each!(position, {
        if let Some(Replacement { slot, from, to, stacking, .. }) = picks[picks[position].in_slot_order].replacement {
            report!(arrived(machine, slot, stacking));
            match stacking {
                Stacking::Pop if const { M::HAS_STACK } => machine.fsm_resume(slot, cx),
                _ => machine.fsm_enter(slot, from, cx),
            }
            taken = Taken { outcome: Outcome::Transitioned, target: Some(to) };
        }
    });
    if let (None, Some(rule)) = (taken.target, picks[0].rule) {
        taken.target = M::RULES[rule].source;
    }
    taken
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

/// Runs a rule's action, and evaluates its target's arguments.
#[inline(always)]
fn act<M: Machine<Cx>, Cx>(machine: &mut M, pick: &mut PickOf<M, Cx>, event: &mut Option<M::Event>, cx: &mut Cx) {
    let Some(rule) = pick.rule else { return };
    pick.arguments = machine.fsm_act(rule, event, cx);
    if const { size_of::<Option<M::Arguments>>() > 0 }
        && let (None, true, Some(target)) = (&pick.arguments, M::RULES[rule].gives_arguments, M::RULES[rule].target)
    {
        faults::missing_arguments(M::State::MACHINE, target.node().name);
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
