//! `name: Type = value`, alone and in lists.

use proc_macro2::{Group, TokenStream, TokenTree};
use syn::parse::Parse;
use syn::{Attribute, Error, Type, Visibility};

use super::cursor::{Cursor, parse_all, visible_tokens};
use super::expressions::expression_from;
use super::{Field, FieldKind, Parser};
use crate::tokens::is_punct;

/// What ends a field's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Comma,
    Semicolon,
}

impl Parser {
    /// The fields of the struct, or the arguments of a state.
    pub(super) fn field_list(&mut self, list: &Group, kind: FieldKind) -> Vec<Field> {
        let tokens = visible_tokens(list.stream());
        let mut cursor = Cursor::new(&tokens, list.span());
        let mut fields = Vec::new();
        while !cursor.is_empty() {
            let attrs = self.attributes(&mut cursor);
            let is_on = attrs.is_some();
            let vis = self.visibility(&mut cursor);
            match self.field(&mut cursor, attrs.unwrap_or_default(), vis, kind, Separator::Comma) {
                Some(field) => fields.extend(is_on.then_some(field)),
                None => drop(cursor.listed_expression()),
            }
            if is_punct(cursor.peek(0), ';') {
                self.mistakes.error(cursor.span(), "write `,` here, not `;`");
                cursor.take(1);
            } else if !cursor.eat_punct(',') && !cursor.is_empty() {
                self.mistakes.error(cursor.last_span(), "a `,` is missing after this");
            }
        }
        fields
    }

    pub(super) fn field(
        &mut self,
        cursor: &mut Cursor,
        attrs: Vec<Attribute>,
        vis: Visibility,
        kind: FieldKind,
        separator: Separator,
    ) -> Option<Field> {
        if let Some(span) = cursor.eat_word("mut") {
            self.mistakes.error(span, "remove `mut`: a field can be changed wherever `self` can");
        }
        let Some(name) = cursor.eat_name() else {
            self.mistakes.error(cursor.span(), "expected a name and a type, as in `speed: f32`");
            return None;
        };
        let ty = if cursor.eat_punct(':') {
            self.ty(cursor)
        } else {
            cursor.type_tokens();
            let value = if separator == Separator::Semicolon { " = value" } else { "" };
            self.mistakes.placeholder_type(Error::new(
                name.span(),
                format!("`{name}` needs a type: write `{name}: Type{value}`"),
            ))
        };
        let value = cursor.eat_punct('=').then(|| self.value(cursor, separator));
        Some(Field { attrs, vis, kind, name, ty, value })
    }

    pub(super) fn ty(&mut self, cursor: &mut Cursor) -> Type {
        let tokens = cursor.type_tokens();
        let checked = match tokens {
            [] => Err(Error::new(cursor.last_span(), "expected a type after this")),
            _ => parse_all(tokens, Type::parse),
        };
        checked.unwrap_or_else(|error| self.mistakes.placeholder_type(error))
    }

    pub(super) fn value(&mut self, cursor: &mut Cursor, separator: Separator) -> TokenStream {
        let tokens = match separator {
            Separator::Semicolon => cursor.until(|_| false),
            Separator::Comma => {
                let whole = cursor.clone().listed_expression();
                cursor.take(whole.iter().position(|token| is_punct(Some(token), ';')).unwrap_or(whole.len()))
            }
        };
        self.expression(tokens, cursor, "expected a value after this")
    }

    /// Keeps an expression as tokens.
    pub(super) fn expression(&mut self, tokens: &[TokenTree], cursor: &Cursor, missing: &str) -> TokenStream {
        if tokens.is_empty() {
            return self.mistakes.placeholder_at(cursor.last_span(), missing);
        }
        expression_from(tokens)
    }
}
