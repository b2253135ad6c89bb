//! Which generated types can do without serde's derives, which take long to build.

use syn::Attribute;

use super::{Direction, has_serde_option};
use crate::attributes::MetaExt;
use crate::model::{Field, FieldKind, Model, ROOT, State, StateId};

/// The runtime nests one type for each field, and the compiler limits how deep that may go.
const MOST_FIELDS: usize = 12;

/// The types that have no attribute of serde's and no bound.
pub struct Plain {
    /// It needs neither derive.
    pub state_enum: bool,
    /// By state, whether the struct of its fields needs no derive of `Deserialize`. That of `Serialize` is short.
    pub fields: Vec<bool>,
}

impl Plain {
    /// `has_both` says whether both of serde's derives reach a state.
    pub fn new(model: &Model, has_both: impl Fn(StateId) -> bool) -> Self {
        let owner = &model.owner;
        // Otherwise nothing might use the user's imports of the derives.
        let owner_has_both = Direction::BOTH.iter().all(|direction| owner.derives(direction.derive()));
        let can_be_plain = |state| model.options.serde && owner_has_both && has_both(state);
        let has_bounds = !owner.generics.params.is_empty() || has_serde_option(&owner.attrs, &["bound"]);
        let states = model.states.iter().enumerate();
        Self {
            state_enum: can_be_plain(ROOT) && !model.state_ids().any(|id| mentions_serde(&model.states[id].attrs)),
            fields: states.map(|(id, state)| can_be_plain(id) && !has_bounds && has_plain_fields(state)).collect(),
        }
    }
}

fn has_plain_fields(state: &State) -> bool {
    // A kept field gets a default.
    let is_plain = |field: &Field| field.kind != FieldKind::Keep && !mentions_serde(&field.attrs);
    !mentions_serde(&state.attrs) && state.fields.len() <= MOST_FIELDS && state.fields.iter().all(is_plain)
}

fn mentions_serde(attrs: &[Attribute]) -> bool {
    attrs.iter().any(|attr| attr.is("serde"))
}
