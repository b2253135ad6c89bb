//! Transitions that can never be taken.

use std::collections::HashSet;

use crate::mistakes::Mistakes;
use crate::model::{Alternative, EventSource, Model, Trigger};
use crate::text::text;

/// What the transitions so far in a body take without a guard.
#[derive(Default)]
struct Taken {
    everything: bool,
    events: HashSet<usize>,
    /// Patterns that take some of an event's payloads, as written.
    patterns: HashSet<(usize, String)>,
}

pub fn none_is_hidden(model: &Model, mistakes: &mut Mistakes) {
    let Some(events) = &model.events else { return };
    let knows_all = matches!(events.source, EventSource::Generated { .. });
    let payload =
        |alternative: &Alternative| alternative.payload.as_ref().map(|p| text(p.stream())).unwrap_or_default();
    for state in 0..model.states.len() {
        let mut taken = Taken::default();
        for (_, transition) in model.transitions_of(state) {
            let (Trigger::On(alternatives) | Trigger::Buffer(alternatives, _)) = &transition.trigger else { continue };
            let is_hidden = |(event, alternative): &(Option<usize>, Alternative)| match event {
                _ if taken.everything => true,
                Some(event) => taken.events.contains(event) || taken.patterns.contains(&(*event, payload(alternative))),
                None => knows_all && !taken.events.is_empty() && taken.events.len() == events.names.len(),
            };
            if alternatives.iter().all(is_hidden) {
                let (_, first) = &alternatives[0];
                let what = first.event.as_ref().map_or("every event".to_owned(), |event| format!("`{event}`"));
                let message = format!(
                    "this is never taken, as an earlier transition always takes {what}: reorder them, or remove one"
                );
                mistakes.error(first.span, message);
            }
            for (event, alternative) in alternatives.iter().filter(|_| !transition.is_conditional()) {
                match event {
                    None => taken.everything = true,
                    Some(event) if alternative.is_irrefutable() => _ = taken.events.insert(*event),
                    Some(event) => _ = taken.patterns.insert((*event, payload(alternative))),
                }
            }
        }
    }
}
