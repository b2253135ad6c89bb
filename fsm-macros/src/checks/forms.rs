//! What only some of the three forms can have.

use proc_macro2::Span;
use syn::spanned::Spanned;

use crate::mistakes::Mistakes;
use crate::model::{EventSource, Form, Model, ROOT};

pub fn a_table_is_only_data(model: &Model, mistakes: &mut Mistakes) {
    if model.owner.form != Form::Table {
        return;
    }
    let mut refuse = |span: Span, what: &str| {
        mistakes.error(span, format!("a table has no {what}: use `stateful!`, or the derive on a struct"));
    };
    model.states[ROOT].hooks.iter().for_each(|hook| refuse(hook.function.sig.ident.span(), "hooks"));
    model.providers.iter().for_each(|provider| refuse(provider.name.span(), "components"));
    model.context.iter().take(1).for_each(|part| refuse(part.name.span(), "context"));
    model.time.iter().for_each(|time| refuse(time.span(), "clock"));
    if let Some(EventSource::Generated { variants, .. }) = model.events.as_ref().map(|events| &events.source) {
        let payloads = variants.iter().filter(|variant| !matches!(variant.fields, syn::Fields::Unit));
        payloads.for_each(|variant| refuse(variant.fields.span(), "events with payloads"));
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
