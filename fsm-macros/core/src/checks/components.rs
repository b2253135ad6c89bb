//! An entity has one component of each type.

use crate::mistakes::Mistakes;
use crate::model::Model;
use crate::text::text;

pub fn one_provider_for_each_type(model: &Model, mistakes: &mut Mistakes) {
    let types = model.providers.iter().map(|provider| text(provider.ty.clone())).collect::<Vec<_>>();
    let mut uses = Vec::new();
    for state in 0..model.states.len() {
        for &(provider, span) in &model.states[state].with {
            // Two regions may share a provider that is declared around them: it is one component either way.
            let clashes = |&&(other_state, other): &&(usize, usize)| {
                types[other] == types[provider]
                    && (other_state == state || (other != provider && model.in_sibling_regions(other_state, state)))
            };
            if let Some(&(other_state, other)) = uses.iter().find(clashes) {
                let (ty, other, home) =
                    (&types[provider], &model.providers[other].name, &model.states[other_state].name);
                let message =
                    format!("`{other}` in `{home}` already provides a `{ty}` at the same time: keep one of them");
                mistakes.error(span, message);
            } else {
                uses.push((state, provider));
            }
        }
    }
}
