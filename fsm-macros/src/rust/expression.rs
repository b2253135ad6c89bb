//! The top level of an expression: where it ends, whether it is complete, and whether it has operators.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::types::angle_length;
use crate::tokens::{group_in, is_operand, is_punct, starts_with_pair, trees};

#[derive(Default)]
struct Outline {
    /// The tokens before the first comma that is not in a closure's parameters or in generic arguments.
    length: usize,
    after_operand: bool,
    /// Whether it may end here though no operand came last, as after `1..` or `return`.
    may_end: bool,
    /// How many words such as `if` and `match` wait for their braces.
    open_heads: usize,
    /// Whether this is between `let` and `=`, or `for` and `in`.
    in_pattern: bool,
    /// Whether there is one outside those heads.
    has_operator: bool,
    /// Whether it is an item, a type or a `let`.
    is_no_expression: bool,
    /// Whether the last operator is `<`. A `>` can follow that in a type, but not in an expression.
    after_less: bool,
    is_malformed: bool,
}

/// The length of the first expression of a list.
pub fn expression_length(tokens: &[TokenTree]) -> usize {
    Outline::of(tokens).length
}

/// Whether `tokens` are one expression that does not stop short.
pub fn is_complete(tokens: &[TokenTree]) -> bool {
    Outline::of(tokens).is_all_of(tokens)
}

/// Whether a fragment from `macro_rules!` would bind differently if the compiler lost its invisible group.
pub fn needs_parentheses(fragment: TokenStream) -> bool {
    let tokens = trees(fragment);
    let outline = Outline::of(&tokens);
    outline.has_operator && !outline.is_no_expression && outline.is_all_of(&tokens)
}

impl Outline {
    fn of(tokens: &[TokenTree]) -> Self {
        let mut outline = Self::default();
        while outline.length < tokens.len() && !is_punct(tokens.get(outline.length), ',') {
            let rest = &tokens[outline.length..];
            let could_end = std::mem::take(&mut outline.may_end) || outline.after_operand;
            let (length, is_operand) = match &rest[0] {
                TokenTree::Punct(punct) => outline.punctuation(punct.as_char(), rest),
                // Even a keyword names a member after a dot.
                TokenTree::Ident(_) if follows_dot(&tokens[..outline.length]) => (1, true),
                TokenTree::Ident(word) => outline.word(&word.to_string(), rest),
                other => {
                    let is_block =
                        could_end && !outline.in_pattern && group_in(Some(other), Delimiter::Brace).is_some();
                    outline.open_heads -= usize::from(is_block && outline.open_heads > 0);
                    (1, true)
                }
            };
            let is_word_or_literal = matches!(rest[0], TokenTree::Ident(_) | TokenTree::Literal(_)) && length == 1;
            outline.is_malformed |= outline.after_operand && is_operand && is_word_or_literal;
            outline.length = tokens.len().min(outline.length + length);
            outline.after_operand = is_operand;
        }
        outline
    }

    fn is_all_of(&self, tokens: &[TokenTree]) -> bool {
        self.length == tokens.len()
            && (self.after_operand || self.may_end)
            && self.open_heads == 0
            && !self.is_malformed
    }

    /// How many tokens start with this word, and whether they end an operand.
    fn word(&mut self, word: &str, tokens: &[TokenTree]) -> (usize, bool) {
        match word {
            "as" => return self.typed(1, tokens),
            "if" | "match" | "while" => self.open_heads += 1,
            "for" if !is_punct(tokens.get(1), '<') => (self.open_heads, self.in_pattern) = (self.open_heads + 1, true),
            "let" => (self.is_no_expression, self.in_pattern) = (self.is_no_expression || self.open_heads == 0, true),
            "in" => self.in_pattern = false,
            "fn" | "impl" | "struct" | "enum" | "trait" => self.is_no_expression = true,
            "return" | "break" | "continue" => self.may_end = true,
            _ => {}
        }
        (1, is_segment(word))
    }

    /// The same for punctuation.
    fn punctuation(&mut self, first: char, tokens: &[TokenTree]) -> (usize, bool) {
        let is_pair = |second| starts_with_pair(tokens, first, second);
        let length = match (first, self.after_operand) {
            ('?', after_operand) => return (1, after_operand),
            ('\'', _) => {
                (self.may_end, self.is_malformed) = (true, self.is_malformed || self.after_operand);
                return (2, false);
            }
            ('#', _) => return (1 + usize::from(group_in(tokens.get(1), Delimiter::Bracket).is_some()), false),
            (':', _) => return (1, false),
            ('.', _) if is_pair('.') && starts_with_pair(&tokens[1..], '.', '=') => 3,
            ('|', _) if self.in_pattern => 1,
            ('.', _) if !is_pair('.') => return (1, false),
            ('!', true) if !is_pair('=') => return (1, false),
            ('<', false) if angle_length(tokens) > 0 => return (angle_length(tokens), true),
            ('-', _) if is_pair('>') => return self.typed(2, tokens),
            ('|', false) => tokens[1..].iter().position(|token| is_punct(Some(token), '|')).map_or(1, |end| end + 2),
            _ if is_pair(first) => 2,
            _ => 1,
        };
        self.may_end = first == '.' && length == 2;
        self.in_pattern &= first != '=';
        self.has_operator |= self.open_heads == 0;
        self.is_malformed |=
            first == ';' || (!self.after_operand && matches!(first, '+' | '/' | '%' | '^' | '<' | '>'));
        self.is_no_expression |= first == '>' && length == 1 && self.after_less;
        self.after_less = first == '<' && length == 1 && self.open_heads == 0;
        (length, false)
    }

    /// The same for `as` or `->`, which is `at` tokens long, and the path in the type after it.
    fn typed(&mut self, mut at: usize, tokens: &[TokenTree]) -> (usize, bool) {
        self.has_operator |= self.open_heads == 0;
        let mut has_name = false;
        while let Some(token) = tokens.get(at) {
            let rest = &tokens[at..];
            let arguments = angle_length(&tokens[at..]);
            (at, has_name) = match token {
                _ if arguments > 0 && !starts_with_pair(rest, '<', '=') => (at + arguments, true),
                _ if starts_with_pair(rest, ':', ':') => (at + 2, false),
                _ if has_name => break,
                TokenTree::Ident(word) => (at + 1, is_segment(&word.to_string())),
                TokenTree::Group(_) => (at + 1, true),
                TokenTree::Punct(punct) if punct.as_char() == '\'' => (at + 2, false),
                TokenTree::Punct(punct) if !matches!(punct.as_char(), '&' | '*' | '!') => break,
                _ => (at + 1, false),
            };
        }
        (at, has_name)
    }
}

/// Whether `word` can be a value or part of a path. `gen` can before the edition of 2024.
pub fn is_segment(word: &str) -> bool {
    is_operand(word) || matches!(word, "crate" | "$crate" | "gen")
}

fn follows_dot(before: &[TokenTree]) -> bool {
    is_punct(before.last(), '.') && !starts_with_pair(&before[before.len().saturating_sub(2)..], '.', '.')
}
