//! The three ways in: `stateful!`, the derive on a struct, and the derive on an enum.

use proc_macro2::{Delimiter, Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DataEnum, DataStruct, DeriveInput, Fields, Member, Meta};

use super::cursor::{Cursor, visible_tokens};
use super::items::Scope;
use super::{Body, Field, FieldKind, Form, Machine, Owner, Parser, Settings, State};
use crate::tokens::{group_in, is_punct, name_of, stream};

impl Parser {
    pub fn class(&mut self, input: TokenStream) -> Option<Machine> {
        let tokens = visible_tokens(input);
        let mut cursor = Cursor::new(&tokens, Span::call_site());
        let attrs = self.attributes(&mut cursor);
        let vis = self.visibility(&mut cursor);
        let Some(name) = cursor.eat_word("struct").and_then(|_| cursor.eat_name()) else {
            let message = "`stateful!` starts with a struct, as in `pub struct Frog { .. }` or `pub struct Frog;`";
            self.mistakes.error(cursor.span(), message);
            return None;
        };
        self.mistakes.machine = name_of(&name);
        if let Some(tuple) = cursor.eat_group(Delimiter::Parenthesis) {
            self.mistakes.error(tuple.span(), format!("the fields need names: write `struct {name} {{ name: Type }}`"));
            return None;
        }
        let generics = self.generics(&mut cursor)?;
        let mut body = Body::default();
        match cursor.eat_group(Delimiter::Brace) {
            Some(fields) => {
                body.fields = self.field_list(fields, FieldKind::Plain);
                self.end_block(&mut cursor);
            }
            None => self.end_item(&mut cursor),
        }
        let mut settings = Settings::default();
        self.items(&mut cursor, &mut Scope { body: &mut body, settings: &mut settings, depth: 0 });
        let state_field = Some(Member::Named(syn::Ident::new("state", crate::tokens::generated(name.span()))));
        let (form, is_on, attrs) = (Form::Class, attrs.is_some(), attrs.unwrap_or_default());
        let owner = Owner { form, attrs, vis, name, generics, state_field, has_discriminants: false };
        is_on.then_some(Machine { owner, settings, body })
    }

    fn generics(&mut self, cursor: &mut Cursor) -> Option<syn::Generics> {
        if cursor.starts_item(0) {
            return Some(syn::Generics::default());
        }
        let tokens = stream(
            cursor.until(|rest| group_in(rest.first(), Delimiter::Brace).is_some() && !is_punct(rest.get(1), '>')),
        );
        let end = code_at!(cursor.span()=> ;);
        Some(self.mistakes.ok(syn::parse2::<DeriveInput>(code!(struct Name #tokens #end)))?.generics)
    }

    pub fn derived(&mut self, input: TokenStream) -> Option<Machine> {
        let DeriveInput { attrs, vis, ident: name, generics, data } = self.mistakes.ok(syn::parse2(input))?;
        self.mistakes.machine = name_of(&name);
        let (mut body, mut settings) = (Body::default(), Settings::default());
        for attr in attrs.iter().filter(|attr| attr.path().is_ident("machine")) {
            if let Some((tokens, span)) = self.content(attr, "#[machine(events { Open } ..)]") {
                let scope = &mut Scope { body: &mut body, settings: &mut settings, depth: 0 };
                self.items(&mut Cursor::new(&visible_tokens(tokens), span), scope);
            }
        }
        // A stray `field` has been reported, and cannot be added to a type that already exists.
        body.fields.clear();
        let mut owner =
            Owner { form: Form::Derived, attrs, vis, name, generics, state_field: None, has_discriminants: false };
        match data {
            Data::Struct(data) => self.derived_struct(data, &mut owner, &mut body),
            Data::Enum(data) => self.derived_enum(data, &mut owner, &mut body)?,
            Data::Union(data) => {
                self.mistakes.error(data.union_token.span, "`StateMachine` is derived on a struct or an enum");
                return None;
            }
        }
        Some(Machine { owner, settings, body })
    }

    fn content(&mut self, attr: &Attribute, example: &str) -> Option<(TokenStream, Span)> {
        let Meta::List(list) = &attr.meta else {
            self.mistakes.error_on(attr.path(), format!("expected a list, as in `{example}`"));
            return None;
        };
        Some((list.tokens.clone(), list.delimiter.span().join()))
    }

    fn derived_struct(&mut self, data: DataStruct, owner: &mut Owner, body: &mut Body) {
        for (member, field) in data.fields.members().zip(&data.fields) {
            let mark = field.attrs.iter().find(|attr| attr.path().is_ident("state"));
            match (mark, &owner.state_field, member) {
                (_, _, Member::Named(name)) if name == "_" => {}
                (Some(_), None, member) => owner.state_field = Some(member),
                (Some(mark), ..) => self.mistakes.error_on(mark, "only one field holds the states: remove this mark"),
                (None, _, Member::Named(name)) => {
                    let (vis, ty) = (field.vis.clone(), field.ty.to_token_stream());
                    body.fields.push(Field { attrs: Vec::new(), vis, kind: FieldKind::Plain, name, ty, value: None });
                }
                (None, _, Member::Unnamed(_)) => {}
            }
        }
        if owner.state_field.is_none() {
            let machine = format!("{}Machine", name_of(&owner.name));
            let message = format!("a field must hold the states: add `#[state] state: {machine}` to the struct");
            self.mistakes.error(owner.name.span(), message);
        }
    }

    fn derived_enum(&mut self, data: DataEnum, owner: &mut Owner, body: &mut Body) -> Option<()> {
        owner.form = Form::Table;
        for state in std::mem::take(&mut body.states) {
            let message = "the variants are a table's states: add a variant, or use `stateful!` for states with items";
            self.mistakes.error(state.name.span(), message);
        }
        let mut is_fieldless = true;
        for variant in data.variants {
            if !matches!(variant.fields, Fields::Unit) {
                let name = &variant.ident;
                let message =
                    format!("a table's states have no fields: use `stateful!`, with `state {name}(name: Type)`");
                self.mistakes.error(variant.fields.span(), message);
                is_fieldless = false;
            }
            owner.has_discriminants |= variant.discriminant.is_some();
            let mut state = State {
                attrs: Vec::new(),
                name: variant.ident,
                is_region: false,
                initial: None,
                body: Body::default(),
            };
            for attr in variant.attrs {
                if attr.path().is_ident("initial") {
                    state.initial = Some(attr.path().span());
                } else if !attr.path().is_ident("on") {
                    state.attrs.push(attr);
                } else if let Some((tokens, span)) = self.content(&attr, "#[on(Jump => Jumping)]") {
                    state.body.transitions.extend(self.transition_list(tokens, span));
                }
            }
            body.states.push(state);
        }
        is_fieldless.then_some(())
    }
}
