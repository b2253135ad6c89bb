//! Reads the user's `#[serde(..)]` options.

use syn::{Attribute, Meta};

use crate::attributes::{MetaExt, string_in};
use crate::model::{Field, State};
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
        self.value_of("rename", attrs)
    }

    /// The text that the option `name` gives, for both directions or for this one.
    fn value_of(self, name: &str, attrs: &[Attribute]) -> Option<String> {
        let one_way = self.derive().to_lowercase();
        serde_options(attrs).filter(|option| option.is(name)).find_map(|option| {
            string_in(&option).or_else(|| string_in(option.entries()?.iter().find(|entry| entry.is(&one_way))?))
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

/// The names that `alias` gives.
pub(super) fn aliases(attrs: &[Attribute]) -> impl Iterator<Item = String> {
    serde_options(attrs).filter(|option| option.is("alias")).filter_map(|alias| string_in(&alias))
}

/// The names that `rename` and `alias` give.
pub(super) fn given_names(attrs: &[Attribute]) -> impl Iterator<Item = String> {
    Direction::BOTH.into_iter().filter_map(|direction| direction.renamed(attrs)).chain(aliases(attrs))
}

/// The key of a field of `state`, as serde's derives make it.
pub(super) fn field_name(state: &State, field: &Field, direction: Direction) -> String {
    let name = name_of(&field.name);
    let pascal_case: String = name.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect();
    let by_rule = match direction.value_of("rename_all", &state.attrs).as_deref() {
        Some("UPPERCASE" | "SCREAMING_SNAKE_CASE") => name.to_ascii_uppercase(),
        Some("PascalCase") => pascal_case,
        Some("camelCase") => with_first(&pascal_case, char::to_ascii_lowercase),
        Some("kebab-case") => name.replace('_', "-"),
        Some("SCREAMING-KEBAB-CASE") => name.to_ascii_uppercase().replace('_', "-"),
        _ => name,
    };
    direction.renamed(&field.attrs).unwrap_or(by_rule)
}

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    letters.next().iter().map(change).chain(letters).collect()
}

/// The name under which `state` is saved.
pub(super) fn saved_name(state: &State) -> String {
    Direction::Save.renamed(&state.attrs).unwrap_or_else(|| name_of(&state.name))
}
