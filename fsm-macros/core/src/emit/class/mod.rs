//! `stateful!` and the derive on a struct.

mod actions;
mod api;
mod attributes;
mod body;
mod buffers;
mod build;
mod choices;
mod clock_walk;
mod clocks;
mod component_types;
mod components;
mod constructor;
mod context;
mod derives;
mod dispatch;
mod engine;
mod entities;
mod event_patterns;
mod finding;
mod finishing;
mod functions;
mod hooks;
mod hosting;
mod kept;
mod patterns;
mod probe;
mod public;
mod saves;
mod sequences;
mod stacks;
mod start_in;
mod storage;
mod targets;
mod tracing;
mod types;
mod view;

use proc_macro2::TokenStream;

use super::Output;
use super::spelling::inherent_impl;
use crate::lower::class::Class;
use crate::model::Form;

pub fn emit(class: &Class, has_errors: bool, output: &mut Output) {
    // These come before all that a half-typed sequence can change, so that an editor finds them in the same place.
    output.impls.extend(sequences::outlines(class));
    // The items of the struct's one inherent `impl`.
    let mut items = TokenStream::new();
    if class.model.owner.form == Form::Class {
        constructor::emit(class, output, &mut items);
    } else {
        constructor::default_machine(class, output);
    }
    storage::emit(class, output);
    derives::emit(class, output);
    kept::emit(class, output);
    start_in::emit(class, output);
    targets::emit(class, output, &mut items);
    api::emit(class, output, &mut items);
    components::emit(class, output, &mut items);
    output.impls.extend(component_types::check(class, has_errors));
    dispatch::emit(class, &mut items);
    let engine = engine::emit(class, output, &mut items);
    output.impls.extend([inherent_impl(class.names, &class.names.owner_type(), &items), engine]);
    sequences::emit(class, output);
    body::emit_support(class, output);
    entities::emit(class, output);
    hosting::emit(class, output);
    view::emit(class, output);
    saves::emit(class, output);
}
