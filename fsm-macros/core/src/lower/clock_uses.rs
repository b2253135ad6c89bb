//! What the user's code does with each clock. `fsm-test` may forget the time on one that nothing reads.

use std::collections::BTreeMap;

use proc_macro2::{Spacing, TokenTree};

use crate::model::{Member, Model, StateId, Term};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClockUse {
    /// It is only ever assigned, as in `self.state_time = 0.0`.
    Set,
    Read,
}

/// The clocks that code names.
pub fn clock_uses(model: &Model) -> BTreeMap<StateId, ClockUse> {
    let mut uses = BTreeMap::new();
    model.code.iter().for_each(|code| add_uses(&code.terms, &mut uses));
    uses
}

fn add_uses(terms: &[Term], uses: &mut BTreeMap<StateId, ClockUse>) {
    for (position, term) in terms.iter().enumerate() {
        term.children().iter().for_each(|inner| add_uses(inner, uses));
        if let Term::Field { place, .. } = term
            && place.member == Member::Clock
        {
            let next = terms.get(position + 1).and_then(Term::token);
            let is_set =
                matches!(next, Some(TokenTree::Punct(it)) if it.as_char() == '=' && it.spacing() == Spacing::Alone);
            let this = if is_set { ClockUse::Set } else { ClockUse::Read };
            uses.entry(place.state).and_modify(|known| *known = this.max(*known)).or_insert(this);
        }
    }
}
