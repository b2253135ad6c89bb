//! A function's signature.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::types::{check_type, find, split};
use super::{Attribute, Generics, check_pattern, leading_attributes};
use crate::lists::{Append, Gather};
use crate::mistakes::{Mistake, Result};
use crate::syntax::visible_tokens;
use crate::tokens::{as_name, group_in, is_punct, is_word, opened, regroup, starts_with_pair, stream};

#[derive(Clone)]
pub struct Signature {
    /// `const`, `async`, `unsafe`, and `extern` with its ABI.
    pub qualifiers: Vec<TokenTree>,
    pub fn_token: Span,
    pub ident: Ident,
    pub generics: Generics,
    parentheses: Span,
    pub receiver: Option<Receiver>,
    /// The parameters after `self`.
    pub inputs: Vec<Input>,
    arrow: TokenStream,
    pub output: Option<TokenStream>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Shared,
    Exclusive,
    /// By value, or in a box.
    Owned,
}

#[derive(Clone)]
pub struct Receiver {
    attrs: TokenStream,
    /// The `mut` of `mut self`, which only concerns the body.
    pub mutability: Option<TokenTree>,
    /// All that follows that.
    pub rest: TokenStream,
    pub span: Span,
    pub passing: Passing,
}

#[derive(Clone)]
pub struct Input {
    pub attrs: Vec<Attribute>,
    pub pattern: TokenStream,
    /// The variable, if the pattern is one.
    pub name: Option<Ident>,
    colon: TokenTree,
    pub ty: TokenStream,
}

/// How a `&`, a `&'a mut` or the like that `tokens` start with passes what follows, and its length.
fn reference(tokens: &[TokenTree]) -> (Passing, usize) {
    if !is_punct(tokens.first(), '&') {
        return (Passing::Owned, 0);
    }
    let lifetime = match tokens.get(1) {
        Some(TokenTree::Group(fragment)) if fragment.stream().to_string().starts_with('\'') => 1,
        next => 2 * usize::from(is_punct(next, '\'')),
    };
    let length = 1 + lifetime;
    if is_word(tokens.get(length), "mut") { (Passing::Exclusive, length + 1) } else { (Passing::Shared, length) }
}

impl Receiver {
    /// `None` if the parameter is not `self`.
    fn parse(attrs: &[TokenTree], tokens: &[TokenTree]) -> Result<Option<Self>> {
        let (mutability, rest) = tokens.split_at(usize::from(is_word(tokens.first(), "mut")));
        let (mut passing, at) = if mutability.is_empty() { reference(rest) } else { (Passing::Owned, 0) };
        if !is_word(rest.get(at), "self") || starts_with_pair(&rest[at + 1..], ':', ':') {
            return Ok(None);
        }
        match &rest[at + 1..] {
            [] => {}
            [colon, ty @ ..] if at == 0 && is_punct(Some(colon), ':') => {
                passing = reference(type_after(colon, ty)?).0;
            }
            [other, ..] => return Err(Mistake::new(other.span(), "expected `,`")),
        }
        let attrs = stream(attrs);
        let mutability = mutability.first().cloned();
        let span = rest[at].span();
        Ok(Some(Self { attrs, mutability, rest: stream(rest), span, passing }))
    }
}

fn type_after<'a>(before: &TokenTree, ty: &'a [TokenTree]) -> Result<&'a [TokenTree]> {
    if ty.is_empty() {
        return Err(Mistake::new(before.span(), "expected a type after this"));
    }
    check_type(ty).map(|()| ty)
}

impl Input {
    /// `surroundings` is where to point if there are no tokens.
    fn parse(attrs: Vec<Attribute>, tokens: &[TokenTree], surroundings: Span) -> Result<Self> {
        let Some(colon) = find(tokens, ':').filter(|colon| *colon > 0) else {
            let span = tokens.first().map_or(surroundings, TokenTree::span);
            return Err(Mistake::new(span, "expected a name and a type, as in `dt: f32`"));
        };
        let pattern = &tokens[..colon];
        let ty = type_after(&tokens[colon], &tokens[colon + 1..])?;
        check_pattern(pattern, surroundings)?;
        let binding = opened(stream(pattern));
        let modes = usize::from(is_word(binding.first(), "ref"));
        let modes = modes + usize::from(is_word(binding.get(modes), "mut"));
        let is_variable = binding.len() == modes + 1 || is_punct(binding.get(modes + 1), '@');
        let name = as_name(binding.get(modes)).filter(|_| is_variable).cloned();
        Ok(Self { attrs, pattern: stream(pattern), name, colon: tokens[colon].clone(), ty: stream(ty) })
    }
}

