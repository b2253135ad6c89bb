//! What newcomers write for a change of state, where the compiler would only say that it expected something else.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::Parser;
use super::cursor::Cursor;
use crate::text::text;
use crate::tokens::{as_name, group_in, is_punct, is_word, regroup, starts_with_pair, stream, trees};

impl Parser {
    /// Reports and replaces each statement `goto State` or `push State` in `code`.
    pub(super) fn without_bare_moves(&mut self, code: &Group) -> Group {
        let tokens = trees(code.stream());
        let mut mended = Vec::new();
        let mut has_changed = false;
        let mut at = 0;
        while at < tokens.len() {
            let before = &tokens[..at];
            let length = bare_move_length(&tokens[at..]).filter(|_| starts_statement(before));
            mended.push(match (&tokens[at], length) {
                (word, Some(length)) => {
                    let target = text(stream(&tokens[at + 1..at + length]));
                    has_changed = true;
                    let message = format!("in code this is a method: write `self.{word}({target})`");
                    self.mistakes.placeholder(syn::Error::new(word.span(), message))
                }
                // A macro may have a language of its own.
                (TokenTree::Group(group), _) if !is_punct(before.last(), '!') => {
                    let errors = self.mistakes.error_count();
                    let inner = self.without_bare_moves(group);
                    has_changed |= self.mistakes.error_count() > errors;
                    inner.into()
                }
                (other, _) => other.clone(),
            });
            at += length.unwrap_or(1);
        }
        match has_changed.then(|| regroup(code.delimiter(), code.span(), stream(&mended))) {
            Some(TokenTree::Group(mended)) => mended,
            _ => code.clone(),
        }
    }

    /// Reports and takes a target that is written as code: `goto X`, `self.goto(X)`, `push(X)` or `pop()`.
    pub(super) fn refuses_code_as_target(&mut self, cursor: &mut Cursor) -> bool {
        let rest = cursor.rest();
        let start = if is_word(rest.first(), "self") && is_punct(rest.get(1), '.') { 2 } else { 0 };
        let Some(word) = ["goto", "push", "pop"].into_iter().find(|word| is_word(rest.get(start), word)) else {
            return false;
        };
        let (target, length) = match (group_in(rest.get(start + 1), Delimiter::Parenthesis), bare_move_length(rest)) {
            (Some(arguments), _) => (arguments.stream(), start + 2),
            (None, Some(length)) if word == "goto" => (stream(&rest[1..length]), length),
            _ => return false,
        };
        let advice = match word {
            "pop" => "pop".to_owned(),
            "push" => format!("push {}", name_or_example(target)),
            _ => name_or_example(target),
        };
        self.mistakes.error_on(stream(cursor.take(length)), format!("a target is not code: write `{advice}`"));
        true
    }
}

fn name_or_example(target: TokenStream) -> String {
    if target.is_empty() { "State".to_owned() } else { text(target) }
}

/// The length of `goto State(arguments)` or `push State`, if `tokens` start with that. Two names in a row are no Rust.
fn bare_move_length(tokens: &[TokenTree]) -> Option<usize> {
    let is_move = is_word(tokens.first(), "goto") || is_word(tokens.first(), "push");
    let has_arguments = group_in(tokens.get(2), Delimiter::Parenthesis).is_some();
    (is_move && as_name(tokens.get(1)).is_some()).then_some(2 + usize::from(has_arguments))
}

fn starts_statement(before: &[TokenTree]) -> bool {
    before.is_empty()
        || is_punct(before.last(), ';')
        || group_in(before.last(), Delimiter::Brace).is_some()
        || starts_with_pair(&before[before.len().saturating_sub(2)..], '=', '>')
}
