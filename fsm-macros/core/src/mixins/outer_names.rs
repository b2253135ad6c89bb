//! Keeps a mixin's locals from capturing the names in its arguments.
//!
//! Hygiene cannot, since the mixin's own code must see the machine's context. So a name that both have is marked in
//! the argument, and the model then gives it the meaning that it has outside the mixin, if it has one.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::tokens::{group_in, is_punct, is_variable_in_pattern, is_word, name_of, regroup, starts_with_pair, trees};

pub const MARK: &str = "__outer_";

/// The marked form of `name`, with its span.
pub fn marked(name: &Ident) -> Ident {
    Ident::new(&format!("{MARK}{}", name_of(name)), name.span())
}

/// `code`, with what `replace` gives for each word that may be a variable or a function, and whether it is called.
pub fn replace_names(code: TokenStream, replace: &mut dyn FnMut(&Ident, bool) -> Option<Ident>) -> TokenStream {
    let tokens = trees(code);
    let one = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => regroup(group.delimiter(), group.span(), replace_names(group.stream(), replace)),
        TokenTree::Ident(word) if is_name(&tokens[..at], &tokens[at + 1..]) => {
            replace(word, group_in(tokens.get(at + 1), Delimiter::Parenthesis).is_some())
                .map_or_else(|| token.clone(), Into::into)
        }
        _ => token.clone(),
    };
    tokens.iter().enumerate().map(one).collect()
}

/// Whether a word between these tokens is no member, key, label or part of a path, and is not being declared as an
/// item.
pub fn is_name(before: &[TokenTree], after: &[TokenTree]) -> bool {
    let last_two = &before[before.len().saturating_sub(2)..];
    let is_member = is_punct(before.last(), '.') && !starts_with_pair(last_two, '.', '.');
    let is_item = ["fn", "sequence", "mixin", "with"].iter().any(|word| is_word(before.last(), word));
    let is_macro = is_punct(after.first(), '!') && !starts_with_pair(after, '!', '=');
    let is_in_path = starts_with_pair(last_two, ':', ':') || is_punct(after.first(), ':');
    !(is_member || is_item || is_macro || is_in_path || is_punct(before.last(), '\''))
}

/// The names that `items` seem to declare as locals. One too many costs nothing.
pub fn declared_in(items: TokenStream) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    collect(&trees(items), &mut found);
    found
}

fn collect(tokens: &[TokenTree], found: &mut BTreeSet<String>) {
    for (at, token) in tokens.iter().enumerate() {
        let rest = &tokens[at + 1..];
        let up_to = |is_end: &dyn Fn(Option<&TokenTree>) -> bool| {
            &rest[..rest
                .iter()
                .position(|token| is_end(Some(token)) || is_punct(Some(token), ';'))
                .unwrap_or(rest.len())]
        };
        let pattern = match token {
            TokenTree::Group(group) => {
                collect(&trees(group.stream()), found);
                continue;
            }
            TokenTree::Ident(word) if word == "let" => up_to(&|token| is_punct(token, '=')),
            TokenTree::Ident(word) if word == "for" => up_to(&|token| is_word(token, "in")),
            TokenTree::Ident(word) if word == "on" => up_to(&|token| is_word(token, "if") || is_punct(token, '=')),
            TokenTree::Ident(word) if word == "sequence" => up_to(&|token| group_in(token, Delimiter::Brace).is_some()),
            _ if opens_closure(&tokens[..at], token) => up_to(&|token| is_punct(token, '|')),
            _ if starts_with_pair(&tokens[at..], '=', '>') => arm_pattern(&tokens[..at]),
            _ => continue,
        };
        add_variables(pattern, found);
    }
}

fn opens_closure(before: &[TokenTree], token: &TokenTree) -> bool {
    let follows_operand = match before.last() {
        Some(TokenTree::Punct(sign)) => sign.as_char() == '|',
        other => other.is_some() && !is_word(other, "move"),
    };
    is_punct(Some(token), '|') && !follows_operand
}

/// The pattern or the binding of the arm whose `=>` follows `before`.
fn arm_pattern(before: &[TokenTree]) -> &[TokenTree] {
    let ends_item = |at: &usize| {
        let token = before.get(*at);
        let is_block =
            group_in(token, Delimiter::Brace).is_some() && at + 1 < before.len() && !is_word(before.get(at + 1), "if");
        is_punct(token, ',') || is_punct(token, ';') || is_block
    };
    let head = &before[(0..before.len()).rfind(ends_item).map_or(0, |at| at + 1)..];
    let ends_pattern = |token| ["if", "when", "after", "every", "until"].iter().any(|word| is_word(Some(token), word));
    &head[..head.iter().position(ends_pattern).unwrap_or(head.len())]
}

fn add_variables(pattern: &[TokenTree], found: &mut BTreeSet<String>) {
    for (at, token) in pattern.iter().enumerate() {
        let has_type = is_punct(pattern.get(at + 1), ':') && !starts_with_pair(&pattern[at + 1..], ':', ':');
        match token {
            TokenTree::Group(group) => add_variables(&trees(group.stream()), found),
            TokenTree::Ident(name) if has_type || is_variable_in_pattern(&pattern[at..]) => {
                _ = found.insert(name_of(name))
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_pattern_declares_but_no_use_does() {
        let items = "on Hit(a) if world.ok() => { let (b, Foe { c }) = used; }
            when level > 2 => Up;
            sequence walk(d: Pace) { for e in list { match x { Some(f) if y => list.map(|g| g | z) } } }
            fn update(&mut self, world: &mut World) {}";
        let declared = declared_in(items.parse().unwrap());
        assert_eq!(Vec::from_iter(declared.iter().filter(|name| *name != "on")), ["a", "b", "c", "d", "e", "f", "g"]);
    }
}
