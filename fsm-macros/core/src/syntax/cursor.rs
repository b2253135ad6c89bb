//! Walks the top level of a token list, without looking into bodies.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser as _};
use syn::{Error, Result};

use super::expressions::expression_length;
use crate::tokens::{as_name, group_in, is_keyword, is_operand, is_punct, is_word, starts_with_pair, stream};

/// The words that start an item.
pub const ITEM_WORDS: [&str; 18] = [
    "state",
    "region",
    "initial",
    "field",
    "keep",
    "fn",
    "on",
    "when",
    "after",
    "component",
    "with",
    "events",
    "priority",
    "context",
    "clock",
    "queue",
    "output",
    "derive",
];

/// More words that start an item. They are ordinary names anywhere else, even at the end of a list.
pub const CONTEXTUAL_WORDS: [&str; 8] = ["buffer", "journal", "sequence", "final", "done", "every", "stack", "mixin"];

#[derive(Clone)]
pub struct Cursor<'a> {
    tokens: &'a [TokenTree],
    pub position: usize,
    /// Where to point when there is no token to point at.
    surroundings: Span,
}

/// The top level of `tokens`, without the invisible groups that `macro_rules!` puts around anything but expressions
/// and types.
pub fn visible_tokens(tokens: TokenStream) -> Vec<TokenTree> {
    let mut visible = Vec::new();
    for token in tokens {
        if let Some(group) = group_in(Some(&token), Delimiter::None) {
            let inner = visible_tokens(group.stream());
            let starts_item = ["pub", "fn", "struct"].iter().any(|word| is_word(inner.first(), word));
            if inner.len() <= 1 || starts_item || is_punct(inner.first(), '#') {
                visible.extend(inner);
                continue;
            }
        }
        visible.push(token);
    }
    visible
}

/// Parses all of `tokens` with syn. An error at their end points at the last one, not at the whole macro.
pub fn parse_all<T>(tokens: &[TokenTree], parser: impl FnOnce(ParseStream) -> Result<T>) -> Result<T> {
    parser.parse2(stream(tokens)).map_err(|error| match tokens.last() {
        Some(last) if error.to_string().starts_with("unexpected end of input") => Error::new(last.span(), error),
        _ => error,
    })
}

/// The positions in a signature or a type that lie outside all angle brackets.
pub fn outside_angles(tokens: &[TokenTree]) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    (0..tokens.len()).filter(move |&at| {
        let is_outside = depth == 0;
        if is_punct(tokens.get(at), '<') {
            depth += 1;
        } else if is_punct(tokens.get(at), '>') && !starts_with_pair(&tokens[at.saturating_sub(1)..], '-', '>') {
            depth = depth.saturating_sub(1);
        }
        is_outside
    })
}

