//! Calls of macros. Those of the standard library take their arguments in order, and any other may do anything.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Macro, Token};

use super::super::flow::{Event, Kind, Usage, ValueId};
use super::super::template::Hole;
use super::Walker;
use crate::tokens::name_of;

#[derive(Clone, Copy, PartialEq)]
enum Standard {
    /// It borrows its arguments.
    Formats,
    /// It calls `write_fmt` on the first, and borrows the others.
    Writes,
    /// It borrows its arguments, and does not return.
    Panics,
    /// It takes its arguments by value, and gives them back.
    Collects,
}

fn standard(name: &str) -> Option<Standard> {
    match name.trim_start_matches("debug_") {
        "assert" | "assert_eq" | "assert_ne" | "eprint" | "eprintln" | "format" | "print" | "println" => {
            Some(Standard::Formats)
        }
        "write" | "writeln" => Some(Standard::Writes),
        "panic" | "todo" | "unimplemented" | "unreachable" => Some(Standard::Panics),
        "dbg" | "vec" => Some(Standard::Collects),
        _ => None,
    }
}

/// A macro's arguments, as far as they are expressions.
enum Part {
    Expression(Box<Expr>),
    Group(Delimiter, proc_macro2::Span, Vec<Part>),
    Token(TokenTree),
}

/// An expression counts only where it fills the room between two separators.
fn parts(input: ParseStream) -> syn::Result<Vec<Part>> {
    let mut found = Vec::new();
    while !input.is_empty() {
        let may_start = match found.last() {
            Some(Part::Token(TokenTree::Punct(punct))) => ",;>:=".contains(punct.as_char()),
            Some(Part::Token(TokenTree::Ident(word))) => word == "if",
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
            found.push(Part::Expression(input.parse()?));
            continue;
        }
        found.push(match input.parse()? {
            TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
                Part::Group(group.delimiter(), group.span(), parts.parse2(group.stream())?)
            }
            token => Part::Token(token),
        });
    }
    Ok(found)
}

impl Part {
    /// Whether only its words tell which variables it uses, as with a format string.
    fn is_text(&self) -> bool {
        !matches!(self, Self::Expression(expr) if !matches!(**expr, Expr::Lit(_)))
    }
}

impl ToTokens for Part {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Expression(expr) => expr.to_tokens(tokens),
            Self::Group(delimiter, span, parts) => {
                crate::tokens::regroup(*delimiter, *span, quote!(#(#parts)*)).to_tokens(tokens);
            }
            Self::Token(token) => token.to_tokens(tokens),
        }
    }
}

fn expressions(parts: &mut [Part]) -> Vec<&mut Expr> {
    let mut found = Vec::new();
    for part in parts {
        match part {
            Part::Expression(expr) => found.push(&mut **expr),
            Part::Group(_, _, inner) => found.extend(expressions(inner)),
            Part::Token(_) => {}
        }
    }
    found
}

impl Walker<'_> {
    pub(super) fn macro_expression(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let Expr::Macro(syn::ExprMacro { mac: call, .. }) = expr else { return None };
        let name = name_of(&call.path.segments.last()?.ident);
        let rules = self.local_macros.get(&name).cloned();
        let kind = standard(&name).filter(|_| rules.is_none());
        let mut arguments = parts.parse2(call.tokens.clone()).unwrap_or_default();
        if kind == Some(Standard::Writes)
            && let Some(method) = self.as_write_fmt(call, &name, &mut arguments)
        {
            *expr = method;
            return self.value(expr);
        }
        let written = &call.tokens;
        let written = quote!(#written #rules);
        let (has_whole, fields) = (self.template.has_whole(&written), self.template.fields_in(&written));
        let gap = if has_whole || fields.is_empty() { None } else { self.gap_before() };
        // A standard macro's expressions are walked, which tells their own variables from those around them.
        let mut sources = match kind {
            Some(_) => {
                arguments.iter().filter(|part| part.is_text()).flat_map(|part| self.variables_in(part)).collect()
            }
            None => self.variables_in(&written),
        };
        match kind {
            Some(kind) => sources.extend(self.in_order(kind, expressions(&mut arguments))),
            None if has_whole => {
                for argument in expressions(&mut arguments) {
                    self.node(Event::Whole);
                    self.value_or_place(argument);
                }
                self.node(Event::Whole);
            }
            None => {
                sources.extend(fields.iter().map(|field| self.borrow_field(*field, Usage::Unknown, Kind::Untyped)));
                self.flow.opaque.push(fields);
            }
        }
        if kind.is_some() || has_whole {
            call.tokens = quote!(#(#arguments)*);
        }
        self.cut_at(gap, expr, Hole::Before);
        let result = self.made_from(Kind::Untyped, sources);
        if kind == Some(Standard::Panics) {
            self.last.clear();
        }
        result.filter(|_| matches!(kind, None | Some(Standard::Collects)))
    }

    fn in_order(&mut self, kind: Standard, arguments: Vec<&mut Expr>) -> Vec<ValueId> {
        let walk = |(position, argument)| match kind {
            Standard::Collects => self.value(argument),
            Standard::Writes if position == 0 => self.place(argument, Usage::Unknown),
            _ => self.operand(argument),
        };
        arguments.into_iter().enumerate().filter_map(walk).collect()
    }

    /// An argument that the macro may assign to must stay a place.
    fn value_or_place(&mut self, argument: &mut Expr) {
        self.dropping(|walker| walker.place(argument, Usage::Unknown));
    }

    /// `write!` to a field as the method call that it stands for, if its arguments have to go first.
    fn as_write_fmt(&self, call: &Macro, name: &str, arguments: &mut [Part]) -> Option<Expr> {
        let [Part::Expression(target), _, rest @ ..] = arguments else { return None };
        let rest = quote!(#(#rest)*);
        self.field_of(target).filter(|_| self.template.has_whole(&rest))?;
        let span = call.bang_token.span;
        let mut text = quote_spanned!(span=> ::core::format_args!(#rest));
        if name == "writeln" {
            text = quote_spanned!(span=> ::core::format_args!("{}\n", #text));
        }
        syn::parse2(quote_spanned!(span=> #target.write_fmt(#text))).ok()
    }
}
