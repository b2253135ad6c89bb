//! Splits the braces of a `wait first` or a `wait all` into arms, as those of a `match` would be.

use proc_macro2::{Delimiter, Spacing, Span, TokenTree};

use super::with_arms;
use crate::syntax::expressions::expression_length;
use crate::tokens::{group_in, is_punct, is_word, starts_with_pair};

/// `binding = head => body`.
pub struct WrittenArm<'a> {
    /// That of its first token.
    pub span: Span,
    pub binding: Option<&'a [TokenTree]>,
    pub head: &'a [TokenTree],
    pub body: Option<&'a [TokenTree]>,
}

pub fn split(mut tokens: &[TokenTree]) -> Vec<WrittenArm<'_>> {
    let mut arms = Vec::new();
    while let Some(first) = tokens.first() {
        let arrow = (0..tokens.len()).find(|at| starts_with_pair(&tokens[*at..], '=', '>'));
        let before_arrow = &tokens[..arrow.unwrap_or(tokens.len())];
        let has_word = tokens.len() > 1 && ["on", "until"].iter().any(|word| is_word(Some(first), word));
        let words = usize::from(has_word);
        let (written, rest) = tokens.split_at(words + expression_length(&before_arrow[words..]));

        let body = starts_with_pair(rest, '=', '>').then(|| &rest[2..][..body_length(&rest[2..])]);
        let rest = &rest[body.map_or(0, |body| 2 + body.len())..];
        tokens = &rest[usize::from(is_punct(rest.first(), ','))..];

        let equals = (1..written.len()).find(|at| !has_word && is_assignment(written, *at));
        let head = &written[equals.map_or(0, |at| at + 1)..];
        arms.push(WrittenArm { span: first.span(), binding: equals.map(|at| &written[..at]), head, body });
    }
    arms
}

fn is_assignment(tokens: &[TokenTree], at: usize) -> bool {
    let ends_operator = matches!(&tokens[at - 1], TokenTree::Punct(sign) if sign.spacing() == Spacing::Joint);
    is_punct(tokens.get(at), '=') && !ends_operator && !starts_with_pair(&tokens[at..], '=', '=')
}

/// A body that ends in a block needs no comma.
fn body_length(tokens: &[TokenTree]) -> usize {
    let is_braces = |at: usize| group_in(tokens.get(at), Delimiter::Brace).is_some();
    let is_block_like = is_braces(0)
        || is_punct(tokens.first(), '\'')
        || ["if", "match", "loop", "while", "for", "unsafe"].iter().any(|word| is_word(tokens.first(), word))
        || (is_word(tokens.first(), "wait") && with_arms(&tokens[1..]).is_some());
    let goes_on = |at: usize| match tokens.get(at) {
        Some(TokenTree::Punct(sign)) => ".?=".contains(sign.as_char()),
        other => is_word(other, "else") || is_word(other, "in") || is_braces(at),
    };
    let length = expression_length(tokens);
    (0..length).find(|at| is_block_like && is_braces(*at) && !goes_on(at + 1)).map_or(length, |last| last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::text;
    use crate::tokens::{stream, trees};

    fn arms_of(source: &str) -> Vec<String> {
        let tokens = trees(source.parse().unwrap());
        let show = |tokens: Option<&[TokenTree]>| text(stream(tokens.unwrap_or_default()));
        let arms = split(&tokens).into_iter();
        arms.map(|arm| format!("{}|{}|{}", show(arm.binding), show(Some(arm.head)), show(arm.body))).collect()
    }

    #[test]
    fn a_block_needs_no_comma() {
        let source = "on Hit { power } if power < 3 => if a { 1 } else { 2 } 5.0 => { b } dt = tick => dt,";
        let arms = ["|on Hit { power } if power < 3|if a { 1 } else { 2 }", "|5.0|{ b }", "dt|tick|dt"];
        assert_eq!(arms_of(source), arms);
    }

    #[test]
    fn only_a_lone_equals_sign_binds() {
        let arms = ["|until let Some(a) = b|", "(x, y)|spot()|", "|pause(a) <= b|"];
        assert_eq!(arms_of("until let Some(a) = b, (x, y) = spot(), pause(a) <= b"), arms);
    }
}
