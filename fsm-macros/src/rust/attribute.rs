//! `#[name]`, `#[name(..)]` and `#[name = ..]`.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::expression::is_segment;
use super::{check, expression_length};
use crate::lists::Append;
use crate::mistakes::{Mistake, Result};
use crate::tokens::{group_in, is_punct, opened, regroup, starts_with_pair, stream, trees};

/// What is inside an attribute's brackets, or one entry of its list.
#[derive(Clone)]
pub struct Meta {
    pub path: TokenStream,
    /// The path's last name.
    pub last: Ident,
    is_one_name: bool,
    pub list: Option<Group>,
    /// The `=` and what follows it.
    pub value: Vec<TokenTree>,
}

#[derive(Clone)]
pub struct Attribute {
    pound: Span,
    brackets: Span,
    pub meta: Meta,
}

fn is_value(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Literal(_)]) || check(tokens, |input| input.parse::<syn::Expr>().map(drop)).is_ok()
}

impl Meta {
    /// `surroundings` is where to point if there are no tokens.
    fn parse(tokens: TokenStream, surroundings: Span) -> Result<Self> {
        let tokens = opened(tokens);
        let mut length = 0;
        let last = loop {
            length += if starts_with_pair(&tokens[length..], ':', ':') { 2 } else { 0 };
            if let Some(fragment) = group_in(tokens.get(length), Delimiter::None) {
                let before = &tokens[..length];
                let inner = fragment.stream();
                let after = &tokens[length + 1..];
                return Self::parse(code!(#(#before)* #inner #(#after)*), surroundings);
            }
            let name = match tokens.get(length) {
                Some(TokenTree::Ident(name)) if name == "unsafe" || is_segment(&name.to_string()) => name,
                other => {
                    let span = other.or(tokens.last()).map_or(surroundings, TokenTree::span);
                    return Err(Mistake::new(span, "expected a name"));
                }
            };
            length += 1;
            if !starts_with_pair(&tokens[length..], ':', ':') {
                break name.clone();
            }
        };
        let (list, value) = match &tokens[length..] {
            [] => (None, Vec::new()),
            [TokenTree::Group(list)] if list.delimiter() != Delimiter::None => (Some(list.clone()), Vec::new()),
            value @ [equals, rest @ ..] if is_punct(Some(equals), '=') && is_value(rest) => (None, value.to_vec()),
            [other, ..] => {
                return Err(Mistake::new(other.span(), "expected a list in parentheses, or `=` and a value"));
            }
        };
        Ok(Self { path: stream(&tokens[..length]), last, is_one_name: length == 1, list, value })
    }

    /// The entries of a list.
    pub fn all_in(list: &Group) -> Result<Vec<Self>> {
        let tokens = trees(list.stream());
        let mut entries = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            let end = at + expression_length(&tokens[at..]);
            entries.push(Self::parse(stream(&tokens[at..end]), tokens[at].span())?);
            at = end + 1;
        }
        Ok(entries)
    }

    pub fn is(&self, name: &str) -> bool {
        self.is_one_name && self.last == name
    }

    pub fn is_among(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    /// Whether it is only a path.
    pub fn is_bare(&self) -> bool {
        self.list.is_none() && self.value.is_empty()
    }

    pub fn as_name(&self) -> Option<&Ident> {
        self.is_one_name.then_some(&self.last)
    }
}

impl Attribute {
    pub fn parse(pound: Span, brackets: &Group) -> Result<Self> {
        Ok(Self { pound, brackets: brackets.span(), meta: Meta::parse(brackets.stream(), brackets.span())? })
    }

    /// An attribute with this content.
    pub fn around(content: TokenStream) -> Result<Self> {
        Self::parse(Span::call_site(), &Group::new(Delimiter::Bracket, content))
    }

    /// The paths in an attribute such as `#[derive(A, B)]` or `#[allow(a, b)]`, if it is called `name`.
    pub fn paths_in(&self, name: &str) -> Option<Vec<Meta>> {
        let mut entries = Meta::all_in(self.list.as_ref().filter(|_| self.is(name))?).ok()?;
        entries.retain(Meta::is_bare);
        Some(entries)
    }
}

impl std::ops::Deref for Attribute {
    type Target = Meta;

    fn deref(&self) -> &Meta {
        &self.meta
    }
}

/// The attributes that `tokens` start with, each of which is two tokens.
pub fn leading_attributes(tokens: &[TokenTree]) -> Vec<Result<Attribute>> {
    let mut attrs = Vec::new();
    let mut at = 0;
    while let (true, Some(brackets)) = (is_punct(tokens.get(at), '#'), group_in(tokens.get(at + 1), Delimiter::Bracket))
    {
        attrs.push(Attribute::parse(tokens[at].span(), brackets));
        at += 2;
    }
    attrs
}

impl ToTokens for Meta {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { path, list, value, .. } = self;
        tokens.add(code!(#path #list #(#value)*));
    }
}

impl ToTokens for Attribute {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let brackets = regroup(Delimiter::Bracket, self.brackets, self.meta.to_token_stream());
        let mut pound = proc_macro2::Punct::new('#', proc_macro2::Spacing::Alone);
        pound.set_span(self.pound);
        tokens.add(code!(#pound #brackets));
    }
}
