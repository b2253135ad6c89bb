//! How far each guard got. `a && b` is compiled as `reaches(0) && a && reaches(1) && b && reaches(2)`, so it runs once,
//! in its own order, and may bind names with `let`.

use alloc::vec::Vec;
use core::cell::RefCell;

use super::Tag;

/// A guard that has run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reached {
    /// Its number in [`Written::guard`](super::Written::guard).
    pub guard: u32,
    /// How many of its operands were true. Unless that is all of them, the next one refused.
    pub operand: u32,
}

std::thread_local! {
    /// Each with the address of its machine's tag, since a guard may ask or step another machine.
    static REACHED: RefCell<Vec<(usize, Reached)>> = const { RefCell::new(Vec::new()) };
}

/// Notes that a guard has come to an operand, and is true.
#[inline(always)]
pub fn reaches(tag: &Tag, guard: u32, operand: u32) -> bool {
    if tag.is_heard() {
        note(tag, Reached { guard, operand });
    }
    true
}

#[cold]
fn note(tag: &Tag, reached: Reached) {
    let owner = core::ptr::from_ref(tag).addr();
    REACHED.with_borrow_mut(|all| {
        all.retain(|(other, earlier)| (*other, earlier.guard) != (owner, reached.guard));
        all.push((owner, reached));
    });
}

/// How far the guards of the machine with `tag` have got since the last call.
pub(crate) fn take_reached(tag: &Tag) -> Vec<Reached> {
    let owner = core::ptr::from_ref(tag).addr();
    REACHED.with_borrow_mut(|all| all.extract_if(.., |(other, _)| *other == owner).map(|(_, own)| own).collect())
}
