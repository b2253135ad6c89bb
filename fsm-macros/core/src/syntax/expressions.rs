//! Where users' expressions end. They stay as tokens, since they may be half-typed, so syn only reads their top level.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::Expr;
use syn::parse::{ParseStream, Parser as _};

use super::cursor::{Cursor, visible_tokens};
use crate::tokens::{is_punct, is_word, regroup, stream, trees};

/// `tokens` with nothing in their groups that could fail to parse.
fn outline(tokens: &[TokenTree]) -> TokenStream {
    let emptied = |token: &TokenTree| match token {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::Parenthesis => quote!(()),
            Delimiter::Brace => quote!({}),
            Delimiter::Bracket => quote!([any]),
            Delimiter::None => token.clone().into(),
        },
        _ => token.clone().into(),
    };
    tokens.iter().map(emptied).collect()
}

/// Whether `tokens` are one expression that does not stop short.
pub fn is_complete(tokens: &[TokenTree]) -> bool {
    syn::parse2::<Expr>(outline(tokens)).is_ok()
}

/// The length of the first expression of a list. Closures and generic arguments may hold commas of their own.
pub fn expression_length(tokens: &[TokenTree]) -> usize {
    let mut commas = (0..tokens.len()).filter(|&at| is_punct(tokens.get(at), ','));
    commas.find(|&comma| !takes_last_comma(&tokens[..=comma])).unwrap_or(tokens.len())
}

/// Whether the expression that `tokens` start with goes on past the comma that they end with.
fn takes_last_comma(tokens: &[TokenTree]) -> bool {
    let may_open_list = |token| is_punct(Some(token), '<') || is_punct(Some(token), '|');
    let takes_all = |input: ParseStream| {
        _ = input.parse::<Expr>();
        Ok(input.parse::<TokenStream>()?.is_empty())
    };
    tokens.iter().any(may_open_list) && takes_all.parse2(outline(tokens)).unwrap_or(false)
}

/// Whether a fragment from `macro_rules!` would bind differently if the compiler lost its invisible group.
pub fn needs_parentheses(fragment: TokenStream) -> bool {
    use Expr::{Assign, Binary, Cast, Closure, Range, RawAddr, Reference, Unary};
    matches!(
        syn::parse2(outline(&trees(fragment))),
        Ok(Assign(_) | Binary(_) | Cast(_) | Closure(_) | Range(_) | RawAddr(_) | Reference(_) | Unary(_))
    )
}

/// An expression's tokens. One that stops short is put in parentheses that point at its last token, so that the
/// compiler's error does too, and not at whatever generated code comes next.
pub fn expression_from(tokens: &[TokenTree]) -> TokenStream {
    let leads_on = |token| ["if", "match", "as", "else"].iter().any(|word| is_word(Some(token), word));
    match tokens.last() {
        Some(last) if (matches!(last, TokenTree::Punct(_)) || tokens.iter().any(leads_on)) && !is_complete(tokens) => {
            regroup(Delimiter::Parenthesis, last.span(), stream(tokens)).into()
        }
        _ => stream(tokens),
    }
}

/// The expressions of a list, each still as its tokens.
pub fn split_expressions(list: &Group) -> Vec<TokenStream> {
    let tokens = visible_tokens(list.stream());
    let mut cursor = Cursor::new(&tokens, list.span());
    let mut expressions = Vec::new();
    while !cursor.is_empty() {
        expressions.push(expression_from(cursor.listed_expression()));
        cursor.eat_punct(',');
    }
    expressions
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lex(source: &str) -> Vec<TokenTree> {
        trees(source.parse().unwrap())
    }

    #[test]
    fn an_expression_keeps_its_own_commas_even_when_half_typed() {
        let whole = ["a < b", "a | b", "|x, y: Map<A, B>| x | y", "f::<A, B>()", "x as Map<A, B>", "<A as B<C, D>>::E"];
        let half_typed = ["|a, b| a.", "a < b +", "f(self.).g::<A, B>()"];
        for text in whole.into_iter().chain(half_typed) {
            assert_eq!(expression_length(&lex(&format!("{text} , a > b | c, d"))), lex(text).len(), "{text}");
        }
    }

    #[test]
    fn an_expression_that_lacks_a_part_is_seen() {
        for text in ["a +", "a &&", "a.", "a as", "a as &", "if a", "if a {} else", "match a", "a ..=", "|a|", "< {}"] {
            assert!(!is_complete(&lex(text)), "{text}");
        }
        assert!(is_complete(&lex("if a { self. } else { b[] }")));
    }

    #[test]
    fn only_operators_get_parentheses() {
        let needs = |text| needs_parentheses(stream(&lex(text)));
        assert_eq!(["1 + 2", "-a", "a as u8", "|a| a"].map(needs), [true; 4]);
        assert_eq!(["f(a + b)", "Vec<u8>", "Map<A, B>", "List<T>::Item", "let a = b + c"].map(needs), [false; 5]);
    }
}
