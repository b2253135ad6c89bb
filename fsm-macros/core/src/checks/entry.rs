//! How states come to be entered.

use std::collections::HashSet;

use crate::mistakes::Mistakes;
use crate::model::{Form, Lint, Model, ROOT};

pub fn states_entered_unnamed_have_defaults(model: &Model, mistakes: &mut Mistakes) {
    let mut restorers = vec![None; model.states.len()];
    let mut seen = HashSet::new();
    let targets = model.transitions.iter().filter_map(|transition| transition.target.as_ref());
    for target in targets.filter(|target| seen.insert((target.state, target.history))) {
        for parent in model.restored_by(target) {
            restorers[parent] = Some(target.state);
        }
    }
    for id in model.state_ids() {
        let state = &model.states[id];
        let Some(argument) = state.required_argument() else { continue };
        let reason = match restorers[state.parent] {
            _ if state.is_region => "is a region".to_owned(),
            _ if model.is_entered_by_default(id) => "is an initial state".to_owned(),
            Some(target) => format!("can be restored by the history of `{}`", model.states[target].name),
            None => continue,
        };
        let name = &argument.name;
        let state = &state.name;
        let message = format!("`{name}` needs a default, as in `{name}: Type = value`, because `{state}` {reason}");
        mistakes.error(name.span(), message);
    }
}

/// Without events, code outside the macro drives the machine, so the macro cannot know.
pub fn every_state_is_led_to(model: &Model, mistakes: &mut Mistakes) {
    if model.events.is_none() {
        return;
    }
    let mut is_led_to = vec![false; model.states.len()];
    let mut lead = |source, target| {
        for state in model.outwards(target) {
            is_led_to[state] |= !model.contains(state, source);
        }
    };
    for transition in &model.transitions {
        if let Some(target) = &transition.target {
            lead(transition.source, target.state);
        }
    }
    for (source, _, goto) in model.gotos() {
        goto.target.into_iter().for_each(|target| lead(source, target));
    }
    let is_lost = |state: usize| state != ROOT && !is_led_to[state] && !model.is_entered_by_default(state);
    for id in model.state_ids().filter(|state| is_lost(*state)) {
        if !model.outwards(id).skip(1).any(is_lost) && !model.allows_in_state(Lint::UnreachableState, id) {
            let name = &model.states[id].name;
            // A derive cannot take an attribute away, so on a variant the compiler must know the lint.
            let lint = if model.owner.form == Form::Table { "dead_code" } else { Lint::UnreachableState.name() };
            let message = format!("nothing leads to `{name}`: add a transition to it, or mark it `#[allow({lint})]`");
            mistakes.warning(name.span(), Lint::UnreachableState, message);
        }
    }
}
