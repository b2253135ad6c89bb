//! What a save knows a `keep component` by.

use std::collections::BTreeSet;

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::Parser;

use super::options::{Direction, given_names, has_serde_option, saved_name};
use crate::model::{Model, Provider, ROOT};
use crate::tokens::{name_of, snake_case};

/// The runtime's `Component`, which explains each of these.
pub struct HeldKeys {
    pub name: String,
    pub saved_key: String,
    pub loaded_key: String,
    pub empty_key: String,
    pub full_key: String,
    pub former_keys: BTreeSet<String>,
    pub owners: BTreeSet<String>,
    pub has_own_reader: bool,
    pub is_kept: bool,
    pub is_new: bool,
}

impl HeldKeys {
    /// `field` is the provider's in the machine's `held`.
    pub fn new(model: &Model, provider: &Provider, field: &Ident) -> Self {
        let name = name_of(&provider.name);
        let attrs = &provider.attrs;
        let state = &model.states[provider.state];
        let (owner, owners): (_, BTreeSet<_>) = match provider.state {
            ROOT => ("self".to_owned(), ["self".to_owned()].into()),
            _ => (saved_name(state), given_names(&state.attrs).chain([name_of(&state.name)]).collect()),
        };
        let [saved_key, loaded_key] =
            Direction::BOTH.map(|direction| direction.renamed(attrs).unwrap_or_else(|| name_of(field)));
        // The machine's own keeps its plain name among namesakes, which one of them would inherit if it were removed.
        let namesakes = model.providers.iter().filter(|other| other.is_kept && name_of(&other.name) == name).count();
        let is_mistakable = provider.state == ROOT && namesakes > 1 && saved_key == name;
        let empty_key = if is_mistakable { format!("{name}_in_self") } else { saved_key.clone() };

        let names: Vec<_> = given_names(attrs).chain([name.clone()]).collect();
        let suffixes =
            owners.iter().filter_map(|owner| Ident::parse_any.parse_str(owner).ok()).map(|owner| snake_case(&owner));
        let as_namesake = suffixes.flat_map(|suffix| names.iter().map(move |name| format!("{name}_in_{suffix}")));
        Self {
            former_keys: as_namesake.chain(names.iter().cloned()).collect(),
            full_key: format!("{owner}.{empty_key}"),
            has_own_reader: has_serde_option(attrs, &["with", "deserialize_with"]),
            is_kept: provider.is_kept,
            is_new: has_serde_option(attrs, &["default"]),
            name,
            saved_key,
            loaded_key,
            empty_key,
            owners,
        }
    }
}
