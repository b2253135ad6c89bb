//! What only some of the three forms can have.

use proc_macro2::Span;

use crate::mistakes::{Mistakes, not_in_a_table};
use crate::model::{Form, Model, ROOT};
use crate::tokens::span_of;

pub fn a_table_is_only_data(model: &Model, mistakes: &mut Mistakes) {
    if model.owner.form != Form::Table {
        return;
    }
    let mut refuse = |span: Span, what: &str| mistakes.error(span, not_in_a_table(what));
    for hook in &model.states[ROOT].hooks {
        refuse(hook.function.sig.ident.span(), "hooks");
    }
    for provider in &model.providers {
        refuse(provider.name.span(), "components");
    }
    if let Some(part) = model.context.first() {
        refuse(part.name.span(), "context");
    }
    if let Some(time) = &model.time {
        refuse(span_of(time), "clock");
    }
    for method in &model.methods {
        mistakes.error(method.sig().ident.span(), "a table has no methods: use an `impl` block, or `stateful!`");
    }
    if let Some(parameter) = model.owner.generics.params.first() {
        mistakes.error_on(parameter, "a table cannot be generic: remove this, or use `stateful!`");
    }
}

pub fn only_a_table_has_outputs(model: &Model, mistakes: &mut Mistakes) {
    if let Some(output) = model.output.as_ref().filter(|_| model.owner.form != Form::Table) {
        mistakes.error_on(&output.ty, "only an enum's table has an `output`: write a method that each state defines");
    }
}
