//! What providers may be.

use std::collections::HashMap;

use syn::Type;

use crate::mistakes::Mistakes;
use crate::model::{Model, StateId};
use crate::text::text;

/// A provider, and a state that declares or names it.
#[derive(Clone, Copy)]
struct Use {
    provider: usize,
    state: StateId,
}

pub fn no_provider_is_a_bundle(model: &Model, mistakes: &mut Mistakes) {
    for provider in &model.providers {
        let is_tuple = matches!(&provider.ty, Type::Tuple(tuple) if !tuple.elems.is_empty());
        if is_tuple && !mistakes.is_placeholder(&provider.ty) {
            let advice = "write a `component` item for each of its parts";
            mistakes.error_on(&provider.ty, format!("this is a bundle, but a provider gives one component: {advice}"));
        }
    }
}

/// An entity has one component of each type.
pub fn one_provider_for_each_type(model: &Model, mistakes: &mut Mistakes) {
    let types: Vec<_> = model.providers.iter().map(|provider| text(&provider.ty)).collect();
    // For each state with regions and each type, the first two providers used there. Any use differs from one of them.
    let mut in_regions: HashMap<(StateId, &str), Vec<Use>> = HashMap::new();
    for (state, content) in model.states.iter().enumerate() {
        let mut in_state = HashMap::new();
        for &(provider, span) in &content.with {
            let ty = &*types[provider];
            let regions = || model.outwards(state).filter(|outer| model.states[*outer].is_region);
            let keys = || regions().map(|region| (model.states[region].parent, ty));
            // Two regions may share a provider that is declared around them: it is one component either way.
            let mut others = keys().filter_map(|key| in_regions.get(&key)).flatten();
            let beside =
                others.find(|other| other.provider != provider && model.in_sibling_regions(other.state, state));
            if let Some(other) = beside.or(in_state.get(ty)) {
                let (other, home) = (&model.providers[other.provider].name, &model.states[other.state].name);
                let message =
                    format!("`{other}` in `{home}` already provides a `{ty}` at the same time: keep one of them");
                mistakes.error(span, message);
                continue;
            }
            in_state.insert(ty, Use { provider, state });
            for key in keys() {
                let uses = in_regions.entry(key).or_default();
                if uses.len() < 2 && uses.iter().all(|other| other.provider != provider) {
                    uses.push(Use { provider, state });
                }
            }
        }
    }
}
