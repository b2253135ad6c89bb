//! A `done` must be able to come, and to stop coming.

use crate::mistakes::Mistakes;
use crate::model::{Model, Trigger};

pub fn every_done_can_come(model: &Model, mistakes: &mut Mistakes) {
    for transition in model.transitions.iter().filter(|transition| !model.can_finish(transition.source)) {
        let (Trigger::Done(keyword), state) = (&transition.trigger, &model.states[transition.source]) else { continue };
        let endless = state.children.iter().find(|child| state.has_regions() && !model.can_finish(**child));
        let advice = match endless {
            Some(region) => format!("give its region `{}` a `sequence` or a `final` state", model.states[*region].name),
            None => "give it a `sequence`, or a `final` state inside it".to_owned(),
        };
        mistakes.error(*keyword, format!("`{}` never finishes, so this is never taken: {advice}", state.name));
    }
}

pub fn no_done_follows_an_endless_loop(model: &Model, mistakes: &mut Mistakes) {
    for transition in &model.transitions {
        let Trigger::Done(keyword) = transition.trigger else { continue };
        let state = &model.states[transition.source];
        let is_endless = model.sequence_of(transition.source).is_some_and(|sequence| !sequence.cut.can_end);
        if is_endless && !model.can_finish_by_children(transition.source) {
            let message = format!(
                "the sequence of `{}` never ends, so this is never taken: `break` out of its loop, or remove this",
                state.name
            );
            mistakes.error(keyword, message);
        }
    }
}

/// A sequence that has ended stays so until its own state is entered afresh.
pub fn no_done_goes_round_for_ever(model: &Model, mistakes: &mut Mistakes) {
    for transition in model.transitions.iter().filter(|transition| transition.guard.is_none()) {
        let (Trigger::Done(keyword), Some(target)) = (&transition.trigger, &transition.target) else { continue };
        let source = transition.source;
        let stays = target.state != source && model.contains(source, target.state) && !target.reenter;
        if stays && model.states[source].sequence.is_some() {
            let outer = &model.states[source].name;
            let inner = &model.states[target.state].name;
            let message = format!(
                "`{outer}` is still finished in `{inner}`, so this would be taken for ever: \
                 end the sequence with `self.goto({inner});` instead"
            );
            mistakes.error(*keyword, message);
        }
    }
}
