//! Reads the user's `#[serde(..)]` options.

use syn::{Attribute, Meta};

use crate::attributes::{MetaExt, string_in};
use crate::model::State;
use crate::tokens::name_of;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Save,
    Load,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Save, Self::Load];

    pub fn derive(self) -> &'static str {
        if self == Self::Save { "Serialize" } else { "Deserialize" }
    }

    pub(super) fn is_skipped_by(self, attrs: &[Attribute]) -> bool {
        has_serde_option(attrs, &["skip", if self == Self::Save { "skip_serializing" } else { "skip_deserializing" }])
    }

    /// The name that a `rename` among `attrs` gives.
    pub(super) fn renamed(self, attrs: &[Attribute]) -> Option<String> {
        let one_way = self.derive().to_lowercase();
        serde_options(attrs).filter(|option| option.is("rename")).find_map(|rename| {
            string_in(&rename).or_else(|| string_in(rename.entries()?.iter().find(|entry| entry.is(&one_way))?))
        })
    }
}

/// The entries of every `#[serde(..)]` that can be parsed.
pub fn serde_options(attrs: &[Attribute]) -> impl Iterator<Item = Meta> {
    attrs.iter().filter(|attr| attr.is("serde")).filter_map(MetaExt::entries).flatten()
}

pub fn has_serde_option(attrs: &[Attribute], names: &[&str]) -> bool {
    serde_options(attrs).any(|option| option.is_among(names))
}

/// The names that `rename` and `alias` give.
pub(super) fn given_names(attrs: &[Attribute]) -> impl Iterator<Item = String> {
    let aliases = serde_options(attrs).filter(|option| option.is("alias")).filter_map(|alias| string_in(&alias));
    Direction::BOTH.into_iter().filter_map(|direction| direction.renamed(attrs)).chain(aliases)
}

/// The name under which `state` is saved.
pub(super) fn saved_name(state: &State) -> String {
    Direction::Save.renamed(&state.attrs).unwrap_or_else(|| name_of(&state.name))
}
