//! What a save knows a `keep field` by.

use super::options::{Direction, aliases, field_name, has_serde_option, saved_name};
use crate::model::{Field, FieldKind, Model, StateId};

/// The runtime's `KeptField`, which explains most of these.
pub struct KeptField {
    pub state: StateId,
    /// Its position among the state's fields.
    pub position: usize,
    pub key: String,
    pub names: Vec<String>,
    pub is_new: bool,
    pub can_move: bool,
}

impl KeptField {
    /// Those of `id` that are not skipped.
    pub fn all_of(model: &Model, id: StateId, is_loaded: bool) -> impl Iterator<Item = Self> {
        let state = &model.states[id];
        let is_saved = |field: &Field| {
            let is_skipped = Direction::BOTH.iter().any(|direction| direction.is_skipped_by(&field.attrs));
            field.kind == FieldKind::Keep && !is_skipped && !has_serde_option(&field.attrs, &["flatten"])
        };
        state.fields.iter().enumerate().filter(move |(_, field)| is_saved(field)).map(move |(position, field)| {
            let has_own_reader = has_serde_option(&field.attrs, &["with", "deserialize_with"]);
            Self {
                state: id,
                position,
                key: format!("{}.{}", saved_name(state), field_name(state, field, Direction::Save)),
                names: [field_name(state, field, Direction::Load)].into_iter().chain(aliases(&field.attrs)).collect(),
                is_new: has_serde_option(&field.attrs, &["default"]),
                can_move: is_loaded && !has_own_reader && aliases(&field.attrs).next().is_some(),
            }
        })
    }
}
