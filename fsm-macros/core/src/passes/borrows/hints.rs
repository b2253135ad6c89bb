//! Tells a borrow of the machine from an *external* reference, such as a `&'static str`, which has the same type.
//!
//! Taken for a borrow, that would make a binding shared that has to be exclusive. So where a call looks like a write,
//! the reference beside it is taken to be external. Like every choice of the plan, a wrong one is a borrow error.

use std::collections::BTreeSet;

use proc_macro2::Ident;

use super::rewrite::HoleId;
use crate::tokens::name_of;

/// The standard methods whose result is surely a borrow of their receiver.
const LENDING: &str = "as_deref as_ref as_slice as_str borrow chars first get iter keys last lines trim values";
/// The standard methods that write, beside those that end in `_mut`.
const WRITING: &str = "clear drain entry extend insert pop push remove replace retain swap take truncate";

/// What is written around the method calls on fields.
#[derive(Default)]
pub struct Hints {
    pub lending: BTreeSet<HoleId>,
    writing: BTreeSet<HoleId>,
    /// The receivers of calls whose result is thrown away, which are there for their effect.
    pub discarded: BTreeSet<HoleId>,
    /// The receivers in fields whose type is written with a lifetime.
    pub holding_references: BTreeSet<HoleId>,
}

impl Hints {
    pub fn note_call(&mut self, receiver: HoleId, method: &Ident) {
        let name = name_of(method);
        let is_in = |list: &str| list.split(' ').any(|known| known == name);
        if is_in(LENDING) {
            self.lending.insert(receiver);
        } else if is_in(WRITING) || (name.ends_with("_mut") && name != "borrow_mut") {
            self.writing.insert(receiver);
        }
    }

    /// Whether a reference that comes from `origins`, or else from the whole `self`, is taken to be external while the
    /// fields of `group` are used. `is_borrowed` says whether the code shows that it borrows one of its origins.
    pub fn seems_external(&self, origins: &BTreeSet<HoleId>, is_borrowed: bool, group: &BTreeSet<HoleId>) -> bool {
        let is_lent = is_borrowed || !origins.is_disjoint(&self.lending);
        let is_stored = !origins.is_empty() && origins.is_subset(&self.holding_references);
        !group.is_disjoint(&self.writing) || (!is_lent && (is_stored || !group.is_disjoint(&self.discarded)))
    }
}
