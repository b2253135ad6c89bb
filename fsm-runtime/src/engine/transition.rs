//! One change of state: exits, the action, `on_transition`, the new fields, entries.

use super::machine::Machine;
use super::regions::{self, Picks};
use super::requests::is;
use super::route::{Route, Rule, Target};
use super::states::{Slot, States};
use crate::Outcome;

/// What a rule did, and the state that it entered or else ran in.
pub(crate) type Taken<S> = (Outcome, S);

/// The slot whose content gives way to `target`, or a state on the way there that needs arguments.
#[inline]
pub(crate) fn slot_for<M: Machine<Cx>, Cx>(machine: &M, target: M::State) -> Result<Slot, M::State> {
    let mut outermost = target;
    while let Some(parent) = outermost.parent().filter(|parent| !is(machine, *parent)) {
        if parent.node().needs_arguments {
            return Err(parent);
        }
        outermost = parent;
    }
    Ok(Slot::of(outermost))
}

/// The target of `rule`, and the slot that it replaces.
#[inline]
pub(crate) fn aim<M: Machine<Cx>, Cx>(machine: &M, rule: Rule<M::State>) -> Option<(M::State, Slot)> {
    let target = rule.target?;
    Some((target, rule.slot.or_else(|| slot_for(machine, target).ok())?))
}

/// The first innermost active state in `slot`.
#[inline]
pub(crate) fn leaf_in<M: Machine<Cx>, Cx>(machine: &M, slot: Slot) -> M::State {
    let mut found = None;
    if const { M::Picks::LENGTH > 1 } {
        machine.fsm_leaves(&mut |leaf| found = found.or(slot.holds(leaf).then_some(leaf)));
    }
    found.unwrap_or_else(|| machine.fsm_leaf())
}

/// Whether the states that a transition leaves may have `goto`s in the queue, which must be dropped.
#[derive(Clone, Copy, PartialEq)]
enum Gotos {
    Possible,
    Impossible,
}

/// Runs a whole transition. `act` runs between the exits and `on_transition`.
#[inline(always)]
fn change<M: Machine<Cx>, Cx>(
    machine: &mut M,
    gotos: Gotos,
    slot: Slot,
    mut route: Route<M::State, M::Arguments>,
    cx: &mut Cx,
    act: impl FnOnce(&mut M, &mut Option<M::Arguments>, &mut Cx),
) {
    let from = leaf_in(machine, slot);
    machine.fsm_exit(slot, route.target, cx);
    act(machine, &mut route.arguments, cx);
    machine.fsm_on_transition(from, route.target, cx);
    if gotos == Gotos::Possible {
        machine.fsm_queue().silence(slot);
    }
    machine.fsm_replace(slot, route, cx);
    machine.fsm_enter(slot, Some(from), cx);
}

/// Enters `target`, unless a parent that needs arguments has been left.
pub(crate) fn take_goto<M: Machine<Cx>, Cx>(machine: &mut M, target: Target<M::State, M::Arguments>, cx: &mut Cx) {
    if let Ok(slot) = slot_for(machine, target.state) {
        #[cfg(feature = "tracing")]
        super::trace::goto(machine, slot, target.state, target.origin);
        change(machine, Gotos::Possible, slot, Route::to(target), cx, |_, _, _| {});
    }
}

/// Runs the rule at `position`, alone.
#[inline]
pub(crate) fn take_rule<M: Machine<Cx>, Cx>(
    machine: &mut M,
    position: usize,
    event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    take_rule_inline(machine, Gotos::Possible, position, event, cx)
}

/// [`take_rule`] with an empty queue, through a copy for each rule, in which the optimiser knows the action, the target
/// and its hooks. That leaves what a person would write in the arm of a `match`.
#[inline(always)]
fn take_known_rule<M: Machine<Cx>, Cx>(
    machine: &mut M,
    position: usize,
    event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    let gotos = if M::TRANSITIONS_ASK { Gotos::Possible } else { Gotos::Impossible };
    macro_rules! copies {
        ($($known:literal)*) => {
            match position {
                $($known if const { $known < M::RULES.len() } => take_rule_inline(machine, gotos, $known, event, cx),)*
                _ => unreachable!(),
            }
        };
    }
    copies!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
}

