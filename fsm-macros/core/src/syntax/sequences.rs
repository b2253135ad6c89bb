//! `sequence { .. }` and `sequence name(parameters) { .. }`. The code stays as tokens.

use proc_macro2::{Delimiter, Group};
use syn::Visibility;

use super::cursor::Cursor;
use super::fields::Separator;
use super::items::Head;
use super::{Field, FieldKind, Parameter, Parser, Sequence};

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
        let Some(body) = cursor.eat_group(Delimiter::Brace).cloned() else {
            self.mistakes.error(cursor.span(), "expected the sequence's code in braces");
            cursor.skip_item();
            return None;
        };
        self.note_sequence(&body);
        self.end_block(cursor);
        let Head { attrs, keyword, .. } = head;
        Some(Sequence { attrs, keyword: keyword.span(), name, parameters, body, order: self.items_seen })
    }

    fn parameters(&mut self, list: &Group) -> Vec<Parameter> {
        self.comma_list(list.stream(), list.span(), "here", |parser, cursor, attrs| {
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
