//! A text as its tokens and what lies between them.

use std::borrow::Cow;
use std::ops::Range;

use proc_macro2::{LexError, Span, TokenStream, TokenTree};

/// Positions in a list of tokens.
pub type Tokens = Range<usize>;

/// Each bracket and each sign is a token of its own, `$crate` is one, and doc comments are comments.
pub struct Source<'a> {
    pub text: &'a str,
    pub stream: TokenStream,
    bytes: Vec<Range<usize>>,
}

/// A token or a comment, with the whitespace before it.
#[derive(Clone, Copy)]
pub struct Atom<'a> {
    pub space: &'a str,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Result<Self, LexError> {
        let mut source = Self { text, stream: text.parse()?, bytes: Vec::new() };
        source.add(source.stream.clone());
        Ok(source)
    }

    /// Finds each token after the one before it, since asking every span for its bytes is several times slower.
    fn add(&mut self, stream: TokenStream) {
        let mut trees = stream.into_iter();
        while let Some(tree) = trees.next() {
            match tree {
                TokenTree::Group(group) => {
                    self.add_token(1);
                    self.add(group.stream());
                    self.add_token(1);
                }
                // A doc comment comes as an attribute, which ends with its brackets.
                TokenTree::Punct(sign) if sign.as_char() == '#' && is_comment(&self.text[sign.span().byte_range()]) => {
                    trees.find(|tree| matches!(tree, TokenTree::Group(_)));
                }
                TokenTree::Punct(_) => self.add_token(1),
                word => self.add_token(word.to_string().len()),
            }
        }
    }

    fn add_token(&mut self, length: usize) {
        let mut rest = &self.text[self.bytes.last().map_or(0, |last| last.end)..];
        loop {
            rest = rest.trim_start_matches(is_space);
            if !is_comment(rest) {
                break;
            }
            rest = &rest[comment_length(rest)..];
        }
        let start = self.text.len() - rest.len();
        match self.bytes.last_mut() {
            Some(last) if &self.text[last.start..start + length] == "$crate" => last.end = start + length,
            _ => self.bytes.push(start..start + length),
        }
    }

    pub fn all(&self) -> Tokens {
        0..self.bytes.len()
    }

    /// The text of a token, which is empty past the end.
    pub fn token(&self, at: usize) -> &'a str {
        self.bytes.get(at).map_or("", |bytes| &self.text[bytes.clone()])
    }

    /// The token at `distance` before the one `at`, which is empty before the start.
    pub fn before(&self, at: usize, distance: usize) -> &'a str {
        at.checked_sub(distance).map_or("", |at| self.token(at))
    }

    /// The tokens from the start of `first` to the end of `last`.
    pub fn between(&self, first: Span, last: Span) -> Tokens {
        let position = |byte| self.bytes.partition_point(|token| token.start < byte);
        position(first.byte_range().start)..position(last.byte_range().end)
    }

    pub fn bytes(&self, tokens: &Tokens) -> Range<usize> {
        self.bytes[tokens.start].start..self.bytes[tokens.end - 1].end
    }

    pub fn slice(&self, tokens: &Tokens) -> &'a str {
        &self.text[self.bytes(tokens)]
    }

    /// The bracket that closes the one at `open`.
    pub fn closing(&self, open: usize) -> usize {
        let mut depth = 0;
        let is_closing = |&at: &usize| {
            depth += i32::from(matches!(self.token(at), "(" | "[" | "{"));
            depth -= i32::from(matches!(self.token(at), ")" | "]" | "}"));
            depth == 0
        };
        (open..self.bytes.len()).find(is_closing).unwrap_or(open)
    }

    /// Counted from 1.
    pub fn line(&self, at: usize) -> usize {
        self.text[..self.bytes[at].start].matches('\n').count() + 1
    }

    /// The whitespace and comments before a token.
    pub fn gap(&self, at: usize) -> &'a str {
        let start = at.checked_sub(1).map_or(0, |previous| self.bytes[previous].end);
        &self.text[start..self.bytes[at].start]
    }

    /// The comments before a token, and then the token.
    pub fn atoms_up_to(&self, at: usize) -> impl Iterator<Item = Atom<'a>> + use<'a> {
        let mut gap = Some(self.gap(at));
        let token = self.token(at);
        std::iter::from_fn(move || {
            let whole = gap.take()?;
            let (space, rest) = whole.split_at(whole.find('/').unwrap_or(whole.len()));
            if rest.is_empty() {
                return Some(Atom { space, text: token });
            }
            let (text, rest) = rest.split_at(comment_length(rest));
            gap = Some(rest);
            Some(Atom { space, text })
        })
    }

    pub fn has_comment_before(&self, at: usize) -> bool {
        self.gap(at).contains('/')
    }

    pub fn has_comment_among(&self, tokens: &Tokens) -> bool {
        tokens.clone().skip(1).any(|at| self.has_comment_before(at))
    }

    /// The text of some tokens, with each gap among them replaced.
    pub fn with_gaps(&self, tokens: &Tokens, replace: impl Fn(&str) -> String) -> String {
        let rest = tokens.clone().skip(1).map(|at| replace(self.gap(at)) + self.token(at));
        std::iter::once(self.token(tokens.start).to_owned()).chain(rest).collect()
    }
}

/// Rust also skips the marks of writing direction, and a byte-order mark.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}' | '\u{feff}')
}

pub fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

/// `text` with a script's `#!` line, which is not made of tokens, as a comment of the same length.
pub fn without_shebang(text: &str) -> Cow<'_, str> {
    match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => format!("// {}", rest.get(1..).unwrap_or_default()).into(),
        _ => text.into(),
    }
}

/// `text` with ranges replaced, which are in order.
pub fn splice(text: &str, replacements: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let mut spliced = String::new();
    let mut copied = 0;
    for (range, replacement) in replacements {
        spliced += &text[copied..range.start];
        spliced += &replacement;
        copied = range.end;
    }
    spliced + &text[copied..]
}

/// `text` without whitespace at the ends of its lines, apart from the last.
pub fn trim_line_ends(text: &str) -> String {
    let Some((lines, last)) = text.rsplit_once('\n') else { return text.to_owned() };
    lines.split('\n').map(str::trim_end).chain([last]).collect::<Vec<_>>().join("\n")
}

/// The length of the comment that `text` starts with. Block comments nest.
fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.lines().next().unwrap_or(text).trim_end().len();
    }
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 && at < text.len() {
        (at, depth) = match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}
