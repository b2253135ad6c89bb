//! The struct or the enum under `#[derive(StateMachine)]`. The compiler has already checked its syntax.

use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};

use super::cursor::{Cursor, visible_tokens};
use super::items::Scope;
use super::{Body, Field, FieldKind, Form, Machine, Owner, Parser, Settings, State};
use crate::lists::{Append, Gather};
use crate::mistakes::Result;
use crate::rust::{Attribute, Generics, split};
use crate::tokens::{as_name, name_of, stream};

impl Parser {
    pub fn derived(&mut self, input: TokenStream) -> Option<Machine> {
        let tokens = visible_tokens(input);
        let mut cursor = Cursor::new(&tokens, Span::call_site());
        let attrs = self.written_attributes(&mut cursor);
        let vis = self.visibility(&mut cursor);
        let keyword = cursor.span();
        let form =
            cursor.eat_word("struct").map(|_| Form::Derived).or_else(|| cursor.eat_word("enum").map(|_| Form::Table));
        let (Some(form), Some(name)) = (form, as_name(cursor.take(1).first()).cloned()) else {
            self.mistakes.error(keyword, "`StateMachine` is derived on a struct or an enum");
            return None;
        };
        self.mistakes.machine = name_of(&name);
        let (generics, members) = self.mistakes.ok(generics_and_members(cursor.rest()))?;
        let mut body = Body::default();
        let mut settings = Settings::default();
        for attr in attrs.iter().filtered(|attr| attr.is("machine")) {
            if let Some(list) = self.content(attr, "#[machine(events { Open } ..)]") {
                let scope = &mut Scope { body: &mut body, settings: &mut settings, depth: 0 };
                self.items(&mut Cursor::new(&visible_tokens(list.stream()), list.span()), scope);
            }
        }
        // A stray `field` has been reported, and cannot be added to a type that already exists.
        body.fields.clear();
        let mut owner = Owner { form, attrs, vis, name, generics, state_field: None, has_discriminants: false };
        if form == Form::Table {
            self.derived_enum(&members, &mut owner, &mut body)?;
        } else {
            self.derived_struct(&members, &mut owner, &mut body);
        }
        Some(Machine { owner, settings, body })
    }

    fn content<'a>(&mut self, attr: &'a Attribute, example: &str) -> Option<&'a Group> {
        if attr.list.is_none() {
            self.mistakes.error_on(&attr.path, format!("expected a list, as in `{example}`"));
        }
        attr.list.as_ref()
    }

    fn derived_struct(&mut self, members: &Group, owner: &mut Owner, body: &mut Body) {
        for (position, tokens) in split(&visible_tokens(members.stream()), ',').iter().enumerate() {
            let mut cursor = Cursor::new(tokens, members.span());
            let attrs = self.written_attributes(&mut cursor);
            let field = if members.delimiter() == Delimiter::Brace {
                let vis = self.visibility(&mut cursor);
                let Some(name) = as_name(cursor.take(2).first()).cloned() else { continue };
                Some(Field {
                    attrs: Vec::new(),
                    vis,
                    kind: FieldKind::Plain,
                    name,
                    ty: stream(cursor.rest()),
                    value: None,
                })
            } else {
                None
            };
            match (attrs.iter().find(|attr| attr.is("state")), &owner.state_field) {
                (Some(_), None) => {
                    let position = || Literal::usize_unsuffixed(position).into();
                    owner.state_field = Some(field.map_or_else(position, |field| field.name.into()));
                }
                (Some(mark), _) => self.mistakes.error_on(mark, "only one field holds the states: remove this mark"),
                (None, _) => body.fields.add(field),
            }
        }
        if owner.state_field.is_none() {
            let machine = format!("{}Machine", name_of(&owner.name));
            let message = format!("a field must hold the states: add `#[state] state: {machine}` to the struct");
            self.mistakes.error(owner.name.span(), message);
        }
    }

    fn derived_enum(&mut self, members: &Group, owner: &mut Owner, body: &mut Body) -> Option<()> {
        for state in std::mem::take(&mut body.states) {
            let message = "the variants are a table's states: add a variant, or use `stateful!` for states with items";
            self.mistakes.error(state.name.span(), message);
        }
        let tokens = visible_tokens(members.stream());
        let mut cursor = Cursor::new(&tokens, members.span());
        let mut is_fieldless = true;
        while !cursor.is_empty() {
            let attrs = self.written_attributes(&mut cursor);
            self.visibility(&mut cursor);
            let Some(name) = as_name(cursor.take(1).first()).cloned() else {
                self.mistakes.error(cursor.last_span(), "expected a variant");
                return None;
            };
            if let Some(TokenTree::Group(fields)) = cursor.peek(0) {
                let message =
                    format!("a table's states have no fields: use `stateful!`, with `state {name}(name: Type)`");
                self.mistakes.error(fields.span(), message);
                cursor.take(1);
                is_fieldless = false;
            }
            owner.has_discriminants |= !cursor.listed_expression().is_empty();
            cursor.eat_punct(',');
            let mut state = State { attrs: Vec::new(), name, is_region: false, initial: None, body: Body::default() };
            for attr in attrs {
                if attr.is("initial") {
                    state.initial = Some(attr.last.span());
                } else if !attr.is("on") {
                    state.attrs.push(attr);
                } else if let Some(list) = self.content(&attr, "#[on(Jump => Jumping)]") {
                    state.body.transitions.add(self.transition_list(list.stream(), list.span()));
                }
            }
            body.states.push(state);
        }
        is_fieldless.then_some(())
    }
}

/// The generics among what follows the name, and the list of fields or variants.
fn generics_and_members(tokens: &[TokenTree]) -> Result<(Generics, Group)> {
    let mut generics = Generics::default();
    let (members, clause) = match generics.take_parameters(tokens)? {
        [clause @ .., TokenTree::Group(braces)] => (braces.clone(), clause),
        [TokenTree::Group(parentheses), clause @ .., _] => (parentheses.clone(), clause),
        unit => (Group::new(Delimiter::Brace, TokenStream::new()), &unit[..unit.len().saturating_sub(1)]),
    };
    generics.take_predicates(clause)?;
    Ok((generics, members))
}
