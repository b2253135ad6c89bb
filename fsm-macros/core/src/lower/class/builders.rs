//! What the initialisers in a slot need from outside it. They run before there is a `self` to read that from.

use std::collections::BTreeSet;

use super::{Layout, Slot};
use crate::model::{FieldKind, Member, Model, Place};

/// A parameter of the function that builds a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    /// A field outside the slot.
    Field(Place),
    /// The value that a `keep field` in the slot already has, if any.
    Kept(Place),
    History,
    Context,
}

pub fn inputs(model: &Model, layout: &Layout) -> Vec<Vec<Input>> {
    layout.slots.iter().map(|slot| inputs_of(model, layout, slot).into_iter().collect()).collect()
}

fn inputs_of(model: &Model, layout: &Layout, slot: &Slot) -> BTreeSet<Input> {
    let mut inputs = BTreeSet::new();
    for state in slot.range.clone() {
        for (position, field) in model.states[state].fields.iter().enumerate() {
            if field.kind == FieldKind::Keep {
                inputs.insert(Input::Kept(Place { state, member: Member::Field(position) }));
            }
            let Some(code) = field.value else { continue };
            let outside = model.code[code].places.iter().filter(|place| !slot.range.contains(&place.state));
            inputs.extend(outside.copied().map(Input::Field));
            inputs.extend(model.reads_context(code).then_some(Input::Context));
        }
    }
    let restores = slot.range.clone().chain([slot.owner]).any(|state| layout.record_of(state).is_some());
    inputs.extend(restores.then_some(Input::History));
    inputs
}
