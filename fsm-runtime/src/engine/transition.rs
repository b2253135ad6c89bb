//! Works out what rules and moves will do to the active states, and has each run as a [`change`](super::change).

use super::active::slot_for;
use super::change::{self, PickOf, Taken, replacement, resumption};
use super::machine::Machine;
use super::picks::{Choices, Pick, Replacement};
use super::regions::resolve_conflicts;
use super::rule::{Cause, Causes};
use super::states::Slot;
use super::target::{Origin, PopFrom, Stacking, Target};
use crate::Outcome;
use crate::chart::StackMove;
use crate::report::report;

/// What the rule at `position` will do to the active states.
#[inline(always)]
fn pick<M: Machine<Cx>, Cx>(machine: &M, position: usize, in_slot_order: usize) -> PickOf<M, Cx> {
    let rule = &M::RULES[position];
    let mut pick = Pick { rule: Some(position), replacement: None, arguments: None, in_slot_order };
    if let Some(to) = rule.target {
        let slot = if let Some(slot) = rule.slot { Ok(slot) } else { slot_for(machine, to) };
        if let Ok(slot) = slot {
            let stacking = if const { M::HAS_STACK } {
                Stacking::of(machine, slot, to, rule.stack.is_some())
            } else {
                Stacking::NONE
            };
            pick.replacement = Some(replacement(machine, slot, to, rule.history, stacking));
        }
    } else if const { M::HAS_STACK }
        && let Some(StackMove::Pop) = rule.stack
    {
        pick.replacement = resumption(machine, PopFrom::Body(rule.source));
    }
    pick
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
    choices: &M::Choices,
    event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    let rule = match choices.list() {
        &[Some(only)] => only,
        _ => match choices.count() {
            (2.., _) if const { M::Choices::WIDTH > 1 } => return take_together(machine, *choices, event, cx),
            (1, rule) if const { M::Choices::WIDTH > 1 } => rule,
            _ => return Taken::nothing(Outcome::Ignored),
        },
    };
    take_rule::<M, Cx, COPIED>(machine, rule, event, cx)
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
    take_chosen::<M, Cx, COPIED>(machine, &choices, event, cx).state(machine)
}

/// The same for a rule that time has set off. It is a call only without optimisation.
#[inline]
pub(crate) fn take_timed<M: Machine<Cx>, Cx>(machine: &mut M, position: usize, cx: &mut Cx) -> M::State {
    take_rule::<M, Cx, { Cause::TIMED }>(machine, position, None, cx).state(machine)
}

/// Runs the rule at `position`, alone.
///
/// In a machine of moderate size each rule with a cause in `COPIED` gets a copy of [`change::run`], in which the
/// optimiser knows the action, the target and its hooks. That leaves what a person would write in the arm of a `match`.
#[inline(always)]
fn take_rule<M: Machine<Cx>, Cx, const COPIED: Causes>(
    machine: &mut M,
    position: usize,
    event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    #[inline(always)]
    fn take<M: Machine<Cx>, Cx>(machine: &mut M, rule: usize, event: Option<M::Event>, cx: &mut Cx) -> Taken<M::State> {
        change::run(&mut pick(machine, rule, 0), machine, event, cx)
    }
    macro_rules! copies {
        ($($known:literal)*) => {
            match position {
                $($known if const { $known < M::RULES.len() && M::RULES[$known].cause.is_in(COPIED) } => {
                    take(machine, $known, event, cx)
                })*
                _ => unreachable!(),
            }
        };
    }
    // Debug assertions are the nearest test for a build without an optimiser.
    if const { COPIED == Cause::NONE || M::RULES.len() > 128 || cfg!(debug_assertions) } {
        return change::run(&mut pick(machine, position, 0), machine, event, cx);
    }
    copies!(
        0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
        32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
        64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95
        96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111
        112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127
    )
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
        let mut choices = choices.list();
        let mut count = 0;
        let mut end = 0;
        let mut may_conflict = false;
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
        change::run_together(&mut picks[..count], machine, event, cx)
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
    change::run(&mut { pick }, machine, None, cx);
}
