//! `sequence { .. }` and `sequence name(parameters) -> Result { .. }`. The code stays as tokens.

use proc_macro2::{Delimiter, Group};
use syn::parse::Parse;
use syn::{Error, Type, Visibility};

use super::cursor::{Cursor, length_before_body, parse_all};
use super::fields::Separator;
use super::items::Head;
use super::outline::Part;
use super::{Field, FieldKind, Parameter, Parser, Sequence};
use crate::tokens::{is_word, stream};

impl Parser {
    pub(super) fn sequence(&mut self, cursor: &mut Cursor, head: Head) -> Option<Sequence> {
        let name = cursor.eat_name();
        let list = cursor.eat_group(Delimiter::Parenthesis);
        match (&name, list) {
            (Some(name), None) => self.mistakes.error(name.span(), format!("write `sequence {name}() {{ .. }}`")),
            (None, Some(list)) => self.mistakes.error(list.span(), "only a named sequence has parameters: remove this"),
            _ => {}
        }
        let parameters = list.map(|list| self.parameters(list)).unwrap_or_default();
        let result = self.result(cursor, name.is_some());
        let Some(body) = cursor.eat_group(Delimiter::Brace).cloned() else {
            self.mistakes.error(cursor.span(), "expected the sequence's code in braces");
            cursor.skip_item();
            return None;
        };
        self.note_sequence(&body);
        self.end_block(cursor);
        let Head { attrs, keyword, .. } = head;
        let is_from_mixin = !self.open_mixins.is_empty();
        let order = self.items_seen;
        Some(Sequence { attrs, keyword: keyword.span(), name, parameters, result, body, is_from_mixin, order })
    }

    /// `-> Type`, if that follows.
    fn result(&mut self, cursor: &mut Cursor, has_name: bool) -> Option<Type> {
        let arrow = cursor.span();
        cursor.eat_pair('-', '>').then_some(())?;
        let tokens = cursor.take(length_before_body(cursor.rest()));
        self.note(Part::Type, tokens);
        if !has_name {
            self.mistakes.error(arrow, "only a named sequence has a result: remove this, or keep the value in a field");
            return None;
        }
        let ty = match tokens {
            [] => Err(Error::new(arrow, "expected the type of the sequence's result after `->`")),
            _ => parse_all(tokens, Type::parse),
        };
        Some(ty.unwrap_or_else(|error| self.mistakes.placeholder_type(error)))
    }

    fn parameters(&mut self, list: &Group) -> Vec<Parameter> {
        self.comma_list(list.stream(), list.span(), "here", |parser, cursor, attrs| {
            let receiver = (0..3).find(|ahead| is_word(cursor.peek(*ahead), "self"));
            if let Some(last) = receiver.filter(|_| cursor.peek_name(0).is_none()) {
                let message = "remove this: a sequence sees `self` without listing it";
                parser.mistakes.error_on(stream(cursor.take(last + 1)), message);
                return None;
            }
            let mutability = cursor.eat_word("mut");
            let Field { attrs, name, ty, value, .. } =
                parser.field(cursor, attrs, Visibility::Inherited, FieldKind::Plain, Separator::Comma)?;
            if let Some(value) = value {
                parser.mistakes.error_on(value, "remove this value: a sequence's parameters have no defaults");
            }
            Some(Parameter { attrs, mutability, name, ty })
        })
    }
}
