//! `events { .. }` and `events Existing;`.

use proc_macro2::{Delimiter, Group, Ident};
use syn::parse::Parse;
use syn::{Attribute, Fields, Path, parse_quote};

use super::cursor::{Cursor, parse_all};
use super::outline::Part;
use super::{Events, Parser, Variant};
use crate::tokens::{group_in, is_punct};

impl Parser {
    pub(super) fn events(&mut self, cursor: &mut Cursor, attrs: Vec<Attribute>, keyword: Ident) -> Option<Events> {
        if let Some(list) = cursor.eat_group(Delimiter::Brace) {
            let variants = self.variants(list);
            self.end_block(cursor);
            return Some(Events::Generated { attrs, keyword, variants });
        }
        self.refuse_attributes(&attrs, "events Existing;");
        let tokens = cursor.until(|_| false);
        let Ok(path) = parse_all(tokens, Path::parse) else {
            let span = tokens.first().map_or(keyword.span(), |token| token.span());
            self.mistakes
                .give_up(span, "write `events { Jump, Hit(i32) }`, or `events Input;` for an enum of your own");
            cursor.skip_item();
            return None;
        };
        self.note(Part::Type, tokens);
        self.end_item(cursor);
        Some(Events::Existing(path))
    }

    fn variants(&mut self, list: &Group) -> Vec<Variant> {
        self.comma_list(list.stream(), list.span(), "between events", |parser, cursor, attrs| {
            let start = cursor.position;
            let Some(ident) = cursor.eat_name() else {
                parser.mistakes.error(cursor.span(), "expected an event's name");
                return None;
            };
            let payload = parser.payload(cursor);
            parser.note(Part::Variant, cursor.since(start));
            if is_punct(cursor.peek(0), '=') {
                parser.mistakes.error(cursor.span(), "remove the number: events are numbered in the order written");
                cursor.listed_expression();
            }
            Some(Variant { attrs, ident, payload })
        })
    }

    fn payload(&mut self, cursor: &mut Cursor) -> Fields {
        let parsed = if group_in(cursor.peek(0), Delimiter::Parenthesis).is_some() {
            parse_all(cursor.take(1), Parse::parse).map(Fields::Unnamed)
        } else if group_in(cursor.peek(0), Delimiter::Brace).is_some() {
            parse_all(cursor.take(1), Parse::parse).map(Fields::Named)
        } else {
            Ok(Fields::Unit)
        };
        parsed.unwrap_or_else(|error| {
            let placeholder = self.mistakes.placeholder_type(error);
            Fields::Unnamed(parse_quote!((#placeholder)))
        })
    }
}
