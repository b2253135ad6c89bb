//! The struct that `stateful!` starts with.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use syn::Generics;

use super::cursor::{Cursor, length_before_body, parse_all, visible_tokens};
use super::items::Scope;
use super::outline::Part;
use super::{Body, FieldKind, Form, Machine, Owner, Parser, Settings};
use crate::tokens::{generated, name_of};

impl Parser {
    pub fn class(&mut self, input: TokenStream) -> Option<Machine> {
        let tokens = visible_tokens(input);
        let mut cursor = Cursor::new(&tokens, Span::call_site());
        let attrs = self.attributes(&mut cursor);
        let header = cursor.position;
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
        self.note(Part::Header, cursor.since(header));
        let mut body = Body::default();
        match cursor.eat_group(Delimiter::Brace) {
            Some(fields) => {
                body.fields = self.field_list(fields, FieldKind::Plain);
                self.end_block(&mut cursor);
            }
            None => self.end_item(&mut cursor),
        }
        self.note(Part::Item, cursor.since(0));
        let mut settings = Settings::default();
        self.items(&mut cursor, &mut Scope { body: &mut body, settings: &mut settings, depth: 0 });
        let state_field = Some(Ident::new("state", generated(name.span())).into());
        let form = Form::Class;
        let is_on = attrs.is_some();
        let attrs = attrs.unwrap_or_default();
        let owner =
            Owner { form, attrs, vis, name, generics, state_field, unmapped_state: None, has_discriminants: false };
        is_on.then_some(Machine { owner, settings, body })
    }

    fn generics(&mut self, cursor: &mut Cursor) -> Option<Generics> {
        if cursor.starts_item(0) {
            return Some(Generics::default());
        }
        let head = cursor.take(cursor.clone().until(|_| false).len().min(length_before_body(cursor.rest())));
        self.mistakes.ok(parse_all(head, |input| {
            let generics = input.parse()?;
            let generics = Generics { where_clause: input.parse()?, ..generics };
            if input.is_empty() {
                Ok(generics)
            } else {
                Err(input.error("expected `where`, the fields in braces, or `;`"))
            }
        }))
    }
}
