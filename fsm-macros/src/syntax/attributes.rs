//! Attributes and visibility, and `#[cfg]`, which a macro cannot evaluate by itself.

use proc_macro2::{Delimiter, TokenStream};

use super::Parser;
use super::cursor::{Cursor, split_expressions};
use crate::lists::{Append, Gather};
use crate::rust::{Attribute, check, leading_attributes};
use crate::tokens::{group_in, is_word, stream};

/// The `cfg` predicates met so far, and the compiler's answers to the first of them.
///
/// To learn one more answer the macro expands to two calls of itself, of which the compiler keeps one. So the later
/// stages never see an item that is switched off.
#[derive(Default)]
pub struct Conditions {
    answers: Vec<bool>,
    met: Vec<(String, TokenStream)>,
}

impl Conditions {
    pub fn with_answers(answers: TokenStream) -> Self {
        Self { answers: answers.into_iter().mapped(|answer| is_word(Some(&answer), "true")), met: Vec::new() }
    }

    /// The two calls that settle the first predicate without an answer, if there is one.
    pub fn ask(&self, call: impl Fn(TokenStream) -> TokenStream) -> Option<TokenStream> {
        let (_, predicate) = self.met.get(self.answers.len())?;
        let answers = &self.answers;
        let yes = call(code!(#(#answers)* true));
        let no = call(code!(#(#answers)* false));
        Some(code!(#[cfg(#predicate)] #yes #[cfg(not(#predicate))] #no))
    }

    fn holds(&mut self, predicate: TokenStream) -> bool {
        let text = predicate.to_string();
        let position = self.met.iter().position(|(met, _)| *met == text).unwrap_or_else(|| {
            self.met.push((text, predicate));
            self.met.len() - 1
        });
        self.answers.get(position).copied().unwrap_or(true)
    }
}

impl Parser {
    /// Takes the attributes of an item. `None` means that the item is switched off.
    pub(super) fn attributes(&mut self, cursor: &mut Cursor) -> Option<Vec<Attribute>> {
        let attrs = self.written_attributes(cursor);
        self.apply_cfg(attrs)
    }

    /// Takes attributes, and leaves any `cfg` among them as it is.
    pub(super) fn written_attributes(&mut self, cursor: &mut Cursor) -> Vec<Attribute> {
        let mut attrs = Vec::new();
        for attr in leading_attributes(cursor.rest()) {
            cursor.take(2);
            attrs.add(self.mistakes.ok(attr));
        }
        attrs
    }

    /// Resolves `cfg` and `cfg_attr`. `None` means that the item is switched off.
    pub(super) fn apply_cfg(&mut self, attrs: Vec<Attribute>) -> Option<Vec<Attribute>> {
        let mut kept = Vec::new();
        for attr in attrs {
            let is_cfg = attr.is("cfg");
            let is_cfg_attr = attr.is("cfg_attr");
            if !is_cfg && !is_cfg_attr {
                kept.push(attr);
                continue;
            }
            let parts = attr.list.as_ref().map(split_expressions).unwrap_or_default();
            let Some((predicate, contents)) = parts.split_first() else {
                self.mistakes.error_on(&attr.path, "this needs a condition, as in `#[cfg(debug_assertions)]`");
                continue;
            };
            match (self.conditions.holds(predicate.clone()), is_cfg) {
                (false, true) => return None,
                (true, false) => {
                    let inner =
                        contents.iter().filter_map(|content| self.mistakes.ok(Attribute::around(content.clone())));
                    let inner = inner.list();
                    kept.add(self.apply_cfg(inner)?);
                }
                _ => {}
            }
        }
        Some(kept)
    }

    pub(super) fn visibility(&mut self, cursor: &mut Cursor) -> TokenStream {
        if !is_word(cursor.peek(0), "pub") {
            return TokenStream::new();
        }
        let length = if group_in(cursor.peek(1), Delimiter::Parenthesis).is_some() { 2 } else { 1 };
        let tokens = cursor.take(length);
        let checked = check(tokens, |input| input.parse::<syn::Visibility>().map(drop));
        stream(if self.mistakes.ok(checked).is_some() { tokens } else { &[] })
    }

    /// Reports attributes that would have no effect on `item`. Doc comments are welcome anywhere.
    pub(super) fn refuse_attributes(&mut self, attrs: &[Attribute], item: &str) {
        if let Some(attr) = attrs.iter().find(|attr| !attr.is("doc")) {
            let name = crate::text::text(attr.path.clone());
            let message = format!("`#[{name}]` has no effect on `{item}`: put it on the state or the struct");
            self.mistakes.error_on(&attr.path, message);
        }
    }
}
