//! The hash by which a save without names knows the machine that wrote it. None of this may change.

use super::hashes::hash;
use super::options::{Direction, field_name, has_serde_option};
use super::{HeldKeys, Shape};
use crate::lower::class::Components;
use crate::model::{EventSource, FieldKind, Model};
use crate::text::text;
use crate::tokens::name_of;

/// It covers the states with their parts and fields, the struct's fields, the held values, the clock's type,
/// and the events if they can be buffered.
pub fn layout_hash(model: &Model, shapes: &[Shape], components: &Components, held: &[HeldKeys]) -> u32 {
    let mut words = vec![model.time.as_ref().map(text).unwrap_or_default()];
    for (state, shape) in model.states.iter().zip(shapes) {
        words.push(format!("{} in {} {}", shape.name, state.parent, state.is_region));
        words.extend(shape.parts.iter().map(ToString::to_string));
        for field in state.fields.iter().filter(|field| !has_serde_option(&field.attrs, &["skip"])) {
            let kind = match field.kind {
                FieldKind::Keep => "keep",
                FieldKind::Argument => "argument",
                _ => "field",
            };
            words.push(format!("{kind} {}: {}", field_name(state, field, Direction::Save), text(&field.ty)));
        }
    }
    for ((provider, _), keys) in components.held.iter().zip(held) {
        words.push(format!("{}: {}", keys.full_key, text(&model.providers[*provider].ty)));
    }
    if let Some(events) = model.events.as_ref().filter(|_| model.has_buffer()) {
        words.extend(events.names.iter().map(name_of));
        match &events.source {
            EventSource::Generated { variants, .. } => words.extend(variants.iter().map(|it| text(&it.payload))),
            EventSource::Existing(path) => words.push(text(path)),
        }
    }
    hash(&words.join("|"))
}
