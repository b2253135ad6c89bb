//! Checks types with syn, and finds where they end.

use proc_macro2::{Delimiter, Ident, Literal, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser as _};

use crate::mistakes::{Mistake, Result};
use crate::tokens::{is_punct, is_word, opened, regroup, starts_with_pair, stream, trees};

pub fn check_type(tokens: &[TokenTree]) -> Result<()> {
    check(tokens, |input| input.parse::<syn::Type>().map(drop))
}

/// Whether `parser` takes all of `tokens`. An error at their end points at the last one, not at the whole macro.
pub fn check(tokens: &[TokenTree], parser: fn(ParseStream) -> syn::Result<()>) -> Result<()> {
    let Err(error) = parser.parse2(stream(tokens)).or_else(|_| parser.parse2(simplified(tokens))) else {
        return Ok(());
    };
    let message = error.to_string();
    let last = tokens.last().filter(|_| message.starts_with("unexpected end of input"));
    Err(Mistake::new(last.map_or(error.span(), TokenTree::span), message))
}

/// `tokens` with something plain for what only syn's feature `full` can read: constants' values, and `use<..>`.
fn simplified(tokens: &[TokenTree]) -> TokenStream {
    let zero = || TokenTree::from(Literal::u8_unsuffixed(0));
    let mut plain = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at += 1;
        plain.push(match token {
            TokenTree::Group(group) => {
                let mut inner = trees(group.stream());
                match (group.delimiter(), inner.iter().position(|token| is_punct(Some(token), ';'))) {
                    // Braces that come first hold an event's fields.
                    (Delimiter::Brace, _) if at > 1 && !inner.is_empty() => inner = vec![zero()],
                    (Delimiter::Bracket, Some(end)) if super::is_complete(&inner[end + 1..]) => {
                        inner.truncate(end + 1);
                        inner.push(zero());
                    }
                    _ => {}
                }
                regroup(group.delimiter(), group.span(), simplified(&inner))
            }
            _ if is_word(Some(token), "use") && angle_length(&tokens[at..]) > 0 => {
                at += angle_length(&tokens[at..]);
                Ident::new("Sized", token.span()).into()
            }
            _ => token.clone(),
        });
    }
    stream(&plain)
}

/// The length of the `<..>` that `tokens` start with, or 0 if there is none.
pub fn angle_length(tokens: &[TokenTree]) -> usize {
    if !is_punct(tokens.first(), '<') {
        return 0;
    }
    let (mut depth, mut at) = (0, 0);
    while at < tokens.len() {
        depth += usize::from(is_punct(tokens.get(at), '<'));
        depth -= usize::from(is_punct(tokens.get(at), '>'));
        at += if starts_with_pair(&tokens[at..], '-', '>') { 2 } else { 1 };
        if depth == 0 {
            return at;
        }
    }
    0
}

/// The position of the first `wanted` outside angle brackets. A `::` is no `:`.
pub fn find(tokens: &[TokenTree], wanted: char) -> Option<usize> {
    let mut at = 0;
    while at < tokens.len() {
        if starts_with_pair(&tokens[at..], ':', ':') {
            at += 2;
        } else if is_punct(tokens.get(at), wanted) {
            return Some(at);
        } else {
            at += angle_length(&tokens[at..]).max(1);
        }
    }
    None
}

/// The parts of a list that has no expressions at its top level. It may end in a separator.
pub fn split(mut tokens: &[TokenTree], separator: char) -> Vec<&[TokenTree]> {
    let mut parts = Vec::new();
    while !tokens.is_empty() {
        let end = find(tokens, separator).unwrap_or(tokens.len());
        parts.push(&tokens[..end]);
        tokens = &tokens[tokens.len().min(end + 1)..];
    }
    parts
}

/// A path less its generic arguments.
pub fn without_arguments(path: TokenStream) -> TokenStream {
    let tokens = opened(path);
    let mut kept = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let colons = if starts_with_pair(&tokens[at..], ':', ':') { 2 } else { 0 };
        match angle_length(&tokens[at + colons..]) {
            0 => {
                kept.push(tokens[at].clone());
                at += 1;
            }
            length => at += colons + length,
        }
    }
    stream(&kept)
}
