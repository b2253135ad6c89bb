//! Generic parameters and `where` clauses.

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::leading_attributes;
use super::types::{angle_length, check, find, split};
use crate::lists::{Convert, Gather, Set};
use crate::mistakes::{Mistake, Result};
use crate::syntax::visible_tokens;
use crate::tokens::{is_punct, is_word, name_of, opened, stream, words};

#[derive(Clone, Default)]
pub struct Generics {
    /// Lifetimes first.
    pub parameters: Vec<Parameter>,
    pub predicates: Vec<TokenStream>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Lifetime,
    Type,
    Const,
}

#[derive(Clone)]
pub struct Parameter {
    pub kind: Kind,
    pub name: Ident,
    /// `'a`, `T` or `N`.
    pub argument: TokenStream,
    /// What comes before the colon.
    head: TokenStream,
    /// A constant has its type here.
    bounds: Vec<TokenStream>,
    /// With its `=`.
    default: TokenStream,
}

impl Parameter {
    fn parse(tokens: &[TokenTree]) -> Option<Self> {
        let tokens = visible_tokens(stream(tokens));
        let (rest, default) = tokens.split_at(find(&tokens, '=').unwrap_or(tokens.len()));
        let (head, bounds) = rest.split_at(find(rest, ':').unwrap_or(rest.len()));
        let named = &head[2 * leading_attributes(head).len()..];
        // A `macro_rules!` fragment may hold both tokens of a lifetime.
        let named = opened(stream(named));
        let Some(TokenTree::Ident(name)) = named.last() else { return None };
        let (kind, argument) = match named.first() {
            first if is_punct(first, '\'') => (Kind::Lifetime, &named[..]),
            first if is_word(first, "const") => (Kind::Const, &named[1..]),
            _ => (Kind::Type, &named[..]),
        };
        let bounds = split(bounds.get(1..).unwrap_or_default(), '+').iter().mapped(|bound| stream(bound));
        let name = name.clone();
        let argument = stream(argument);
        let head = stream(head);
        let default = stream(default);
        Some(Self { kind, name, argument, head, bounds, default })
    }

    pub fn without_default(&self) -> TokenStream {
        let Self { head, bounds, name, .. } = self;
        if bounds.is_empty() { head.clone() } else { code_at!(name.span()=> #head: #(#bounds)+*) }
    }
}

impl Generics {
    /// Takes the `<..>` that `tokens` may start with, and returns what is left.
    pub fn take_parameters<'a>(&mut self, tokens: &'a [TokenTree]) -> Result<&'a [TokenTree]> {
        if !is_punct(tokens.first(), '<') {
            return Ok(tokens);
        }
        let (list, rest) =
            tokens.split_at(Some(angle_length(tokens)).filter(|length| *length > 0).unwrap_or(tokens.len()));
        check(list, |input| input.parse::<syn::Generics>().map(drop))?;
        for written in split(&list[1..list.len() - 1], ',') {
            let parameter =
                Parameter::parse(written).ok_or_else(|| Mistake::on(&stream(list), "expected parameters"))?;
            let lifetimes = self.parameters.iter().position(|other| other.kind != Kind::Lifetime);
            let position = lifetimes.filter(|_| parameter.kind == Kind::Lifetime).unwrap_or(self.parameters.len());
            self.parameters.insert(position, parameter);
        }
        Ok(rest)
    }

    /// Takes the `where` clause that `tokens` may end with, and returns what is left.
    pub fn take_predicates<'a>(&mut self, tokens: &'a [TokenTree]) -> Result<&'a [TokenTree]> {
        let Some(keyword) = tokens.iter().position(|token| is_word(Some(token), "where")) else { return Ok(tokens) };
        check(&tokens[keyword..], |input| input.parse::<syn::WhereClause>().map(drop))?;
        self.predicates = split(&tokens[keyword + 1..], ',').iter().mapped(|predicate| stream(predicate));
        Ok(&tokens[..keyword])
    }

    pub fn is_empty(&self) -> bool {
        self.parameters.is_empty()
    }

    /// The parameters of these kinds, as arguments.
    pub fn of_kind(&self, kinds: &[Kind]) -> Vec<TokenStream> {
        self.parameters.iter().filtered(|p| kinds.contains(&p.kind)).mapped(|p| p.argument.clone())
    }

    /// `<'a, T: Bound = Default>`
    pub fn declared(&self) -> TokenStream {
        self.in_angles(|parameter| {
            let plain = parameter.without_default();
            let default = &parameter.default;
            code!(#plain #default)
        })
    }

    /// `<'a, T: Bound>`
    pub fn for_impl(&self) -> TokenStream {
        self.in_angles(Parameter::without_default)
    }

    /// The same without the angle brackets, and with a comma after each.
    pub fn listed_for_impl(&self) -> TokenStream {
        let parameters = self.parameters.iter().mapped(Parameter::without_default);
        code!(#(#parameters,)*)
    }

    /// `<'a, T>`
    pub fn arguments(&self) -> TokenStream {
        self.in_angles(|parameter| parameter.argument.clone())
    }

    fn in_angles(&self, write: fn(&Parameter) -> TokenStream) -> TokenStream {
        let Some(first) = self.parameters.first() else { return TokenStream::new() };
        let parameters = self.parameters.iter().mapped(write);
        code_at!(first.name.span()=> <#(#parameters),*>)
    }

    pub fn where_clause(&self) -> TokenStream {
        let predicates = &self.predicates;
        if predicates.is_empty() { TokenStream::new() } else { code!(where #(#predicates),*) }
    }

    /// Those parameters whose names are `used`, with the bounds that mention no others.
    pub fn narrowed_to(&self, used: &Set<String>) -> Self {
        let names = self.parameters.iter().map(|parameter| name_of(&parameter.name));
        let unused: Set<String> = names.filtered(|name| !used.has(name)).list().gather();
        let stands_alone: &dyn Fn(&TokenStream) -> bool = &|bound| !words(bound.clone()).meets(&unused);
        let mut narrowed = Self { parameters: Vec::new(), predicates: self.predicates.clone() };
        narrowed.predicates.retain(stands_alone);
        for parameter in &self.parameters {
            if used.has(&name_of(&parameter.name)) {
                let mut parameter = parameter.clone();
                parameter.bounds.retain(stands_alone);
                narrowed.parameters.push(parameter);
            }
        }
        narrowed
    }
}
