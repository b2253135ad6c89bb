//! Several transitions at once, one for each region, by the rules of W3C SCXML.

use super::machine::Machine;
use super::route::Route;
use super::states::{Slot, States, contains};
use super::transition::{Taken, aim, leaf_in};
use crate::Outcome;

/// A rule that an innermost active state has chosen.
pub struct Pick<S, A> {
    rule: usize,
    /// `None` for a rule without a target.
    change: Option<Change<S>>,
    arguments: Option<A>,
}

#[derive(Clone, Copy)]
struct Change<S> {
    from: S,
    to: S,
    slot: Slot,
}

/// An array of picks, whose length only the macro knows.
pub trait Picks<T>: AsMut<[Option<T>]> {
    /// The array's length.
    const LENGTH: usize;
    /// No picks.
    const EMPTY: Self;
}

impl<T, const N: usize> Picks<T> for [Option<T>; N] {
    const LENGTH: usize = N;
    const EMPTY: Self = [const { None }; N];
}

/// Lets each innermost active state pick a rule, and settles the conflicts between them.
pub(crate) fn select<M: Machine<Cx>, Cx>(machine: &M, mut choose: impl FnMut(M::State) -> Option<usize>) -> M::Picks {
    let mut array = M::Picks::EMPTY;
    let picks = array.as_mut();
    let mut count = 0;
    machine.fsm_leaves(&mut |leaf| {
        let Some(rule) = choose(leaf) else { return };
        if picks[..count].iter().flatten().all(|pick| pick.rule != rule) {
            let change =
                aim(machine, M::RULES[rule]).map(|(to, slot)| Change { from: leaf_in(machine, slot), to, slot });
            picks[count] = Some(Pick { rule, change, arguments: None });
            count += 1;
        }
    });
    for later in 1..count {
        let (earlier, rest) = picks.split_at_mut(later);
        let Some(pick) = &rest[0] else { continue };
        let source = |pick: &Pick<_, _>| M::RULES[pick.rule].source;
        let mut rivals = earlier.iter().flatten().filter(|other| conflict(pick, other));
        if rivals.all(|rival| lies_inside(source(pick), source(rival))) {
            for other in earlier {
                other.take_if(|other| conflict(pick, other));
            }
        } else {
            rest[0] = None;
        }
    }
    array
}

fn conflict<S: Copy, A>(a: &Pick<S, A>, b: &Pick<S, A>) -> bool {
    a.change.zip(b.change).is_some_and(|(a, b)| a.slot.overlaps(b.slot))
}

/// Whether `inner` lies strictly inside `outer`. `None` is the machine itself.
fn lies_inside<S: States>(inner: Option<S>, outer: Option<S>) -> bool {
    inner.is_some_and(|inner| outer.is_none_or(|outer| outer != inner && contains(outer, inner)))
}

/// Runs all exits, then all actions, then all entries.
pub(crate) fn take_all<M: Machine<Cx>, Cx>(
    machine: &mut M,
    mut array: M::Picks,
    mut event: Option<M::Event>,
    cx: &mut Cx,
) -> Option<Taken<M::State>> {
    let picks = array.as_mut();
    #[cfg(feature = "tracing")]
    {
        event.iter().for_each(|event| super::trace::offered(machine, event, picks.iter().any(Option::is_some)));
        picks.iter().flatten().for_each(|pick| super::trace::rule(machine, pick.rule, event.as_ref()));
    }
    let first_rule = M::RULES[picks.iter().flatten().next()?.rule];

    // Actions run in the order picked, but states are left and entered in the order of their slots.
    let mut before = usize::MAX;
    while let Some(change) = changes(picks).filter(|c| c.slot.0 < before).max_by_key(|c| c.slot.0) {
        machine.fsm_exit(change.slot, change.to, cx);
        before = change.slot.0;
    }
    for pick in picks.iter_mut().flatten() {
        pick.arguments = machine.fsm_act(pick.rule, &mut event, cx);
    }
    for change in changes(picks) {
        machine.fsm_on_transition(change.from, change.to, cx);
    }
    picks.sort_unstable_by_key(|pick| pick.as_ref().and_then(|pick| pick.change).map(|change| change.slot.0));
    for pick in picks.iter_mut().flatten() {
        let Some(Change { to, slot, .. }) = pick.change else { continue };
        let route = Route { target: to, arguments: pick.arguments.take(), history: M::RULES[pick.rule].history };
        machine.fsm_queue().silence(slot);
        machine.fsm_replace(slot, route, cx);
    }
    for change in changes(picks) {
        machine.fsm_enter(change.slot, Some(change.from), cx);
    }
    Some(match changes(picks).next() {
        Some(change) => (Outcome::Transitioned, change.to),
        None => (Outcome::Handled, first_rule.source.unwrap_or_else(|| machine.fsm_leaf())),
    })
}

fn changes<S: Copy, A>(picks: &[Option<Pick<S, A>>]) -> impl Iterator<Item = Change<S>> {
    picks.iter().flatten().filter_map(|pick| pick.change)
}