impl Signature {
    /// Parses `tokens`, of which the one at `keyword` is `fn`.
    pub fn parse(tokens: &[TokenTree], keyword: usize) -> Result<Self> {
        let expected = |what: &str, rest: &[TokenTree]| {
            Mistake::new(rest.first().unwrap_or(&tokens[tokens.len() - 1]).span(), format!("expected {what}"))
        };
        let rest = &tokens[keyword + 1..];
        let ident = as_name(rest.first()).ok_or_else(|| expected("the function's name", rest))?.clone();
        let mut generics = Generics::default();
        let rest = generics.take_parameters(&rest[1..])?;
        let list = group_in(rest.first(), Delimiter::Parenthesis);
        let list = list.ok_or_else(|| expected("parameters in parentheses", rest))?;
        let (arrow, output) = match generics.take_predicates(&rest[1..])? {
            [] => (TokenStream::new(), None),
            rest if starts_with_pair(rest, '-', '>') => {
                (stream(&rest[..2]), Some(stream(type_after(&rest[1], &rest[2..])?)))
            }
            rest => return Err(expected("`->` and a type, or the body in braces", rest)),
        };
        let qualifiers = tokens[..keyword].to_vec();
        let fn_token = tokens[keyword].span();
        let parentheses = list.span();
        let receiver = None;
        let inputs = Vec::new();
        let mut sig = Self { qualifiers, fn_token, ident, generics, parentheses, receiver, inputs, arrow, output };
        for parameter in split(&visible_tokens(list.stream()), ',') {
            sig.add_parameter(parameter)?;
        }
        Ok(sig)
    }

    fn add_parameter(&mut self, tokens: &[TokenTree]) -> Result<()> {
        let mut attrs = Vec::new();
        for attr in leading_attributes(tokens) {
            attrs.push(attr?);
        }
        let (written_attrs, tokens) = tokens.split_at(2 * attrs.len());
        match Receiver::parse(written_attrs, tokens)? {
            Some(receiver) if self.receiver.is_none() && self.inputs.is_empty() => self.receiver = Some(receiver),
            Some(receiver) => return Err(Mistake::new(receiver.span, "`self` can only be the first parameter")),
            None => self.inputs.push(Input::parse(attrs, tokens, self.parentheses)?),
        }
        Ok(())
    }

    pub fn passing(&self) -> Option<Passing> {
        self.receiver.as_ref().map(|receiver| receiver.passing)
    }

    /// The result's type, unless that is `()`.
    pub fn result(&self) -> Option<&TokenStream> {
        let is_unit = |ty: &TokenStream| match &crate::tokens::trees(ty.clone())[..] {
            [only] => group_in(Some(only), Delimiter::Parenthesis).is_some_and(|tuple| tuple.stream().is_empty()),
            _ => false,
        };
        self.output.as_ref().filter(|ty| !is_unit(ty))
    }

    pub fn is_async(&self) -> bool {
        self.qualifiers.iter().any(|qualifier| is_word(Some(qualifier), "async"))
    }

    /// Removes a qualifier, and returns where it was.
    pub fn remove(&mut self, word: &str) -> Option<Span> {
        let position = self.qualifiers.iter().position(|qualifier| is_word(Some(qualifier), word))?;
        Some(self.qualifiers.remove(position).span())
    }
}

impl ToTokens for Signature {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { qualifiers, ident, generics, arrow, output, .. } = self;
        let inputs = self.inputs.iter();
        let mut parameters =
            inputs.mapped(|Input { attrs, pattern, colon, ty, .. }| code!(#(#attrs)* #pattern #colon #ty));
        if let Some(Receiver { attrs, mutability, rest, .. }) = &self.receiver {
            parameters.insert(0, code!(#attrs #mutability #rest));
        }
        let parameters =
            regroup(Delimiter::Parenthesis, self.parentheses, code_at!(self.parentheses=> #(#parameters),*));
        let declared = generics.declared();
        let bounds = generics.where_clause();
        tokens.add(code_at!(self.fn_token=> #(#qualifiers)* fn #ident #declared #parameters #arrow #output #bounds));
    }
}
