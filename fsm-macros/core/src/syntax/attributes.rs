//! Attributes and visibility, and the effect of `#[cfg]` and `#[cfg_attr]`.

use proc_macro2::{Delimiter, Group};
use syn::parse::Parse;
use syn::{Attribute, Visibility};

use super::Parser;
use super::cursor::{Cursor, parse_all};
use super::outline::Part;
use super::split_expressions;
use crate::attributes::MetaExt;
use crate::text::text;
use crate::tokens::{group_in, is_punct, is_word, trees};

impl Parser {
    /// Takes the attributes of an item. `None` means that the item is switched off.
    pub(super) fn attributes(&mut self, cursor: &mut Cursor) -> Option<Vec<Attribute>> {
        let mut attrs = Vec::new();
        while is_punct(cursor.peek(0), '#') && group_in(cursor.peek(1), Delimiter::Bracket).is_some() {
            let tokens = cursor.take(2);
            self.note(Part::Attribute, tokens);
            attrs.extend(self.mistakes.ok(parse_all(tokens, Attribute::parse_outer)).into_iter().flatten());
        }
        self.apply_cfg(attrs)
    }

    /// Resolves `cfg` and `cfg_attr`. `None` means that the item is switched off.
    pub(super) fn apply_cfg(&mut self, attrs: Vec<Attribute>) -> Option<Vec<Attribute>> {
        let mut kept = Vec::new();
        if self.is_outlining() {
            return Some(kept);
        }
        // What is meant for the formatter is welcome on any item, and goes no further.
        for attr in attrs.into_iter().filter(|attr| !is_for_formatter(attr)) {
            let is_cfg = attr.is("cfg");
            let is_cfg_attr = attr.is("cfg_attr");
            if !is_cfg && !is_cfg_attr {
                kept.push(attr);
                continue;
            }
            let parts = attr.meta.require_list().map(|list| Group::new(Delimiter::Parenthesis, list.tokens.clone()));
            let parts = parts.as_ref().map(split_expressions).unwrap_or_default();
            let Some((predicate, contents)) = parts.split_first() else {
                self.mistakes.error_on(attr.path(), "this needs a condition, as in `#[cfg(debug_assertions)]`");
                continue;
            };
            match (self.questions.holds(predicate), is_cfg) {
                (false, true) => return None,
                (true, false) => {
                    let inner = contents
                        .iter()
                        .filter_map(|content| self.mistakes.ok(parse_all(&trees(content.clone()), Parse::parse)));
                    let inner = inner.map(|meta| Attribute { meta, ..attr.clone() }).collect();
                    kept.extend(self.apply_cfg(inner)?);
                }
                _ => {}
            }
        }
        Some(kept)
    }

    pub(super) fn visibility(&mut self, cursor: &mut Cursor) -> Visibility {
        if !is_word(cursor.peek(0), "pub") {
            return Visibility::Inherited;
        }
        let length = if group_in(cursor.peek(1), Delimiter::Parenthesis).is_some() { 2 } else { 1 };
        self.mistakes.ok(parse_all(cursor.take(length), Visibility::parse)).unwrap_or(Visibility::Inherited)
    }

    /// Reports attributes that would have no effect on `item`. Doc comments are welcome anywhere.
    pub(super) fn refuse_attributes(&mut self, attrs: &[Attribute], item: &str) {
        if let Some(attr) = attrs.iter().find(|attr| !attr.is("doc")) {
            let name = text(attr.path());
            let message = format!("`#[{name}]` has no effect on `{item}`: put it on the state or the struct");
            self.mistakes.error_on(attr.path(), message);
        }
    }
}

fn is_for_formatter(attr: &Attribute) -> bool {
    let segments = &attr.path().segments;
    segments.len() > 1 && segments[0].ident == "rustfmt"
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::*;

    #[test]
    fn only_the_formatters_attributes_are_welcome_on_a_transition() {
        let has_errors = |attribute| {
            let mut parser = Parser::default();
            parser.class(quote!(struct Frog; #attribute on Jump => Jumping;));
            parser.mistakes.has_errors()
        };
        assert_eq!([quote!(#[rustfmt::skip]), quote!(#[inline])].map(has_errors), [false, true]);
    }
}
