//! What the derive on an enum cannot have in a body.

use super::resolve::Resolver;
use crate::mistakes::not_in_a_table;
use crate::syntax::{Body, Transition, Trigger};

impl Resolver<'_> {
    /// Reports and removes all that would need code or memory.
    pub(super) fn reduce_to_table(&mut self, body: &mut Body) {
        for sequence in body.sequences.drain(..) {
            self.mistakes.error(sequence.keyword, not_in_a_table("sequences"));
        }
        if let Some(span) = body.stack.take() {
            self.mistakes.error(span, not_in_a_table("stack"));
        }
        body.transitions.retain_mut(|transition| self.reduce_to_cell(transition));
    }

    /// Whether anything is left of the transition.
    fn reduce_to_cell(&mut self, transition: &mut Transition) -> bool {
        let refusal = match (&transition.trigger, &transition.target) {
            (Trigger::When(span) | Trigger::After(span, _), _) => Some((*span, "`when` or `after`")),
            (Trigger::Buffer(span, ..), _) => Some((*span, "`buffer`")),
            (Trigger::Done(span) | Trigger::Every(span, _), _) => Some((*span, "`done` or `every`")),
            (_, Some(target)) if self.model.is_pop(target) => Some((target.name.span(), "stack")),
            (_, target) => target.as_ref().and_then(|target| target.push).map(|span| (span, "stack")),
        };
        if let Some((span, what)) = refusal {
            self.mistakes.error(span, not_in_a_table(what));
            return false;
        }
        // An empty guard stays, so that the transition hides no later one.
        if let Some(guard) = &mut transition.guard {
            self.mistakes.error_on(std::mem::take(guard), not_in_a_table("guards"));
        }
        if let Some(action) = transition.action.take().filter(|action| !action.stream().is_empty()) {
            self.mistakes.error_on(action, not_in_a_table("actions"));
        }
        true
    }
}
