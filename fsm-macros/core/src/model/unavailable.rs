//! Items that are parsed, but that no code is generated for.

use super::StateId;
use super::resolve::Resolver;
use crate::syntax::{Body, Trigger};

impl Resolver<'_> {
    /// Reports and removes them.
    pub(super) fn refuse_unavailable(&mut self, state: StateId, body: &mut Body) {
        let mut refuse = |span, what: &str| self.mistakes.error(span, format!("`{what}` is not available yet"));
        self.model.states[state].final_word.into_iter().for_each(|span| refuse(span, "final"));
        body.sequences.drain(..).for_each(|sequence| refuse(sequence.keyword, "sequence"));
        body.stack.take().into_iter().for_each(|span| refuse(span, "stack"));
        body.transitions.retain(|transition| {
            let unavailable = match (&transition.trigger, &transition.target) {
                (Trigger::Done(span), _) => Some((*span, "done")),
                (Trigger::Every(span, _), _) => Some((*span, "every")),
                (_, Some(target)) if self.model.is_pop(target) => Some((target.name.span(), "pop")),
                (_, target) => target.as_ref().and_then(|target| target.push).map(|span| (span, "push")),
            };
            unavailable.map(|(span, what)| refuse(span, what)).is_none()
        });
    }
}
