//! Where the user's `#[serde(..)]` options go. A state is both a name and a struct, so its options are shared out.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Attribute, Meta, parse_quote};

use super::{Class, Direction};
use crate::attributes::MetaExt;
use crate::emit::as_generated;
use crate::model::{CodeId, Field, FieldKind, ROOT, State, StateId};
use crate::tokens::name_of;

/// A state's options that concern its fields.
const FOR_FIELDS: [&str; 4] = ["rename_all", "deny_unknown_fields", "bound", "default"];
/// These stay off the state enum, where serde would number the variants differently for saving and for loading.
const SKIPS: [&str; 3] = ["skip", "skip_serializing", "skip_deserializing"];

pub fn is_serde(attr: &Attribute) -> bool {
    attr.is("serde")
}

fn parse(attr: &Attribute) -> Option<Vec<Meta>> {
    attr.entries()
}

fn options(attrs: &[Attribute]) -> std::vec::IntoIter<Meta> {
    let mut options = Vec::new();
    for attr in attrs.iter().filter(|attr| is_serde(attr)) {
        options.extend(parse(attr).unwrap_or_default());
    }
    options.into_iter()
}

fn has_option(attrs: &[Attribute], names: &[&str]) -> bool {
    options(attrs).any(|option| option.is_among(names))
}

fn is_bare_default(option: &Meta) -> bool {
    matches!(option, Meta::Path(_)) && option.is("default")
}

impl Class<'_> {
    pub(super) fn is_skipped(&self, state: StateId, direction: Direction) -> bool {
        let one_way = if direction == Direction::Save { "skip_serializing" } else { "skip_deserializing" };
        state != ROOT && has_option(&self.model.states[state].attrs, &["skip", one_way])
    }

    /// Whether the machine has the derive, and neither `state` nor one around it is skipped.
    pub(super) fn is_covered(&self, state: StateId, direction: Direction) -> bool {
        self.model.derive(direction.derive()).is_some()
            && !self.model.outwards(state).any(|outer| self.is_skipped(outer, direction))
    }

    /// Whether the structs of `state` get one of serde's derives from the machine.
    pub(in super::super) fn uses_serde_in(&self, state: StateId) -> bool {
        Direction::BOTH.iter().any(|direction| self.is_covered(state, *direction))
    }

    /// The derives for a struct of `state`. What a skipped state holds need not be serialisable.
    pub(in super::super) fn derives_in(&self, state: StateId, except: &[&'static str]) -> TokenStream {
        let mut except = except.to_vec();
        for direction in &Direction::BOTH {
            except.extend((!self.is_covered(state, *direction)).then_some(direction.derive()));
        }
        self.derives(&except)
    }

    /// The struct's options that every type with serde's derives needs too.
    pub(in super::super) fn shared_serde_options(&self, except: &[&str]) -> Option<TokenStream> {
        let is_derived = |name: &str| self.model.derive(name).is_some() && !except.contains(&name);
        let path = options(&self.model.owner.attrs).find(|option| option.is_among(&["crate"]))?;
        Direction::BOTH.iter().any(|direction| is_derived(direction.derive())).then(|| quote!(#[serde(#path)]))
    }

    /// The options for a state's variant in the state enum. What cannot be parsed goes there for serde to report.
    pub(in super::super) fn serde_name_options(&self, state: &State) -> Option<TokenStream> {
        let named = options(&state.attrs).filter(|option| !option.is_among(&FOR_FIELDS) && !option.is_among(&SKIPS));
        let broken = state.attrs.iter().filter(|attr| is_serde(attr) && parse(attr).is_none());
        self.uses_serde_in(ROOT).then(|| quote!(#(#[serde(#named)])* #(#broken)*))
    }

    /// The options for a struct of all the fields of `state`, or of some.
    pub(in super::super) fn serde_struct_options(&self, id: StateId, has_all: bool) -> TokenStream {
        let attrs = &self.model.states[id].attrs;
        if !self.uses_serde_in(ROOT) {
            // They can only be meant for the state's own derives.
            let own = attrs.iter().filter(|attr| has_all && is_serde(attr));
            return quote!(#(#own)*);
        }
        if !self.uses_serde_in(id) {
            return TokenStream::new();
        }
        let fits = |option: &Meta| !option.is_among(&["default"]) || (has_all && !is_bare_default(option));
        let own = options(attrs).filter(|option| option.is_among(&FOR_FIELDS) && fits(option));
        let inherited = options(&self.model.owner.attrs)
            .filter(|option| option.is_among(&["bound"]) && !has_option(attrs, &["bound"]));
        // Some formats check a struct's name, which must not change when its state is renamed.
        quote!(#[serde(rename = "Fields" #(, #own)* #(, #inherited)*)])
    }

    /// The attributes of a state's field, with the default that a save without it falls back on.
    pub(in super::super) fn field_attributes(&self, state: StateId, field: &Field) -> Vec<Attribute> {
        let is_unread = self.uses_serde_in(ROOT) && !self.uses_serde_in(state);
        let mut attrs =
            field.attrs.iter().filter(|attr| !(is_unread && is_serde(attr))).map(Attribute::clone).collect::<Vec<_>>();
        attrs.extend(self.fallback(state, field));
        attrs
    }

    fn fallback(&self, state: StateId, field: &Field) -> Option<Attribute> {
        let has_its_own = has_option(&field.attrs, &["default", "skip", "skip_deserializing", "flatten"]);
        if has_its_own || !self.is_covered(state, Direction::Load) || !self.may_be_missing(state, field) {
            return None;
        }
        if self.standalone_initialiser(field).is_none() {
            return self.defaults_all(state).then(|| parse_quote!(#[serde(default)]));
        }
        let owner = self.turbofish(&as_generated(&self.model.owner.name));
        let function = self.initial_value(state, field);
        let path = quote!(#owner::#function).to_string();
        Some(parse_quote!(#[serde(default = #path)]))
    }

    fn defaults_all(&self, state: StateId) -> bool {
        options(&self.model.states[state].attrs).any(|option| is_bare_default(&option))
    }

    fn may_be_missing(&self, state: StateId, field: &Field) -> bool {
        field.kind == FieldKind::Keep || self.defaults_all(state)
    }

    /// The field's initialiser, if it can run without a machine.
    pub(super) fn standalone_initialiser(&self, field: &Field) -> Option<CodeId> {
        field.value.filter(|value| {
            let code = &self.model.code[*value];
            code.places.is_empty() && !code.uses_whole_self && !self.mentions_context(&code.written)
        })
    }

    /// The function of the struct's that runs a standalone initialiser.
    pub(super) fn initial_value(&self, state: StateId, field: &Field) -> Ident {
        self.hidden_method(state, &format!("_initial_{}", name_of(&field.name)), field.name.span())
    }

    pub(super) fn initial_values(&self) -> Option<TokenStream> {
        self.model.derive(Direction::Load.derive())?;
        let mut functions = TokenStream::new();
        for state in self.model.state_ids() {
            for field in &self.model.states[state].fields {
                let is_needed = self.may_be_missing(state, field) || self.model.is_entered_by_default(state);
                let (Some(value), true) = (self.standalone_initialiser(field), is_needed) else { continue };
                let (lints, name) = (self.lints_in(state), self.initial_value(state, field));
                let (ty, value) = (self.field_type(field), self.initialiser(value, &|_| false));
                functions.extend(quote!(#lints fn #name() -> #ty { let __value: #ty = #value; __value }));
            }
        }
        (!functions.is_empty()).then(|| self.implement(None, &self.owner_type(), &functions))
    }
}
