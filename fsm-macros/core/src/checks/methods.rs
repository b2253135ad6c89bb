//! A method with a result must have exactly one definition to run, whatever states are active.

use crate::mistakes::{Mistakes, list};
use crate::model::{Method, Model, ROOT, StateId};

fn with_results(model: &Model) -> impl Iterator<Item = &Method> {
    model.methods.iter().filter(|method| method.result().is_some() && method.is_dispatched())
}

pub fn a_result_is_never_missing(model: &Model, mistakes: &mut Mistakes) {
    for method in with_results(model) {
        let mut defines = vec![false; model.states.len()];
        for definition in method.definitions.iter().chain(&method.mismatched) {
            defines[definition.state] = true;
        }
        let lacking =
            lacking(model, &defines, ROOT).into_iter().map(|state| &model.states[state].name).collect::<Vec<_>>();
        if !lacking.is_empty() {
            let name = &method.sig().ident;
            let states = list(&lacking, "and");
            let message =
                format!("`{name}` has no result in {states}: define it there, or beside the struct for all states");
            mistakes.error(name.span(), message);
        }
    }
}

/// The outermost states in `state` in which no definition is found.
fn lacking(model: &Model, defines: &[bool], state: StateId) -> Vec<StateId> {
    let has_some = |state: &StateId| model.subtree(*state).any(|inner| defines[inner]);
    if defines[state] {
        return Vec::new();
    }
    if !has_some(&state) {
        return vec![state];
    }
    let mut found = None::<Vec<StateId>>;
    let has_regions = model.states[state].has_regions();
    for child in model.states[state].children.iter().filter(|child| !has_regions || has_some(child)) {
        let inner = lacking(model, defines, *child);
        match &mut found {
            Some(found) if !has_regions => found.extend(inner),
            // One region with a definition in each of its states is enough.
            Some(found) if found.len() <= inner.len() => {}
            _ => found = Some(inner),
        }
    }
    found.unwrap_or_default()
}

pub fn a_result_has_one_source(model: &Model, mistakes: &mut Mistakes) {
    for method in with_results(model) {
        let name = &method.sig().ident;
        if method.cascades {
            mistakes.error(
                name.span(),
                format!("`{name}` has a result, so only one definition can run: remove `#[cascade]`"),
            );
        }
        if model.width(ROOT) == 1 {
            continue;
        }
        let rivals = method.definitions.iter().enumerate().find_map(|(at, later)| {
            let earlier =
                method.definitions[..at].iter().find(|other| model.in_sibling_regions(other.state, later.state))?;
            Some((earlier, later))
        });
        if let Some((earlier, later)) = rivals {
            let other = &model.states[earlier.state].name;
            let message = format!(
                "`{name}` has a result, and `{other}` in another region gives one too: define it in one region only"
            );
            mistakes.error(later.sig.ident.span(), message);
        }
    }
}