/// The length of the head of a `fn` or a `struct`, which ends at its braces or at a `;`.
pub fn length_before_body(tokens: &[TokenTree]) -> usize {
    let is_braces = |at: usize| group_in(tokens.get(at), Delimiter::Brace).is_some();
    let ends_macro = |at: usize| at >= 2 && is_punct(tokens.get(at - 1), '!') && as_name(tokens.get(at - 2)).is_some();
    // A constant in braces is followed by more generic arguments, or by their end. Without this test, a `<` that is
    // never closed would take the following items too.
    let is_argument = |at: usize| is_punct(tokens.get(at + 1), ',') || is_punct(tokens.get(at + 1), '>');
    let is_inside_angles = |at: usize| outside_angles(&tokens[..=at]).last() != Some(at);
    let is_body = |at: usize| is_braces(at) && !ends_macro(at) && !(is_argument(at) && is_inside_angles(at));
    (0..tokens.len()).find(|&at| is_body(at) || is_punct(tokens.get(at), ';')).unwrap_or(tokens.len())
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [TokenTree], surroundings: Span) -> Self {
        Self { tokens, position: 0, surroundings }
    }

    pub fn rest(&self) -> &'a [TokenTree] {
        &self.tokens[self.position..]
    }

    pub fn is_empty(&self) -> bool {
        self.position == self.tokens.len()
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a TokenTree> {
        self.tokens.get(self.position + ahead)
    }

    /// The next token's span, or else the last one's.
    pub fn span(&self) -> Span {
        self.peek(0).map_or_else(|| self.last_span(), TokenTree::span)
    }

    pub fn last_span(&self) -> Span {
        self.tokens[..self.position].last().map_or(self.surroundings, TokenTree::span)
    }

    /// What has been taken since `start`, an earlier position.
    pub fn since(&self, start: usize) -> &'a [TokenTree] {
        &self.tokens[start..self.position]
    }

    pub fn take(&mut self, count: usize) -> &'a [TokenTree] {
        let taken = &self.rest()[..count.min(self.rest().len())];
        self.position += taken.len();
        taken
    }

    pub fn eat_punct(&mut self, wanted: char) -> bool {
        is_punct(self.peek(0), wanted) && !self.take(1).is_empty()
    }

    pub fn eat_pair(&mut self, first: char, second: char) -> bool {
        starts_with_pair(self.rest(), first, second) && !self.take(2).is_empty()
    }

    pub fn eat_word(&mut self, wanted: &str) -> Option<Span> {
        is_word(self.peek(0), wanted).then(|| self.take(1)[0].span())
    }

    pub fn eat_group(&mut self, delimiter: Delimiter) -> Option<&'a Group> {
        group_in(self.peek(0), delimiter).inspect(|_| self.position += 1)
    }

    pub fn peek_name(&self, ahead: usize) -> Option<&'a Ident> {
        match self.peek(ahead) {
            Some(TokenTree::Ident(ident)) if !is_keyword(&ident.to_string()) => Some(ident),
            _ => None,
        }
    }

    pub fn eat_name(&mut self) -> Option<Ident> {
        self.peek_name(0).cloned().inspect(|_| self.position += 1)
    }

    /// The name in `'name:`.
    fn peek_label(&self, ahead: usize) -> Option<&'a Ident> {
        let is_label = is_punct(self.peek(ahead), '\'') && is_punct(self.peek(ahead + 2), ':');
        self.peek_name(ahead + 1).filter(|_| is_label)
    }

    pub fn eat_label(&mut self) -> Option<Ident> {
        self.peek_label(0).cloned().inspect(|_| self.position += 3)
    }

    /// Takes tokens until `stop` accepts what is left, or the item ends.
    pub fn until(&mut self, mut stop: impl FnMut(&[TokenTree]) -> bool) -> &'a [TokenTree] {
        let start = self.position;
        while !self.is_empty() && !stop(self.rest()) && !self.at_end_of_item(self.position > start) {
            self.position += 1;
        }
        &self.tokens[start..self.position]
    }

    /// Whether the item ends here: at its `;`, or at the next item if that was left out or written as a comma.
    fn at_end_of_item(&self, has_taken_some: bool) -> bool {
        let follows_operand = || match &self.tokens[self.position - 1] {
            TokenTree::Ident(ident) => is_operand(&ident.to_string()),
            TokenTree::Punct(punct) => punct.as_char() == '>' && self.peek_name(1).is_some(),
            _ => true,
        };
        match self.peek(0) {
            Some(TokenTree::Punct(punct)) if punct.as_char() == ';' => true,
            Some(TokenTree::Punct(punct)) if punct.as_char() == ',' => self.peek(1).is_none() || self.starts_item(1),
            _ => has_taken_some && self.starts_item(0) && follows_operand(),
        }
    }

    pub fn starts_item(&self, ahead: usize) -> bool {
        match self.peek(ahead) {
            Some(TokenTree::Ident(ident)) => match &*ident.to_string() {
                "pub" => true,
                "fn" => self.peek_name(ahead + 1).is_some(),
                // Two operands in a row cannot belong to one expression or type.
                word if CONTEXTUAL_WORDS.contains(&word) => {
                    self.peek_name(ahead + 1).is_some() || matches!(self.peek(ahead + 1), Some(TokenTree::Literal(_)))
                }
                word => ITEM_WORDS.contains(&word) && !matches!(self.peek(ahead + 1), Some(TokenTree::Punct(_)) | None),
            },
            token => is_punct(token, '#') || (self.peek_label(ahead).is_some() && self.starts_item(ahead + 3)),
        }
    }

    /// Takes a type, which ends at an `=` or a `,` outside its angle brackets.
    pub fn type_tokens(&mut self) -> &'a [TokenTree] {
        let item = self.rest();
        let ends_type = |at: &usize| ['=', ',', ';'].iter().any(|end| is_punct(item.get(*at), *end));
        let end = outside_angles(item).find(ends_type).unwrap_or(item.len());
        self.until(|rest| rest.len() == item.len() - end)
    }

    /// Takes an expression that ends at a comma. Closures and generic arguments may hold commas of their own.
    pub fn listed_expression(&mut self) -> &'a [TokenTree] {
        self.take(expression_length(self.rest()))
    }

    /// Skips what is left of an item that makes no sense.
    pub fn skip_item(&mut self) {
        if self.starts_item(0) {
            return;
        }
        self.until(|rest| group_in(rest.first(), Delimiter::Brace).is_some());
        self.eat_group(Delimiter::Brace);
        let _ = self.eat_punct(';') || self.eat_punct(',');
    }
}
