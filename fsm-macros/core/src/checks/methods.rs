//! A method with a result must have exactly one definition to run, whatever states are active.

use std::collections::{BTreeSet, HashMap};

use crate::mistakes::{Mistakes, list};
use crate::model::{Function, Method, Model, ROOT, StateId};

fn with_results(model: &Model) -> impl Iterator<Item = &Method> {
    model.methods.iter().filter(|method| method.result().is_some() && method.is_dispatched())
}

pub fn a_result_is_never_missing(model: &Model, mistakes: &mut Mistakes) {
    for method in with_results(model) {
        let defining = method.definitions.iter().chain(&method.mismatched).map(|function| function.state).collect();
        let lacking = lacking(model, &defining, ROOT);
        if !lacking.is_empty() {
            let name = &method.sig().ident;
            let states = list(lacking.into_iter().map(|state| &model.states[state].name), "and");
            let message =
                format!("`{name}` has no result in {states}: define it there, or beside the struct for all states");
            mistakes.error(name.span(), message);
        }
    }
}

/// The outermost states in `state` in which no definition is found.
fn lacking(model: &Model, defining: &BTreeSet<StateId>, state: StateId) -> Vec<StateId> {
    let has_some = |state: &StateId| defining.range(model.subtree(*state)).next().is_some();
    let lacking_in = |child| lacking(model, defining, child);
    let children = model.states[state].children.iter().copied();
    if defining.contains(&state) {
        Vec::new()
    } else if !has_some(&state) {
        vec![state]
    } else if model.states[state].has_regions() {
        // One region with a definition in each of its states is enough.
        children.filter(has_some).map(lacking_in).min_by_key(Vec::len).unwrap_or_default()
    } else {
        children.flat_map(lacking_in).collect()
    }
}

pub fn a_result_has_one_source(model: &Model, mistakes: &mut Mistakes) {
    for method in with_results(model) {
        let name = &method.sig().ident;
        if method.cascades {
            let message = format!("`{name}` has a result, so only one definition can run: remove `#[cascade]`");
            mistakes.error(name.span(), message);
        }
        if let Some((earlier, later)) = in_sibling_regions(model, &method.definitions) {
            let other = &model.states[earlier.state].name;
            let message = format!(
                "`{name}` has a result, and `{other}` in another region gives one too: define it in one region only"
            );
            mistakes.error(later.sig.ident.span(), message);
        }
    }
}

/// The first two definitions that lie in different regions of one state.
fn in_sibling_regions<'a>(model: &Model, definitions: &'a [Function]) -> Option<(&'a Function, &'a Function)> {
    let mut first_inside = HashMap::new();
    for later in definitions {
        for region in model.outwards(later.state).filter(|outer| model.states[*outer].is_region) {
            let earlier = *first_inside.entry(model.states[region].parent).or_insert(later);
            if !model.contains(region, earlier.state) {
                return Some((earlier, later));
            }
        }
    }
    None
}
