//! The transitions that are about to run together: at most one for each innermost active state.

use super::states::Slot;
use super::target::Stacking;
use crate::chart::History;

/// The rule that each innermost active state has chosen, in source order: an array whose length only the macro knows.
pub trait Choices: Copy {
    /// How many innermost states can be active at once.
    const WIDTH: usize;
    /// No state has chosen anything.
    const NONE: Self;

    /// One rule, which runs by itself.
    fn only(rule: usize) -> Self;

    /// Each rule as its position.
    fn list(&self) -> &[Option<usize>];

    /// The same, to change.
    fn list_mut(&mut self) -> &mut [Option<usize>];

    /// Lends as many blank picks as there are innermost states.
    fn with_picks<S, A, R>(borrower: impl FnOnce(&mut [Pick<S, A>]) -> R) -> R;

    /// How many states have chosen a rule, and the last such rule.
    fn count(&self) -> (usize, usize);

    /// Whether no state has chosen anything.
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.count().0 == 0
    }
}

impl<const WIDTH: usize> Choices for [Option<usize>; WIDTH] {
    const WIDTH: usize = WIDTH;
    const NONE: Self = [None; WIDTH];

    #[inline(always)]
    fn only(rule: usize) -> Self {
        let mut choices = Self::NONE;
        choices[0] = Some(rule);
        choices
    }

    #[inline(always)]
    fn list(&self) -> &[Option<usize>] {
        self
    }

    #[inline(always)]
    fn list_mut(&mut self) -> &mut [Option<usize>] {
        self
    }

    #[inline(always)]
    fn count(&self) -> (usize, usize) {
        let mut count = 0;
        let mut last = 0;
        let mut position = 0;
        while position < WIDTH {
            if let Some(rule) = self[position] {
                count += 1;
                last = rule;
            }
            position += 1;
        }
        (count, last)
    }

    #[inline(always)]
    fn with_picks<S, A, R>(borrower: impl FnOnce(&mut [Pick<S, A>]) -> R) -> R {
        borrower(&mut [const { Pick::BLANK }; WIDTH])
    }
}

/// A rule or a `goto`, with what it will do to the states that are active now.
pub struct Pick<S, A> {
    /// `None` for a `goto`.
    pub(crate) rule: Option<usize>,
    /// `None` for a rule without a target.
    pub(crate) replacement: Option<Replacement<S>>,
    pub(crate) arguments: Option<A>,
    /// Picks are listed as they were chosen. This is where to find the one that has this place in the order of slots.
    pub(crate) in_slot_order: usize,
}

impl<S, A> Pick<S, A> {
    pub(crate) const BLANK: Self = Self { rule: None, replacement: None, arguments: None, in_slot_order: 0 };
}

/// The content of a slot, giving way to a target.
#[derive(Clone, Copy)]
pub(crate) struct Replacement<S> {
    pub slot: Slot,
    /// The first innermost state that is left, if any hook asks for that.
    pub from: Option<S>,
    pub to: S,
    pub history: Option<History>,
    pub stacking: Stacking,
}
