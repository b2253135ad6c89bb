//! The pattern after `on`. Its top level names events, and the rest is left to the compiler.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Error, Pat, Result, Token};

use super::Parser;
use super::cursor::{Cursor, parse_all, visible_tokens};
use super::outline::Part;
use crate::tokens::{group_in, is_punct, is_word, name_of, stream};

#[derive(Clone)]
pub struct Pattern {
    pub alternatives: Vec<Alternative>,
}

/// One side of a `|`.
#[derive(Clone)]
pub struct Alternative {
    pub span: Span,
    /// The `name` of `name @ ..`, with its `ref` or `mut`.
    pub binding: Option<TokenStream>,
    /// `None` for `_`.
    pub event: Option<Ident>,
    pub payload: Option<Group>,
}

impl Parser {
    pub(super) fn pattern(&mut self, tokens: &[TokenTree], before: Span) -> Option<Pattern> {
        let mut alternatives = Vec::new();
        self.alternatives(&mut Cursor::new(tokens, before), None, &mut alternatives)?;
        Some(Pattern { alternatives })
    }

    fn alternatives(
        &mut self,
        cursor: &mut Cursor,
        outer: Option<&TokenStream>,
        found: &mut Vec<Alternative>,
    ) -> Option<()> {
        cursor.eat_punct('|');
        loop {
            let start = cursor.position;
            let binding = binding(cursor).or_else(|| outer.cloned());
            match cursor.eat_group(Delimiter::Parenthesis).or_else(|| cursor.eat_group(Delimiter::None)) {
                Some(group) => {
                    let tokens = visible_tokens(group.stream());
                    self.alternatives(&mut Cursor::new(&tokens, group.span()), binding.as_ref(), found)?;
                }
                None => found.push(self.alternative(cursor, binding)?),
            }
            self.note(Part::Pattern, cursor.since(start));
            if cursor.is_empty() {
                return Some(());
            }
            if !cursor.eat_punct('|') {
                self.mistakes.error(cursor.span(), "expected `|` and another event, `if` and a guard, or `=>`");
                return None;
            }
        }
    }

    fn alternative(&mut self, cursor: &mut Cursor, binding: Option<TokenStream>) -> Option<Alternative> {
        if let Some(span) = cursor.eat_word("_") {
            return Some(Alternative { span, binding, event: None, payload: None });
        }
        // The enum's name may be written out, as in a `match`.
        while is_punct(cursor.peek(1), ':') && is_punct(cursor.peek(2), ':') {
            cursor.take(3);
        }
        let Some(event) = cursor.eat_name() else {
            self.mistakes.error(cursor.span(), "expected an event's name, or `_` for any event");
            return None;
        };
        let payload = cursor.eat_group(Delimiter::Parenthesis).or_else(|| cursor.eat_group(Delimiter::Brace));
        if let Some(payload) = payload {
            self.mistakes.ok(check_payload(payload))?;
        }
        Some(Alternative { span: event.span(), binding, event: Some(event), payload: payload.cloned() })
    }
}

/// Checks the patterns for a payload. The compiler would too, but after a slip in one it gives up on the whole machine.
fn check_payload(payload: &Group) -> Result<()> {
    if payload.delimiter() == Delimiter::Brace {
        let event = Ident::new("Event", payload.span());
        return parse_all(&[event.into(), payload.clone().into()], Pat::parse_single).map(drop);
    }
    parse_all(&visible_tokens(payload.stream()), check_patterns)
}

fn check_patterns(input: ParseStream) -> Result<()> {
    while !input.is_empty() {
        let start = input.cursor();
        match Pat::parse_multi_with_leading_vert(input) {
            Err(error) if input.cursor() == start => return Err(Error::new(error.span(), "expected a pattern")),
            other => other?,
        };
        if input.peek(Token![:]) {
            return Err(input.error("remove this type: a pattern has none"));
        }
        if input.parse::<Option<Token![,]>>()?.is_none() && !input.is_empty() {
            return Err(input.error("expected `,`: to test a value, write a guard after `if`"));
        }
    }
    Ok(())
}

fn binding(cursor: &mut Cursor) -> Option<TokenStream> {
    let modes = usize::from(is_word(cursor.peek(0), "ref"));
    let modes = modes + usize::from(is_word(cursor.peek(modes), "mut"));
    let binds = cursor.peek_name(modes).is_some() && is_punct(cursor.peek(modes + 1), '@');
    binds.then(|| stream(&cursor.take(modes + 2)[..=modes]))
}

impl Alternative {
    /// Whether it reads like a variable, which in a `match` takes anything.
    pub fn binds_any_event(&self) -> bool {
        let is_variable = |name: &Ident| !name_of(name).starts_with(char::is_uppercase);
        self.payload.is_none() && self.binding.is_none() && self.event.as_ref().is_some_and(is_variable)
    }

    /// Whether it matches its event whatever the payload.
    pub fn is_irrefutable(&self) -> bool {
        fn accepts_all(tokens: TokenStream) -> bool {
            let tokens = visible_tokens(tokens);
            tokens.iter().enumerate().all(|(at, token)| match token {
                TokenTree::Ident(ident) => {
                    let word = ident.to_string();
                    let is_path = is_punct(tokens.get(at + 1), ':') && is_punct(tokens.get(at + 2), ':');
                    !word.starts_with(char::is_uppercase) && !matches!(&*word, "true" | "false") && !is_path
                }
                TokenTree::Punct(punct) => ",.:@&".contains(punct.as_char()),
                TokenTree::Literal(_) => false,
                TokenTree::Group(_) => {
                    group_in(Some(token), Delimiter::Parenthesis).is_some_and(|tuple| accepts_all(tuple.stream()))
                }
            })
        }
        self.payload.as_ref().is_none_or(|payload| accepts_all(payload.stream()))
    }
}
