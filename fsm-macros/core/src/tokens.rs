//! Questions about tokens and names that every stage asks.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;

/// What rust-analyzer puts at the cursor when it asks for completions.
pub const COMPLETION_MARKER: &str = "raCompletionMarker";

/// A span that points at the user's token but belongs to the macro, which keeps lints off generated code.
pub fn generated(user: Span) -> Span {
    Span::call_site().located_at(user)
}

/// The user's name as part of generated code: it points at their token, but no lint blames them for it.
pub fn as_generated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(generated(name.span()));
    name
}

/// Whether `tokens`, which are the rest of a pattern, start with a variable.
pub fn is_variable_in_pattern(tokens: &[TokenTree]) -> bool {
    let [TokenTree::Ident(name), rest @ ..] = tokens else { return false };
    let after = rest.first();
    let leads_on = is_punct(after, ':') || is_punct(after, '!') || matches!(after, Some(TokenTree::Group(_)));
    !name_of(name).starts_with(char::is_uppercase) && !is_keyword(&name.to_string()) && !leads_on
}

/// Whether there is one at any depth of `pattern`.
pub fn has_variable_in_pattern(pattern: TokenStream) -> bool {
    let tokens = trees(pattern);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => has_variable_in_pattern(group.stream()),
        _ => is_variable_in_pattern(&tokens[at..]),
    })
}

/// The name without `r#`.
pub fn name_of(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").map(str::to_owned).unwrap_or(name)
}

pub fn is_camel_case(ident: &Ident) -> bool {
    let name = name_of(ident);
    let screaming = name.len() > 1 && !name.chars().any(char::is_lowercase);
    name.starts_with(char::is_uppercase) && !screaming
}

pub fn snake_case(ident: &Ident) -> String {
    let letters: Vec<char> = name_of(ident).chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let after_word = at > 0 && !letters[at - 1].is_uppercase() && letters[at - 1] != '_';
        let ends_acronym =
            at > 0 && letters[at - 1].is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (after_word || ends_acronym) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// Whether `word` cannot be the name of something.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum \
        extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
        static struct super trait true try type typeof unsafe unsized use virtual where while yield $crate";
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    SET.contains(word)
}

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

pub fn is_word(token: Option<&TokenTree>, wanted: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == wanted)
}

/// Whether `tokens` start with an operator of two characters, such as `=>`.
pub fn starts_with_pair(tokens: &[TokenTree], first: char, second: char) -> bool {
    matches!(tokens.first(), Some(TokenTree::Punct(p)) if p.as_char() == first && p.spacing() == Spacing::Joint)
        && is_punct(tokens.get(1), second)
}

pub fn group_in(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

pub fn regroup(delimiter: Delimiter, span: Span, content: TokenStream) -> TokenTree {
    let mut group = Group::new(delimiter, content);
    group.set_span(span);
    group.into()
}

/// `tokens`, all of them pointing at `span`.
pub fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let one = |mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respan(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(one).collect()
}

pub fn trees(tokens: TokenStream) -> Vec<TokenTree> {
    tokens.into_iter().collect()
}

/// The span of the first token.
pub fn span_of(tokens: &impl ToTokens) -> Span {
    tokens.to_token_stream().into_iter().next().map_or_else(Span::call_site, |first| first.span())
}

/// The token, if it can name something in any edition.
pub fn as_name(token: Option<&TokenTree>) -> Option<&Ident> {
    match token {
        Some(TokenTree::Ident(name)) if name == "gen" || !is_keyword(&name.to_string()) => Some(name),
        _ => None,
    }
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

/// Every identifier that may name a variable or a type in `tokens`, those in format strings included.
pub fn words(tokens: impl ToTokens) -> BTreeSet<String> {
    fn collect(tokens: TokenStream, found: &mut BTreeSet<String>) {
        let mut dots = 0;
        for token in tokens {
            match &token {
                TokenTree::Ident(ident) if dots != 1 => drop(found.insert(name_of(ident))),
                TokenTree::Group(group) => collect(group.stream(), found),
                TokenTree::Literal(literal) => found.extend(format_arguments(&literal.to_string())),
                _ => {}
            }
            dots = if is_punct(Some(&token), '.') { dots + 1 } else { 0 };
        }
    }
    let mut found = BTreeSet::new();
    collect(tokens.into_token_stream(), &mut found);
    found
}

/// Whether one of `wanted` is an identifier anywhere in `tokens`.
pub fn has_word(tokens: TokenStream, wanted: &[&str]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => wanted.contains(&&*word.to_string()),
        TokenTree::Group(group) => has_word(group.stream(), wanted),
        _ => false,
    })
}

/// The names that a literal would capture if it were a format string.
pub fn format_arguments(literal: &str) -> Vec<String> {
    if !literal.contains('{') {
        return Vec::new();
    }
    let text = literal.replace("{{", "");
    let mut names = Vec::new();
    for (at, _) in text.match_indices('{') {
        let Some((placeholder, _)) = text[at + 1..].split_once('}') else { break };
        if placeholder.contains('{') {
            continue;
        }
        let (value, format) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        names.push(value.trim().to_owned());
        // A width or a precision is a name before a `$`, and may follow the flag `0`.
        let mut name = String::new();
        for letter in format.chars() {
            match letter {
                '$' => names.push(std::mem::take(&mut name).trim_start_matches('0').to_owned()),
                _ if letter.is_alphanumeric() || letter == '_' => name.push(letter),
                _ => name.clear(),
            }
        }
    }
    names
}

/// Replaces each `word` in a type. As a lifetime or with generic arguments it is left for the compiler to refuse.
pub fn replace_word(ty: TokenStream, word: &str, replacement: &impl Fn(&TokenTree) -> TokenStream) -> TokenStream {
    let tokens = trees(ty);
    let one = |(at, token): (usize, &TokenTree)| {
        let after_colons = if starts_with_pair(&tokens[at + 1..], ':', ':') { at + 3 } else { at + 1 };
        let is_misused = is_punct(tokens[..at].last(), '\'') || is_punct(tokens.get(after_colons), '<');
        match token {
            TokenTree::Group(group) => {
                regroup(group.delimiter(), group.span(), replace_word(group.stream(), word, replacement)).into()
            }
            _ if is_word(Some(token), word) && !is_misused => replacement(token),
            _ => TokenStream::from(token.clone()),
        }
    };
    tokens.iter().enumerate().map(one).collect()
}

/// Whether there is a `name!(..)` in `tokens`, at any depth.
pub fn calls_macro(tokens: TokenStream) -> bool {
    let mut after_name = false;
    let mut after_bang = false;
    for token in tokens {
        if matches!(&token, TokenTree::Group(group) if after_bang || calls_macro(group.stream())) {
            return true;
        }
        after_bang = after_name && is_punct(Some(&token), '!');
        after_name = match &token {
            TokenTree::Ident(name) => !is_keyword(&name.to_string()),
            other => matches!(other, TokenTree::Group(fragment) if fragment.delimiter() == Delimiter::None),
        };
    }
    false
}

/// Whether an expression or a type can end with `word`.
pub fn is_operand(word: &str) -> bool {
    !is_keyword(word) || matches!(word, "self" | "Self" | "super" | "true" | "false" | "_")
}
