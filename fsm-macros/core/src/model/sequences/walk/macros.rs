//! The variables that a macro's arguments use.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, ExprLit, Lit, Macro, Pat, Token};

use super::variables::{Declaration, as_variable};
use super::{Enclosure, Walker};
use crate::attributes::last_name;
use crate::model::sequences::flow::Kind;
use crate::tokens::{format_arguments, is_punct, name_of, regroup, starts_with_pair, trees};

const NEVER_RETURN: [&str; 4] = ["panic", "todo", "unimplemented", "unreachable"];

impl Walker<'_> {
    pub(super) fn macro_call(&mut self, call: &mut Macro) {
        let (name, edits) = (name_of(last_name(&call.path)), self.edits);
        if name == "stringify" {
            return;
        }
        self.enclosed(Enclosure::Macro, |walker| {
            let arguments = walker.arguments(&name, call);
            if walker.edits != edits {
                call.tokens = arguments;
            }
        });
        if NEVER_RETURN.contains(&&*name) {
            self.last.clear();
        }
    }

    /// Walks the arguments as the first kind of Rust that they parse as.
    fn arguments(&mut self, name: &str, call: &Macro) -> TokenStream {
        if name.ends_with("matches")
            && let Ok((mut value, mut pattern, mut guard)) = call.parse_body_with(value_and_pattern)
        {
            self.visit_expr_mut(&mut value);
            self.pattern(&mut pattern, &Declaration::of(Kind::Matched));
            guard.iter_mut().for_each(|guard| self.visit_expr_mut(guard));
            let guard = guard.into_iter();
            return quote!(#value, #pattern #(if #guard)*);
        }
        if let Ok(mut list) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            self.argument_list(&mut list);
            return list.into_token_stream();
        }
        match call.parse_body_with(Block::parse_within) {
            Ok(stmts) => {
                let mut block = Block { brace_token: Default::default(), stmts };
                self.block(&mut block, None);
                block.stmts.iter().map(ToTokens::to_token_stream).collect()
            }
            Err(_) => self.unknown_tokens(call.tokens.clone()),
        }
    }

    fn argument_list(&mut self, list: &mut Punctuated<Expr, Token![,]>) {
        let key = |argument: &Expr| {
            if let Expr::Assign(named) = argument { as_variable(&named.left).map(name_of) } else { None }
        };
        let is_text = |argument: &Expr| matches!(argument, Expr::Lit(ExprLit { lit: Lit::Str(_), .. }));
        // After a format string, `name = value` is no assignment.
        let keys: Vec<_> = list.iter().skip_while(|argument| !is_text(argument)).filter_map(key).collect();
        for argument in list {
            let is_named = key(argument).is_some_and(|key| keys.contains(&key));
            match argument {
                Expr::Assign(named) if is_named => self.visit_expr_mut(&mut named.right),
                Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => {
                    *argument = Expr::Verbatim(self.format_string(text.token(), &keys).into_token_stream());
                }
                _ => self.visit_expr_mut(argument),
            }
        }
    }

    /// Notes the variables that a literal would capture. A reference to one is formatted like the value.
    fn format_string(&mut self, literal: Literal, keys: &[String]) -> Literal {
        let mut text = literal.to_string();
        for captured in format_arguments(&text).into_iter().filter(|name| !keys.contains(name)) {
            let Some(variable) = self.variable_named(&captured) else { continue };
            self.use_variable(variable, literal.span());
            let written = self.result.flow.variables[variable].name.clone();
            let name = name_of(&self.name_at(variable, &written));
            for (before, after) in [("{", "}"), ("{", ":"), (":", "$"), (".", "$"), ("<", "$"), (">", "$"), ("^", "$")]
            {
                let (old, new) = (format!("{before}{captured}{after}"), format!("{before}{name}{after}"));
                text = text.split("{{").map(|part| part.replace(&old, &new)).collect::<Vec<_>>().join("{{");
            }
        }
        match text.parse::<Literal>() {
            Ok(mut renamed) if text != literal.to_string() => {
                renamed.set_span(literal.span());
                renamed
            }
            _ => literal,
        }
    }

    /// Takes each word for a variable unless it follows a dot, or looks like a key or a part of a path.
    fn unknown_tokens(&mut self, tokens: TokenStream) -> TokenStream {
        let tokens = trees(tokens);
        let replaced = tokens.iter().enumerate().map(|(at, token)| {
            let (before, after) = (&tokens[at.saturating_sub(2)..at], tokens.get(at + 1));
            let is_member = is_punct(before.last(), '.') && !starts_with_pair(before, '.', '.');
            let is_other = is_member || starts_with_pair(before, ':', ':') || is_punct(before.last(), '\'');
            match token {
                TokenTree::Group(group) => {
                    regroup(group.delimiter(), group.span(), self.unknown_tokens(group.stream())).into()
                }
                TokenTree::Literal(literal) => self.format_string(literal.clone(), &[]).into_token_stream(),
                TokenTree::Ident(word) if !is_other && !is_punct(after, ':') => {
                    self.mention(word).unwrap_or_else(|| word.to_token_stream())
                }
                _ => token.to_token_stream(),
            }
        });
        replaced.collect()
    }
}

/// The arguments of `matches!`.
fn value_and_pattern(input: ParseStream) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}
