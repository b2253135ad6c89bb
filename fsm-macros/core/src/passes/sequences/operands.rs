//! Parses what a wait waits for.

use proc_macro2::{Delimiter, Ident, Span, TokenTree};
use syn::parse::{ParseStream, Parser as _};
use syn::{Expr, Pat, Result, Token};

use crate::passes::rust::expressions::as_variable;
pub(super) use crate::passes::rust::expressions::conjuncts;
use crate::syntax::waits::{Wait, WaitKind};
use crate::tokens::{regroup, stream};

/// Parses `tokens`, which follow the word at `before`. An error at their end points at the last of them.
fn parse<T>(tokens: &[TokenTree], before: Span, parser: fn(ParseStream) -> Result<T>) -> Result<T> {
    let group = regroup(Delimiter::Parenthesis, tokens.last().map_or(before, TokenTree::span), stream(tokens));
    let in_group = |input: ParseStream| {
        let content;
        syn::parenthesized!(content in input);
        let parsed = parser(&content)?;
        let message = "expected `;` here to end the `wait`, or `,` to end an arm";
        if content.is_empty() { Ok(parsed) } else { Err(content.error(message)) }
    };
    in_group.parse2(group.into())
}

/// The delay, the condition or the call.
pub fn expression(wait: &Wait) -> Result<Expr> {
    parse(&wait.operand, wait.kind_word.unwrap_or(wait.keyword), |input| input.parse())
}

pub(super) fn event_pattern(wait: &Wait) -> Result<Pat> {
    parse(&wait.operand, wait.keyword, Pat::parse_multi_with_leading_vert)
}

pub(super) fn guard(wait: &Wait) -> Result<Option<Expr>> {
    wait.guard.as_ref().map(|guard| parse(guard, wait.keyword, |input| input.parse())).transpose()
}

/// What an arm binds its result to, with its type if that is written.
pub(super) fn binding(wait: &Wait) -> Result<Option<Pat>> {
    let typed = |input: ParseStream| {
        let pattern = Pat::parse_single(input)?;
        let Some(colon_token) = input.parse::<Option<Token![:]>>()? else { return Ok(pattern) };
        Ok(Pat::Type(syn::PatType { attrs: Vec::new(), pat: Box::new(pattern), colon_token, ty: input.parse()? }))
    };
    wait.binding.as_ref().map(|binding| parse(binding, wait.keyword, typed)).transpose()
}

/// The first mistake in a wait without arms. After this, none of the above can fail for its kind.
pub fn check(wait: &Wait) -> Result<()> {
    binding(wait)?;
    match wait.kind {
        WaitKind::Delay | WaitKind::Call | WaitKind::Until => expression(wait).map(drop),
        WaitKind::On => event_pattern(wait).and_then(|_| guard(wait)).map(drop),
        WaitKind::Tick | WaitKind::First | WaitKind::All => Ok(()),
    }
}

/// The name that `expr` calls, if it calls one.
pub fn called_name(expr: &Expr) -> Option<&Ident> {
    if let Expr::Call(call) = expr { as_variable(&call.func) } else { None }
}
