//! Where the user's attributes go. A state is both a name and a struct, so its `#[serde(..)]` options are shared out.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Attribute, Meta, parse_quote};

use super::{body, derives, types};
use crate::attributes::MetaExt;
use crate::emit::spelling::inherent_impl;
use crate::lower::class::entities::{is_mark, reads_marks};
use crate::lower::class::{Class, Direction, has_serde_option, serde_options};
use crate::model::{CodeId, Field, FieldKind, ROOT, State, StateId};
use crate::tokens::name_of;

/// A state's options that concern its fields.
const FOR_FIELDS: [&str; 4] = ["rename_all", "deny_unknown_fields", "bound", "default"];
/// These stay off the state enum, where serde would number the variants differently for saving and for loading.
const SKIPS: [&str; 3] = ["skip", "skip_serializing", "skip_deserializing"];

fn is_bare_default(option: &Meta) -> bool {
    matches!(option, Meta::Path(_)) && option.is("default")
}

/// Whether the structs of `state` get one of serde's derives from the machine.
pub fn uses_serde_in(class: &Class, state: StateId) -> bool {
    class.saves.saved.covers(state) || class.saves.loaded.covers(state)
}

/// The derives for a struct of `state`. What a skipped state holds need not be serialisable.
pub fn derives_in(class: &Class, state: StateId, except: &[&'static str]) -> TokenStream {
    let uncovered = Direction::BOTH.into_iter().filter(|direction| !class.saves.coverage(*direction).covers(state));
    derives::except(class, &uncovered.map(Direction::derive).chain(except.iter().copied()).collect::<Vec<_>>())
}

/// The options for a state's variant in the state enum. What cannot be parsed goes there for serde to report.
pub fn name_options(class: &Class, state: &State) -> Option<TokenStream> {
    let named = serde_options(&state.attrs).filter(|option| !option.is_among(&FOR_FIELDS) && !option.is_among(&SKIPS));
    let broken = state.attrs.iter().filter(|attr| attr.is("serde") && attr.entries().is_none());
    uses_serde_in(class, ROOT).then(|| quote!(#(#[serde(#named)])* #(#broken)*))
}

/// The options for a struct of all the fields of `state`, or of some.
pub fn struct_options(class: &Class, id: StateId, has_all: bool) -> TokenStream {
    let attrs = &class.model.states[id].attrs;
    if !uses_serde_in(class, ROOT) {
        // They can only be meant for the state's own derives.
        let own = attrs.iter().filter(|attr| has_all && attr.is("serde"));
        return quote!(#(#own)*);
    }
    if !uses_serde_in(class, id) {
        return TokenStream::new();
    }
    let fits = |option: &Meta| !option.is("default") || (has_all && !is_bare_default(option));
    let own = serde_options(attrs).filter(|option| option.is_among(&FOR_FIELDS) && fits(option));
    let inherited = serde_options(&class.model.owner.attrs)
        .filter(|option| option.is("bound") && !has_serde_option(attrs, &["bound"]));
    // Some formats check a struct's name, which must not change when its state is renamed.
    quote!(#[serde(rename = "Fields" #(, #own)* #(, #inherited)*)])
}

/// The attributes of a state's field, with the default that a save without it falls back on.
pub fn field_attributes(class: &Class, state: StateId, field: &Field) -> Vec<Attribute> {
    let is_unread = uses_serde_in(class, ROOT) && !uses_serde_in(class, state);
    let written = field.attrs.iter().filter(|attr| !(is_unread && attr.is("serde")));
    written.cloned().chain(fallback(class, state, field)).collect()
}

fn fallback(class: &Class, state: StateId, field: &Field) -> Option<Attribute> {
    let has_its_own = has_serde_option(&field.attrs, &["default", "skip", "skip_deserializing", "flatten"]);
    if has_its_own || !class.saves.loaded.covers(state) || !may_be_missing(class, state, field) {
        return None;
    }
    if standalone_initialiser(class, field).is_none() {
        return defaults_all(class, state).then(|| parse_quote!(#[serde(default)]));
    }
    let owner = class.names.owner_path();
    let function = initial_value(class, state, field);
    let path = quote!(#owner::#function).to_string();
    Some(parse_quote!(#[serde(default = #path)]))
}

fn defaults_all(class: &Class, state: StateId) -> bool {
    serde_options(&class.model.states[state].attrs).any(|option| is_bare_default(&option))
}

fn may_be_missing(class: &Class, state: StateId, field: &Field) -> bool {
    field.kind == FieldKind::Keep || defaults_all(class, state)
}

/// The field's initialiser, if it can run without a machine.
pub fn standalone_initialiser(class: &Class, field: &Field) -> Option<CodeId> {
    field.value.filter(|value| {
        let code = &class.model.code[*value];
        code.places.is_empty() && !code.uses_whole_self && !class.model.reads_context(*value)
    })
}

/// The function of the struct's that runs a standalone initialiser.
pub fn initial_value(class: &Class, state: StateId, field: &Field) -> Ident {
    class.names.hidden_method(&format!("initial_{}", name_of(&field.name)), state)
}

pub fn initial_values(class: &Class) -> Option<TokenStream> {
    let Class { model, names, .. } = class;
    model.derive(Direction::Load.derive())?;
    let fields = model.state_ids().flat_map(|state| model.states[state].fields.iter().map(move |field| (state, field)));
    let needed =
        fields.filter(|(state, field)| may_be_missing(class, *state, field) || model.is_entered_by_default(*state));
    let functions = needed.filter_map(|(state, field)| {
        let value = body::initialiser(class, standalone_initialiser(class, field)?, &|_| false);
        let lints = types::lints_in(class, state);
        let name = initial_value(class, state, field);
        let ty = names.without_self(&field.ty);
        Some(quote!(#lints fn #name() -> #ty { let __value: #ty = #value; __value }))
    });
    let functions: TokenStream = functions.collect();
    (!functions.is_empty()).then(|| inherent_impl(names, &names.owner_type(), &functions))
}

/// Whether `attr`, written on a field of `state`, stays on it in the struct of that state's fields.
pub fn stays_on_field(class: &Class, state: StateId, attr: &Attribute) -> bool {
    !is_mark(attr) || reads_marks(&class.model.states[state].attrs)
}

/// Without the feature, attributes for the machine and for each of its parts that derive empty `impl`s. Then the
/// error that names the feature is the only one.
pub fn placeholder(class: &Class) -> Option<(TokenStream, TokenStream)> {
    (!class.model.options.serde && uses_serde_in(class, ROOT)).then(|| {
        let derives = Direction::BOTH.iter().filter_map(|direction| class.model.derive(direction.derive()));
        let owner = class.names.turbofish(&class.model.owner.name);
        let options = derives::shared_options(class, &[]);
        let nothing = quote!(#owner::__unsaved).to_string();
        (quote!(#[derive(#(#derives),*)] #options), quote!(#[serde(skip, default = #nothing)]))
    })
}
