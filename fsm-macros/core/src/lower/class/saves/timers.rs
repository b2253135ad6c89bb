//! What a save knows a timer by. Old saves are compared with this, so none of it may change.

use std::collections::BTreeSet;

use super::hashes::hash;
use super::options::{aliases, given_names, has_serde_option};
use crate::model::{History, Model, StackMove, StateId, Transition, Trigger};
use crate::tokens::name_of;

/// The runtime's `SavedTimer`, which explains each of these.
pub struct SavedTimer {
    pub owner: StateId,
    pub is_every: bool,
    pub text: String,
    pub action: u32,
    pub aliases: Vec<String>,
    pub target_aliases: BTreeSet<String>,
}

impl SavedTimer {
    pub fn new(model: &Model, timer: &Transition) -> Self {
        let mut text = String::new();
        if has_serde_option(&timer.attrs, &["default"]) {
            text += "(new) ";
        }
        text.extend(timer.label.as_ref().map(|label| format!("'{}: ", name_of(label))));
        if let Trigger::After(delay) | Trigger::Every(delay) = timer.trigger {
            text += &model.text_of(delay);
        }
        text.extend(timer.guard.map(|guard| format!(" if {}", model.text_of(guard))));
        let target = timer.target.as_ref().map(|target| &model.states[target.state]);
        let arrow = target.map(|state| format!(" => {}", name_of(&state.name)));
        text.extend(arrow.or_else(|| timer.pops().then(|| " => pop".to_owned())));
        Self {
            owner: timer.source,
            is_every: matches!(timer.trigger, Trigger::Every(_)),
            text,
            action: hash(&action(model, timer)),
            aliases: aliases(&timer.attrs).collect(),
            target_aliases: target.iter().flat_map(|state| given_names(&state.attrs)).collect(),
        }
    }
}

/// The way that the timer enters its target, the arguments, and the action.
fn action(model: &Model, timer: &Transition) -> String {
    let mut text = String::new();
    if let Some(target) = &timer.target {
        text += if target.reenter { "reenter" } else { timer.stack.map_or("", StackMove::word) };
        text +=
            target.history.map_or("", |kind| if matches!(kind, History::Deep) { "deep history" } else { "history" });
        text.extend(target.arguments.iter().map(|argument| format!("({})", model.text_of(*argument))));
    }
    text.extend(timer.action.map(|action| format!("{{{}}}", model.text_of(action))));
    text
}
