//! `fn` items.

use proc_macro2::{Delimiter, TokenTree};
use syn::parse::{Parse, ParseStream, Parser as _};
use syn::{Attribute, Error, FnArg, Pat, Receiver, Result, Signature, Token, Visibility};

use super::cursor::{Cursor, length_before_body, outside_angles, parse_all};
use super::{Function, Parser};
use crate::tokens::{as_name, group_in, is_word};

/// The position of `fn`, if only qualifiers such as `const` come before it.
pub fn function_keyword(cursor: &Cursor) -> Option<usize> {
    let mut at = 0;
    for qualifier in ["const", "async", "unsafe", "extern"] {
        at += usize::from(is_word(cursor.peek(at), qualifier));
    }
    let has_abi =
        at > 0 && is_word(cursor.peek(at - 1), "extern") && matches!(cursor.peek(at), Some(TokenTree::Literal(_)));
    Some(at + usize::from(has_abi)).filter(|at| is_word(cursor.peek(*at), "fn"))
}

impl Parser {
    /// Takes a function whose `fn` is `keyword` tokens ahead.
    pub(super) fn function(
        &mut self,
        cursor: &mut Cursor,
        keyword: usize,
        attrs: Vec<Attribute>,
        vis: Visibility,
    ) -> Option<Function> {
        let sig = self.mistakes.ok(signature(cursor.take(length_before_body(cursor.rest())), keyword));
        let body = cursor.eat_group(Delimiter::Brace).cloned();
        let mut sig = sig?;
        self.note_types(&sig);
        let Some(body) = body else {
            self.mistakes.error(sig.ident.span(), format!("`{}` needs a body in braces", sig.ident));
            return None;
        };
        let switched_on = |mut input| {
            if let FnArg::Typed(typed) = &mut input {
                typed.attrs = self.apply_cfg(std::mem::take(&mut typed.attrs))?;
            }
            Some(input)
        };
        sig.inputs = sig.inputs.into_iter().filter_map(switched_on).collect();
        Some(Function { attrs, vis, sig, body, order: self.items_seen })
    }
}

/// Parses `tokens`, of which the one at `keyword` is `fn`. The common slips get plainer messages than syn's.
fn signature(tokens: &[TokenTree], keyword: usize) -> Result<Signature> {
    let expected =
        |what: &str, at: usize| Error::new(tokens[at.min(tokens.len() - 1)].span(), format!("expected {what}"));
    as_name(tokens.get(keyword + 1)).ok_or_else(|| expected("the function's name", keyword + 1))?;
    let parameters = outside_angles(tokens).find_map(|at| group_in(tokens.get(at), Delimiter::Parenthesis));
    let parameters = parameters.ok_or_else(|| expected("parameters in parentheses", keyword + 2))?;
    let sig = parse_all(tokens, |input| {
        let sig = input.parse()?;
        if input.is_empty() { Ok(sig) } else { Err(input.error("expected `->` and a type, or the body in braces")) }
    });
    let mut slip = None;
    // Any other error in the list is in `sig` too.
    _ = (|input: ParseStream| find_slip(input).map(|found| slip = found)).parse2(parameters.stream());
    slip.map_or(sig, Err)
}

/// The first parameter that lacks a name or a type, or is a `self` out of place.
fn find_slip(input: ParseStream) -> Result<Option<Error>> {
    let mut is_first = true;
    while !input.is_empty() {
        input.call(Attribute::parse_outer)?;
        let ahead = input.fork();
        let objection = match input.fork().parse::<Receiver>() {
            Ok(receiver) => (!is_first).then_some((receiver.self_token.span, "`self` can only be the first parameter")),
            Err(_) if Pat::parse_single(&ahead).is_ok() && ahead.peek(Token![:]) => None,
            Err(_) => Some((input.span(), "expected a name and a type, as in `dt: f32`")),
        };
        if let Some((span, message)) = objection {
            return Ok(Some(Error::new(span, message)));
        }
        FnArg::parse(input)?;
        input.parse::<Token![,]>()?;
        is_first = false;
    }
    Ok(None)
}
