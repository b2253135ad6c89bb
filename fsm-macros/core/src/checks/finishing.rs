//! A `done` must be able to come.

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
