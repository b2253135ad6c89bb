//! `name: Type = value`, alone and in lists.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::format_ident;
use syn::parse::Parse;
use syn::{Attribute, Error, Type, Visibility};

use super::cursor::{Cursor, parse_all};
use super::expressions::expression_from;
use super::outline::Part;
use super::{Field, FieldKind, Parser};
use crate::text::text;
use crate::tokens::{is_punct, name_of, starts_with_pair};

/// What ends a field's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Comma,
    Semicolon,
}

impl Parser {
    /// The fields of the struct, or the arguments of a state.
    pub(super) fn field_list(&mut self, list: &Group, kind: FieldKind) -> Vec<Field> {
        self.comma_list(list.stream(), list.span(), "here", |parser, cursor, attrs| {
            let vis = parser.visibility(cursor);
            parser.field(cursor, attrs, vis, kind, Separator::Comma)
        })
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
        let (name, ty) = self.name_and_type(cursor, separator)?;
        let value = cursor.eat_punct('=').then(|| self.value(cursor, separator));
        Some(Field { attrs, vis, kind, name, ty, value })
    }

    /// Takes `name: Type`. If just one of the two is there, makes up the other.
    fn name_and_type(&mut self, cursor: &mut Cursor, separator: Separator) -> Option<(Ident, Type)> {
        let has_colon = is_punct(cursor.peek(1), ':') && !starts_with_pair(&cursor.rest()[1..], ':', ':');
        let value = if separator == Separator::Semicolon { " = value" } else { "" };
        if !has_colon && let Some(ty) = lone_type(cursor) {
            let message = format!("this type needs a name before it: write `name: {}{value}`", text(&ty));
            self.nameless_fields += 1;
            let name = format_ident!("__nameless{}", self.nameless_fields);
            return Some((name, self.mistakes.placeholder_type(Error::new_spanned(ty, message))));
        }
        let Some(name) = cursor.eat_name() else {
            self.mistakes.error(cursor.span(), "expected a name and a type, as in `speed: f32`");
            return None;
        };
        if cursor.eat_punct(':') {
            return Some((name, self.ty(cursor)));
        }
        cursor.type_tokens();
        let error = Error::new(name.span(), format!("`{name}` needs a type: write `{name}: Type{value}`"));
        Some((name, self.mistakes.placeholder_type(error)))
    }

    pub(super) fn ty(&mut self, cursor: &mut Cursor) -> Type {
        let tokens = cursor.type_tokens();
        self.note(Part::Type, tokens);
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
        self.note(Part::Value, tokens);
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

/// Takes a type, unless it is one word that reads like the name of a field.
fn lone_type(cursor: &mut Cursor) -> Option<Type> {
    const PRIMITIVES: &str = "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
    let is_name = |word: String| !word.starts_with(char::is_uppercase) && !PRIMITIVES.split(' ').any(|ty| ty == word);
    let tokens = cursor.clone().type_tokens();
    if matches!(tokens, [TokenTree::Ident(word)] if is_name(name_of(word))) {
        return None;
    }
    parse_all(tokens, Type::parse).ok().inspect(|_| _ = cursor.take(tokens.len()))
}
