//! `events { .. }` and `events Existing;`.

use proc_macro2::{Delimiter, Group, Ident};

use super::cursor::{Cursor, visible_tokens};
use super::{Events, Parser, Variant};
use crate::lists::Append;
use crate::rust::{Attribute, check};
use crate::tokens::{is_punct, stream};

impl Parser {
    pub(super) fn events(&mut self, cursor: &mut Cursor, attrs: Vec<Attribute>, keyword: Ident) -> Option<Events> {
        if let Some(list) = cursor.eat_group(Delimiter::Brace) {
            let variants = self.variants(list);
            self.end_block(cursor);
            return Some(Events::Generated { attrs, keyword, variants });
        }
        self.refuse_attributes(&attrs, "events Existing;");
        let tokens = cursor.until(|_| false);
        if check(tokens, |input| input.parse::<syn::Path>().map(drop)).is_err() {
            let span = tokens.first().map_or(keyword.span(), |token| token.span());
            self.mistakes
                .give_up(span, "write `events { Jump, Hit(i32) }`, or `events Input;` for an enum of your own");
            cursor.skip_item();
            return None;
        }
        self.end_item(cursor);
        Some(Events::Existing(stream(tokens)))
    }

    fn variants(&mut self, list: &Group) -> Vec<Variant> {
        let tokens = visible_tokens(list.stream());
        let mut cursor = Cursor::new(&tokens, list.span());
        let mut variants = Vec::new();
        while !cursor.is_empty() {
            let attrs = self.attributes(&mut cursor);
            let Some(ident) = cursor.eat_name() else {
                self.mistakes.error(cursor.span(), "expected an event's name");
                cursor.listed_expression();
                cursor.eat_punct(',');
                continue;
            };
            let payload = self.payload(&mut cursor);
            if is_punct(cursor.peek(0), '=') {
                self.mistakes.error(cursor.span(), "remove the number: events are numbered in the order written");
                cursor.listed_expression();
            }
            if is_punct(cursor.peek(0), ';') {
                self.mistakes.error(cursor.take(1)[0].span(), "write `,` between events, not `;`");
            } else if !cursor.eat_punct(',') && !cursor.is_empty() {
                self.mistakes.error(cursor.last_span(), "a `,` is missing after this");
            }
            variants.add(attrs.map(|attrs| Variant { attrs, ident, payload }));
        }
        variants
    }

    fn payload(&mut self, cursor: &mut Cursor) -> Option<Group> {
        let tokens = &cursor.rest()[..cursor.rest().len().min(1)];
        let (group, checked) = match cursor.eat_group(Delimiter::Parenthesis) {
            Some(group) => (group, check(tokens, |input| input.parse::<syn::FieldsUnnamed>().map(drop))),
            None => {
                let group = cursor.eat_group(Delimiter::Brace)?;
                (group, check(tokens, |input| input.parse::<syn::FieldsNamed>().map(drop)))
            }
        };
        Some(match checked {
            Ok(()) => group.clone(),
            Err(mistake) => Group::new(Delimiter::Parenthesis, self.mistakes.stand_in_type(mistake)),
        })
    }
}
