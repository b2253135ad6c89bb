//! Sequences: the enums of their waits, their code, and how the engine finds those of the active states.

mod arms;
mod calls;
mod code;
mod conditions;
mod engine;
mod finding;
mod frames;
mod lanes;
mod outlines;

pub use engine::{cancel, engine_methods, try_event, visit_lanes};
pub use finding::{ask, has_lanes};
pub use frames::{vacancy, with_bindings};
pub use outlines::outlines;

use crate::emit::Output;
use crate::lower::class::Class;

pub fn emit(class: &Class, output: &mut Output) {
    for id in 0..class.model.sequences.len() {
        frames::emit(class, id, output);
        output.impls.extend(code::methods(class, id));
    }
}
