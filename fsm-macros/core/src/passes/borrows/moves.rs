//! Finds the fields that a method which takes `self` by value moves out, as in `Loot { coins: self.coins }`.
//!
//! Only those are bound by value, so the others are still dropped with the machine.

use std::collections::BTreeSet;

use proc_macro2::TokenTree;

use crate::model::{Member, Place, ROOT, Term};
use crate::tokens::{is_punct, is_word};

/// The states' fields that stand alone as a value, or before a method such as `into_iter`.
pub fn moved(terms: &[Term]) -> BTreeSet<Place> {
    let mut found = BTreeSet::new();
    for (at, term) in terms.iter().enumerate() {
        let neighbour = |offset| terms.get(at.checked_add_signed(offset)?)?.token();
        match term {
            Term::Field { place, .. } if place.state != ROOT && place.member != Member::Clock => {
                found.extend(is_moved(neighbour, at + 1 == terms.len()).then_some(*place));
            }
            // A macro such as `format!` borrows what stands alone.
            _ if is_punct(neighbour(-1), '!') && !is_word(neighbour(-2), "vec") => {}
            _ => found.extend(term.children().iter().flat_map(|inner| moved(inner))),
        }
    }
    found
}

/// `neighbour` gives the tokens around a field, by their distance from it.
fn is_moved<'a>(neighbour: impl Fn(isize) -> Option<&'a TokenTree>, is_last: bool) -> bool {
    let before = neighbour(-1);
    let after = neighbour(1);
    if is_punct(after, '.') {
        return matches!(neighbour(2), Some(TokenTree::Ident(name)) if name.to_string().starts_with("into"));
    }
    let is_compared = is_punct(before, '=') && matches!(neighbour(-2), Some(TokenTree::Punct(_)));
    let is_borrowed = is_punct(before, '&') || is_punct(before, '*') || is_word(before, "mut") || is_compared;
    let stands_alone = is_last || is_punct(after, ',') || is_punct(after, ';');
    is_word(before, "in") || (stands_alone && !is_borrowed)
}
