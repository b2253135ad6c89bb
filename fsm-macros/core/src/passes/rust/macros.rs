//! The macros of the standard library, and the ways to read any macro's arguments.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Pat, Token};

use crate::tokens::{as_name, is_punct, name_of, regroup, trees};

/// What a macro of the standard library does. Each computes its arguments in order.
#[derive(Clone, Copy, PartialEq)]
pub enum Standard {
    /// It borrows its arguments.
    Formats,
    /// It calls `write_fmt` on the first, and borrows the others.
    Writes,
    /// It borrows its arguments, and does not return.
    Panics,
    /// It takes its arguments by value, and gives them back.
    Collects,
}

impl Standard {
    pub fn named(name: &str) -> Option<Self> {
        match name.trim_start_matches("debug_") {
            "assert" | "assert_eq" | "assert_ne" => Some(Self::Formats),
            "eprint" | "eprintln" | "format" | "print" | "println" => Some(Self::Formats),
            "write" | "writeln" => Some(Self::Writes),
            "panic" | "todo" | "unimplemented" | "unreachable" => Some(Self::Panics),
            "dbg" | "vec" => Some(Self::Collects),
            _ => None,
        }
    }
}

/// Whether the macro always has a format string, so that `name = value` can be added to its arguments.
pub fn takes_named_arguments(name: &str) -> bool {
    let formats = matches!(Standard::named(name), Some(Standard::Formats | Standard::Writes));
    (formats && !name.contains("assert")) || matches!(name, "format_args" | "panic")
}

/// The names of the macros that `code` calls, at any depth.
pub fn called_in(code: &impl ToTokens) -> Vec<String> {
    let tokens = trees(code.to_token_stream());
    let mut names = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        if let [.., name, bang] = &tokens[..at]
            && is_punct(Some(bang), '!')
        {
            names.extend(as_name(Some(name)).map(name_of));
        }
        names.extend(called_in(&group.stream()));
    }
    names
}

/// The arguments of a macro that is called like a function.
pub fn expression_list(call: &Macro) -> Option<Punctuated<Expr, Token![,]>> {
    call.parse_body_with(Punctuated::parse_terminated).ok()
}

/// The value, the pattern and the guard of a macro that is called like `matches!`.
pub fn value_and_pattern(call: &Macro) -> Option<(Expr, Pat, Option<Expr>)> {
    let parse = |input: ParseStream| {
        let value = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok((value, pattern, guard))
    };
    call.parse_body_with(parse).ok()
}

/// A part of what a macro is given.
pub enum Argument {
    Expression(Box<Expr>),
    Group(Delimiter, Span, Vec<Argument>),
    Token(TokenTree),
}

/// Any macro's arguments, parsed as far as they are expressions. Together they are all of its tokens.
pub fn arguments(call: &Macro) -> Vec<Argument> {
    split.parse2(call.tokens.clone()).unwrap_or_default()
}

/// An expression counts only where it fills the room between two separators.
fn split(input: ParseStream) -> syn::Result<Vec<Argument>> {
    let mut found = Vec::new();
    while !input.is_empty() {
        let may_start = match found.last() {
            Some(Argument::Token(TokenTree::Punct(punct))) => ",;>:=".contains(punct.as_char()),
            Some(Argument::Token(TokenTree::Ident(word))) => word == "if",
            last => last.is_none(),
        };
        let is_named =
            !found.is_empty() && input.peek(syn::Ident) && input.peek2(Token![=]) && !input.peek2(Token![==]);
        let ahead = input.fork();
        let is_expression = may_start
            && !is_named
            && ahead.parse::<Expr>().is_ok()
            && (ahead.is_empty() || ahead.peek(Token![,]) || ahead.peek(Token![;]) || ahead.peek(Token![=>]));
        if is_expression {
            found.push(Argument::Expression(input.parse()?));
            continue;
        }
        found.push(match input.parse()? {
            TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
                Argument::Group(group.delimiter(), group.span(), split.parse2(group.stream())?)
            }
            token => Argument::Token(token),
        });
    }
    Ok(found)
}

impl Argument {
    /// Whether only its words tell which variables it uses, as with a format string.
    pub fn is_text(&self) -> bool {
        !matches!(self, Self::Expression(expr) if !matches!(**expr, Expr::Lit(_)))
    }
}

impl ToTokens for Argument {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Expression(expr) => expr.to_tokens(tokens),
            Self::Group(delimiter, span, arguments) => {
                regroup(*delimiter, *span, quote!(#(#arguments)*)).to_tokens(tokens);
            }
            Self::Token(token) => token.to_tokens(tokens),
        }
    }
}

/// The expressions among `arguments`, at any depth.
pub fn expressions(arguments: &mut [Argument]) -> Vec<&mut Expr> {
    let mut found = Vec::new();
    for argument in arguments {
        match argument {
            Argument::Expression(expr) => found.push(&mut **expr),
            Argument::Group(_, _, inner) => found.extend(expressions(inner)),
            Argument::Token(_) => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;

    fn expressions_of(call: Macro) -> Vec<String> {
        let mut arguments = arguments(&call);
        assert_eq!(quote!(#(#arguments)*).to_string(), call.tokens.to_string());
        expressions(&mut arguments).into_iter().map(|expr| quote!(#expr).to_string()).collect()
    }

    #[test]
    fn the_key_of_a_named_argument_is_no_assignment() {
        assert_eq!(expressions_of(parse_quote!(print!("{n}", n = a + 1))), ["\"{n}\"", "a + 1"]);
    }

    #[test]
    fn expressions_are_found_in_syntax_of_a_macros_own() {
        assert_eq!(expressions_of(parse_quote!(table!(row { hp: a.b, } else => c))), ["a . b", "c"]);
    }

    #[test]
    fn a_pattern_is_told_from_a_list() {
        let call = parse_quote!(matches!(foe, Some(hp) if hp > 0));
        assert!(expression_list(&call).is_none());
        assert!(matches!(value_and_pattern(&call), Some((_, Pat::TupleStruct(_), Some(_)))));
    }
}
