//! Attributes and visibility, and `#[cfg]`, which a macro cannot evaluate by itself.

use proc_macro2::{Delimiter, TokenStream};
use quote::ToTokens;
use syn::parse::Parser as _;
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token, Visibility};

use super::Parser;
use super::cursor::{Cursor, split_expressions};
use crate::lists::Gather;
use crate::tokens::{group_in, is_punct, is_word, stream};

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
        Self { answers: answers.into_iter().map(|answer| is_word(Some(&answer), "true")).list(), met: Vec::new() }
    }

    /// The two calls that settle the first predicate without an answer, if there is one.
    pub fn ask(&self, call: impl Fn(TokenStream) -> TokenStream) -> Option<TokenStream> {
        let (_, predicate) = self.met.get(self.answers.len())?;
        let answers = &self.answers;
        let (yes, no) = (call(code!(#(#answers)* true)), call(code!(#(#answers)* false)));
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

/// The paths in an attribute such as `#[derive(A, B)]` or `#[allow(a, b)]`, if it is called `name`.
pub fn paths_in(attr: &Attribute, name: &str) -> Option<Vec<Path>> {
    let list = attr.meta.require_list().ok().filter(|list| list.path.is_ident(name))?;
    let metas = list.parse_args_with(Punctuated::<syn::Meta, Token![,]>::parse_terminated).ok()?;
    Some(metas.iter().filter_map(|meta| meta.require_path_only().ok().cloned()).list())
}

impl Parser {
    /// Takes the attributes of an item. `None` means that the item is switched off.
    pub(super) fn attributes(&mut self, cursor: &mut Cursor) -> Option<Vec<Attribute>> {
        let mut attrs = Vec::new();
        while is_punct(cursor.peek(0), '#') && group_in(cursor.peek(1), Delimiter::Bracket).is_some() {
            attrs.extend(self.mistakes.ok(Attribute::parse_outer.parse2(stream(cursor.take(2)))).into_iter().flatten());
        }
        self.apply_cfg(attrs)
    }

    /// Resolves `cfg` and `cfg_attr`. `None` means that the item is switched off.
    pub(super) fn apply_cfg(&mut self, attrs: Vec<Attribute>) -> Option<Vec<Attribute>> {
        let mut kept = Vec::new();
        for attr in attrs {
            let (is_cfg, is_cfg_attr) = (attr.path().is_ident("cfg"), attr.path().is_ident("cfg_attr"));
            if !is_cfg && !is_cfg_attr {
                kept.push(attr);
                continue;
            }
            let content = attr.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
            let mut parts = split_expressions(&proc_macro2::Group::new(Delimiter::Parenthesis, content)).into_iter();
            let Some(predicate) = parts.next() else {
                self.mistakes.error_on(attr.path(), "this needs a condition, as in `#[cfg(debug_assertions)]`");
                continue;
            };
            match (self.conditions.holds(predicate), is_cfg) {
                (false, true) => return None,
                (true, false) => {
                    let inner = self.mistakes.ok(Attribute::parse_outer.parse2(code!(#(#[#parts])*)));
                    kept.extend(self.apply_cfg(inner.unwrap_or_default())?);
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
        self.mistakes.ok(syn::parse2(stream(cursor.take(length)))).unwrap_or(Visibility::Inherited)
    }

    /// Reports attributes that would have no effect on `item`. Doc comments are welcome anywhere.
    pub(super) fn refuse_attributes(&mut self, attrs: &[Attribute], item: &str) {
        if let Some(attr) = attrs.iter().find(|attr| !attr.path().is_ident("doc")) {
            let name = crate::text::text(attr.path().to_token_stream());
            let message = format!("`#[{name}]` has no effect on `{item}`: put it on the state or the struct");
            self.mistakes.error_on(attr.path(), message);
        }
    }
}
