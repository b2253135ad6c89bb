//! Settles conflicts between the transitions that regions have picked, by the rules of W3C SCXML.

use super::picks::Pick;
use super::rule::Rule;
use super::states::{States, contains};

/// Moves the picks that stand to the front, notes their order by slot, and returns their number.
#[cold]
pub(crate) fn resolve_conflicts<S: States, A>(picks: &mut [Pick<S, A>], rules: &[Rule<S>]) -> usize {
    let source = |pick: &Pick<S, A>| pick.rule.and_then(|rule| rules[rule].source);
    let mut standing = 0;
    for later in 0..picks.len() {
        let pick = core::mem::replace(&mut picks[later], Pick::BLANK);
        let mut rivals = picks[..standing].iter().filter(|other| conflict(&pick, other));
        if rivals.all(|rival| lies_inside(source(&pick), source(rival))) {
            standing = retain(&mut picks[..standing], |other| !conflict(&pick, other));
            picks[standing] = pick;
            standing += 1;
        }
    }
    let picks = &mut picks[..standing];
    for position in 0..standing {
        let key = |position: usize| (picks[position].replacement.map(|replacement| replacement.slot.first), position);
        let place = (0..standing).filter(|other| key(*other) < key(position)).count();
        picks[place].in_slot_order = position;
    }
    standing
}

/// `Vec::retain` for a slice: moves the items to keep to the front, and returns their number.
fn retain<T>(items: &mut [T], keeps: impl Fn(&T) -> bool) -> usize {
    let mut kept = 0;
    for position in 0..items.len() {
        if keeps(&items[position]) {
            items.swap(kept, position);
            kept += 1;
        }
    }
    kept
}

fn conflict<S: Copy, A>(a: &Pick<S, A>, b: &Pick<S, A>) -> bool {
    a.replacement.zip(b.replacement).is_some_and(|(a, b)| a.slot.overlaps(b.slot))
}

/// Whether `inner` lies strictly inside `outer`. `None` is the machine itself.
fn lies_inside<S: States>(inner: Option<S>, outer: Option<S>) -> bool {
    inner.is_some_and(|inner| outer.is_none_or(|outer| outer != inner && contains(outer, inner)))
}
