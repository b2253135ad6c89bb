//! Items that are parsed, but that no code is generated for.

use super::resolve::Resolver;
use crate::syntax::Body;

impl Resolver<'_> {
    /// Reports and removes them.
    pub(super) fn refuse_unavailable(&mut self, body: &mut Body) {
        let mut refuse = |span, what: &str| self.mistakes.error(span, format!("`{what}` is not available yet"));
        body.stack.take().into_iter().for_each(|span| refuse(span, "stack"));
        body.transitions.retain(|transition| {
            let unavailable = match (&transition.trigger, &transition.target) {
                (_, Some(target)) if self.model.is_pop(target) => Some((target.name.span(), "pop")),
                (_, target) => target.as_ref().and_then(|target| target.push).map(|span| (span, "push")),
            };
            unavailable.map(|(span, what)| refuse(span, what)).is_none()
        });
    }
}
