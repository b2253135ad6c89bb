//! Attributes and visibility, and `#[cfg]`, which a macro cannot evaluate by itself.

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::quote;
use syn::parse::Parse;
use syn::{Attribute, Visibility};

use super::Parser;
use super::cursor::{Cursor, parse_all};
use super::split_expressions;
use crate::attributes::MetaExt;
use crate::tokens::{group_in, is_punct, is_word, trees};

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
        Self {
            answers: answers.into_iter().map(|answer| is_word(Some(&answer), "true")).collect::<Vec<_>>(),
            met: Vec::new(),
        }
    }

    /// The two calls that settle the first predicate without an answer, if there is one.
    pub fn fork(&self, call: impl Fn(TokenStream) -> TokenStream) -> Option<TokenStream> {
        let (_, predicate) = self.met.get(self.answers.len())?;
        let answers = &self.answers;
        let yes = call(quote!(#(#answers)* true));
        let no = call(quote!(#(#answers)* false));
        Some(quote!(#[cfg(#predicate)] #yes #[cfg(not(#predicate))] #no))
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
        let mut attrs = Vec::new();
        while is_punct(cursor.peek(0), '#') && group_in(cursor.peek(1), Delimiter::Bracket).is_some() {
            attrs.extend(self.mistakes.ok(parse_all(cursor.take(2), Attribute::parse_outer)).into_iter().flatten());
        }
        self.apply_cfg(attrs)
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
            let parts = attr.meta.require_list().map(|list| Group::new(Delimiter::Parenthesis, list.tokens.clone()));
            let parts = parts.as_ref().map(split_expressions).unwrap_or_default();
            let Some((predicate, contents)) = parts.split_first() else {
                self.mistakes.error_on(attr.path(), "this needs a condition, as in `#[cfg(debug_assertions)]`");
                continue;
            };
            match (self.conditions.holds(predicate.clone()), is_cfg) {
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
            let name = crate::text::text(attr.path());
            let message = format!("`#[{name}]` has no effect on `{item}`: put it on the state or the struct");
            self.mistakes.error_on(attr.path(), message);
        }
    }
}
