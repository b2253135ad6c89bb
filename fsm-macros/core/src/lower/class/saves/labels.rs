//! What a save knows a timer by. Old saves are compared with this, so none of it may change.

use std::collections::BTreeSet;

use super::options::given_names;
use crate::model::{History, Model, StackMove, Transition, Trigger};
use crate::tokens::name_of;

pub struct Label {
    /// `delay if guard => Target`.
    pub text: String,
    /// A hash of all else that it does, or zero if there is nothing.
    pub action: u32,
    pub target_aliases: BTreeSet<String>,
}

impl Label {
    pub fn new(model: &Model, timer: &Transition) -> Self {
        let delay = if let Trigger::After(delay) | Trigger::Every(delay) = timer.trigger {
            model.text_of(delay)
        } else {
            String::new()
        };
        let guard = timer.guard.map(|guard| format!(" if {}", model.text_of(guard)));
        let target = timer.target.as_ref().map(|target| &model.states[target.state]);
        let arrow = target.map(|state| format!(" => {}", name_of(&state.name)));
        let arrow = arrow.or_else(|| timer.pops().then(|| " => pop".to_owned()));
        Self {
            text: delay + &guard.unwrap_or_default() + &arrow.unwrap_or_default(),
            action: hash(&action(model, timer)),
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

/// 32-bit FNV-1a, without what a formatter adds or removes: spacing, and punctuation before a closing bracket.
pub(super) fn hash(text: &str) -> u32 {
    let bytes: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let is_trailing =
        |at: usize| b",;".contains(&bytes[at]) && bytes.get(at + 1).is_some_and(|next| b")]}".contains(next));
    let lasting = (0..bytes.len()).filter(|at| !is_trailing(*at)).map(|at| u32::from(bytes[at]));
    if bytes.is_empty() { 0 } else { lasting.fold(0x811c_9dc5, |hash, byte| (hash ^ byte).wrapping_mul(0x0100_0193)) }
}
