//! The struct or the enum under `#[derive(StateMachine)]`. The compiler has already checked its syntax.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DataEnum, DeriveInput, Fields, MetaList};

use super::cursor::{Cursor, visible_tokens};
use super::items::Scope;
use super::{Body, Field, FieldKind, Form, Machine, Owner, Parser, Settings, State};
use crate::attributes::MetaExt;
use crate::tokens::name_of;

impl Parser {
    /// Parses the item under `#[derive(StateMachine)]`.
    pub fn derived(&mut self, input: TokenStream) -> Option<Machine> {
        let DeriveInput { attrs, vis, ident: name, generics, data } = self.mistakes.ok(syn::parse2(input))?;
        if let Data::Union(union) = &data {
            self.mistakes.error(union.union_token.span, "`StateMachine` is derived on a struct or an enum");
            return None;
        }
        self.mistakes.machine = name_of(&name);
        self.is_table = matches!(data, Data::Enum(_));
        let mut body = Body::default();
        let mut settings = Settings::default();
        for attr in attrs.iter().filter(|attr| attr.is("machine")) {
            if let Some(list) = self.list(attr, "#[machine(events { Open } ..)]") {
                let tokens = visible_tokens(list.tokens.clone());
                let scope = &mut Scope { body: &mut body, settings: &mut settings, depth: 0 };
                self.items(&mut Cursor::new(&tokens, list.delimiter.span().join()), scope);
            }
        }
        // A stray `field` has been reported, and cannot be added to a type that already exists.
        body.fields.clear();
        let form = if self.is_table { Form::Table } else { Form::Derived };
        let mut owner = Owner {
            form,
            attrs,
            vis,
            name,
            generics,
            state_field: None,
            unmapped_state: None,
            has_discriminants: false,
        };
        match data {
            Data::Enum(data) => self.derived_enum(data, &mut owner, &mut body)?,
            Data::Struct(data) => self.derived_struct(&data.fields, &mut owner, &mut body),
            Data::Union(_) => return None,
        }
        Some(Machine { owner, settings, body })
    }

    fn list<'a>(&mut self, attr: &'a Attribute, example: &str) -> Option<&'a MetaList> {
        let list = attr.meta.require_list().ok();
        if list.is_none() {
            self.mistakes.error_on(attr.path(), format!("expected a list, as in `{example}`"));
        }
        list
    }

    fn derived_struct(&mut self, fields: &Fields, owner: &mut Owner, body: &mut Body) {
        for (field, member) in fields.iter().zip(fields.members()) {
            match (field.attrs.iter().find(|attr| attr.is("state")), &owner.state_field) {
                (Some(mark), None) => {
                    owner.state_field = Some(member);
                    let is_mapped = field.attrs.iter().any(|attr| attr.is("entities"));
                    owner.unmapped_state = (!is_mapped).then(|| mark.path().span());
                }
                (Some(mark), _) => self.mistakes.error_on(mark, "only one field holds the states: remove this mark"),
                (None, _) => body.fields.extend(field.ident.clone().map(|name| Field {
                    attrs: Vec::new(),
                    vis: field.vis.clone(),
                    kind: FieldKind::Plain,
                    name,
                    ty: field.ty.clone(),
                    value: None,
                })),
            }
        }
        if owner.state_field.is_none() {
            let machine = format!("{}Machine", name_of(&owner.name));
            let message = format!("a field must hold the states: add `#[state] state: {machine}` to the struct");
            self.mistakes.error(owner.name.span(), message);
        }
    }

    fn derived_enum(&mut self, data: DataEnum, owner: &mut Owner, body: &mut Body) -> Option<()> {
        for state in std::mem::take(&mut body.states) {
            let message = "the variants are a table's states: add a variant, or use `stateful!` for states with items";
            self.mistakes.error(state.name.span(), message);
        }
        let mut is_fieldless = true;
        for syn::Variant { attrs, ident: name, fields, discriminant } in data.variants {
            if !matches!(fields, Fields::Unit) {
                let message =
                    format!("a table's states have no fields: use `stateful!`, with `state {name}(name: Type)`");
                self.mistakes.error_on(fields, message);
                is_fieldless = false;
            }
            owner.has_discriminants |= discriminant.is_some();
            let mut state = State::named(name);
            for attr in attrs {
                if attr.is("initial") {
                    state.initial = Some(attr.path().span());
                } else if !attr.is("on") {
                    state.attrs.push(attr);
                } else if let Some(list) = self.list(&attr, "#[on(Jump => Jumping)]") {
                    let transitions = self.transition_list(list.tokens.clone(), list.delimiter.span().join());
                    state.body.transitions.extend(transitions);
                }
            }
            body.states.push(state);
        }
        is_fieldless.then_some(())
    }
}
