//! Turns a template's text into tokens. The text comes from `stringify!`, so it is well formed.

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::TokenStreamExt;

use super::Hole;

/// The tokens of `text`, with `holes` in the order of the `#name`s.
pub fn fill(text: &str, span: Option<Span>, holes: &[&dyn Hole]) -> TokenStream {
    let span = span.unwrap_or_else(Span::call_site);
    Filler { text, bytes: text.as_bytes(), at: 0, span, holes, next_hole: 0, round: 0 }.group()
}

#[derive(Clone, Copy)]
struct Filler<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
    span: Span,
    holes: &'a [&'a dyn Hole],
    next_hole: usize,
    /// The round of the repetition around the text at hand.
    round: usize,
}

// Users run this unoptimised, so it reads bytes by index, without iterators.
impl<'a> Filler<'a> {
    #[inline(always)]
    fn peek(&self, ahead: usize) -> u8 {
        if self.at + ahead < self.bytes.len() { self.bytes[self.at + ahead] } else { 0 }
    }

    fn group(&mut self) -> TokenStream {
        let mut tokens = TokenStream::new();
        self.rest_of_group(&mut tokens);
        tokens
    }

    /// Adds all up to the closing delimiter, and steps over that.
    fn rest_of_group(&mut self, tokens: &mut TokenStream) {
        while !matches!(self.peek(0), 0 | b')' | b']' | b'}') {
            self.next(tokens);
        }
        self.at += 1;
    }

    fn next(&mut self, tokens: &mut TokenStream) {
        let mut token: TokenTree = match (self.peek(0), self.peek(1)) {
            (b' ' | b'\n', _) => return self.at += 1,
            (b'#', b'(') => return self.repetition(tokens),
            (b'#', next) if is_in_word(next) => {
                self.at += 1;
                self.word();
                self.next_hole += 1;
                return self.holes[self.next_hole - 1].write(self.round, tokens);
            }
            (b'(', _) => self.delimited(Delimiter::Parenthesis),
            (b'[', _) => self.delimited(Delimiter::Bracket),
            (b'{', _) => self.delimited(Delimiter::Brace),
            (b'"' | b'r', _) if self.is_at_string() => TokenTree::Literal(Literal::string(self.string())),
            (b'0'..=b'9', _) => TokenTree::Literal(Literal::usize_unsuffixed(self.word().parse().expect("a number"))),
            (first, _) if is_in_word(first) => return tokens.append(Ident::new(self.word(), self.span)),
            (first, next) => {
                self.at += 1;
                let is_joint = first == b'\'' || matches!(next, b'&' | b'-' | b'.' | b':' | b'<' | b'=' | b'>' | b'|');
                TokenTree::Punct(Punct::new(first as char, if is_joint { Spacing::Joint } else { Spacing::Alone }))
            }
        };
        token.set_span(self.span);
        tokens.append(token);
    }

    fn delimited(&mut self, delimiter: Delimiter) -> TokenTree {
        self.at += 1;
        TokenTree::Group(Group::new(delimiter, self.group()))
    }

    fn word(&mut self) -> &'a str {
        let start = self.at;
        while is_in_word(self.peek(0)) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    fn is_at_string(&self) -> bool {
        matches!([self.peek(0), self.peek(1), self.peek(2)], [b'"', ..] | [b'r', b'"', _] | [b'r', b'#', b'"'])
    }

    /// The content of a string without escapes, or of a raw one, which is what a doc comment has become.
    fn string(&mut self) -> &'a str {
        let (opening, rest) = self.text[self.at..].split_once('"').expect("a string");
        let closing = format!("\"{}", opening.trim_start_matches('r'));
        let (content, _) = rest.split_once(&*closing).expect("the string's end");
        self.at += opening.len() + 1 + content.len() + closing.len();
        content
    }

    /// Adds `#(..)*`, with any separator before the `*`.
    fn repetition(&mut self, tokens: &mut TokenStream) {
        self.at += 2;
        let body = *self;
        self.skip_group();
        let (separator, mut rounds) = (*self, usize::MAX);
        for hole in &self.holes[body.next_hole..self.next_hole] {
            rounds = rounds.min(hole.rounds());
        }
        assert!(rounds < usize::MAX, "a repetition needs a list or an iterator");
        for round in 0..rounds {
            let mut separator = separator;
            while round > 0 && separator.peek(0) != b'*' {
                separator.next(tokens);
            }
            Self { round, ..body }.rest_of_group(tokens);
        }
        while self.peek(0) != b'*' {
            self.at += 1;
        }
        self.at += 1;
    }

    /// Steps over the rest of a group and its holes.
    fn skip_group(&mut self) {
        loop {
            if self.is_at_string() {
                self.string();
            }
            self.at += 1;
            match self.bytes[self.at - 1] {
                b')' | b']' | b'}' => return,
                b'(' | b'[' | b'{' => self.skip_group(),
                b'#' if is_in_word(self.peek(0)) => self.next_hole += 1,
                _ => {}
            }
        }
    }
}

#[inline(always)]
fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_')
}