/// Whether [`take_known_rule`] has enough copies, and an optimiser is likely to shrink them.
const fn is_worth_copying<M: Machine<Cx>, Cx>() -> bool {
    M::Picks::LENGTH == 1 && M::RULES.len() <= 32 && !cfg!(debug_assertions)
}

#[inline(always)]
fn take_rule_inline<M: Machine<Cx>, Cx>(
    machine: &mut M,
    gotos: Gotos,
    position: usize,
    mut event: Option<M::Event>,
    cx: &mut Cx,
) -> Taken<M::State> {
    #[cfg(feature = "tracing")]
    super::trace::rule(machine, position, event.as_ref());
    let rule = M::RULES[position];
    let Some((target, slot)) = aim(machine, rule) else {
        machine.fsm_act(position, &mut event, cx);
        return (Outcome::Handled, rule.source.unwrap_or_else(|| machine.fsm_leaf()));
    };
    let route = Route { target, arguments: None, history: rule.history };
    change(machine, gotos, slot, route, cx, |machine, arguments, cx| {
        *arguments = machine.fsm_act(position, &mut event, cx)
    });
    (Outcome::Transitioned, target)
}

/// The rule that a machine without regions has for `event`.
#[inline(always)]
fn pick<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event, cx: &mut Cx) -> Option<usize> {
    let position = machine.fsm_pick(machine.fsm_leaf(), event, cx);
    #[cfg(feature = "tracing")]
    super::trace::offered(machine, event, position.is_some());
    position
}

/// Runs the rules that the active states have for `event`, if any.
#[inline]
pub(crate) fn take_event<M: Machine<Cx>, Cx>(machine: &mut M, event: M::Event, cx: &mut Cx) -> Option<Taken<M::State>> {
    if const { M::Picks::LENGTH > 1 } {
        let picks = regions::select(machine, |leaf| machine.fsm_pick(leaf, &event, cx));
        return regions::take_all(machine, picks, Some(event), cx);
    }
    let position = pick(machine, &event, cx)?;
    Some(take_rule(machine, position, Some(event), cx))
}

/// [`take_event`] as the first thing in a step.
#[inline]
pub(crate) fn take_first_event<M: Machine<Cx>, Cx>(machine: &mut M, event: M::Event, cx: &mut Cx) -> Outcome {
    if const { !is_worth_copying::<M, Cx>() } {
        return take_event(machine, event, cx).map_or(Outcome::Ignored, |(outcome, _)| outcome);
    }
    match pick(machine, &event, cx) {
        Some(position) => take_known_rule(machine, position, Some(event), cx).0,
        None => Outcome::Ignored,
    }
}

/// [`take_event`] for the rare cases, which share one copy.
#[inline(never)]
pub(crate) fn take_event_out_of_line<M: Machine<Cx>, Cx>(
    machine: &mut M,
    event: M::Event,
    cx: &mut Cx,
) -> Option<Taken<M::State>> {
    take_event(machine, event, cx)
}

/// Runs the `when`s that are true, if any, and returns a state that they entered.
#[inline]
pub(crate) fn take_when<M: Machine<Cx>, Cx>(machine: &mut M, cx: &mut Cx) -> Option<M::State> {
    let taken = if const { M::Picks::LENGTH > 1 } {
        let picks = regions::select(machine, |leaf| machine.fsm_pick_when(leaf, cx));
        regions::take_all(machine, picks, None, cx)?
    } else {
        let position = machine.fsm_pick_when(machine.fsm_leaf(), cx)?;
        take_rule(machine, position, None, cx)
    };
    Some(taken.1)
}
