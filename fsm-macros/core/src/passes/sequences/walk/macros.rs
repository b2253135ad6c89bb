//! The variables that a macro's arguments use.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, ExprLit, Lit, Macro, Token, parse_quote};

use super::Walker;
use super::variables::Declaration;
use crate::attributes::last_name;
use crate::passes::rust::expressions::as_variable;
use crate::passes::rust::macros::{Standard, expression_list, value_and_pattern};
use crate::passes::sequences::flow::Kind;
use crate::tokens::{format_arguments, generated, is_punct, name_of, regroup, starts_with_pair, trees};

/// Whether a string that is the argument at `position` of the macro `name` may capture variables.
fn may_be_format_string(name: &str, position: usize) -> bool {
    match (name.trim_start_matches("debug_"), Standard::named(name)) {
        ("assert_eq" | "assert_ne", _) => position == 2,
        ("assert", _) | (_, Some(Standard::Writes)) => position == 1,
        ("format_args", _) | (_, Some(Standard::Formats | Standard::Panics)) => position == 0,
        ("cfg" | "concat" | "env" | "include_str" | "option_env", _) | (_, Some(Standard::Collects)) => false,
        (_, None) => true,
    }
}

impl Walker<'_> {
    pub(super) fn macro_call(&mut self, call: &mut Macro) {
        let name = name_of(last_name(&call.path));
        if name == "stringify" {
            return;
        }
        let edits = self.edits;
        let was_in_macro = std::mem::replace(&mut self.is_in_macro, true);
        let arguments = self.aside(|walker| walker.arguments(&name, call));
        self.is_in_macro = was_in_macro;
        if self.edits != edits {
            call.tokens = arguments;
        }
        match Standard::named(&name) {
            Some(Standard::Panics) => {
                // A panic counts as an end, so a `done` after a placeholder is not called unreachable.
                self.result.cut.can_end = true;
                self.last.clear();
            }
            Some(_) => {}
            // It may hide a `return`.
            None => self.result.cut.can_end = true,
        }
    }

    /// Walks the arguments as the first kind of Rust that they parse as.
    fn arguments(&mut self, name: &str, call: &Macro) -> TokenStream {
        if name.ends_with("matches")
            && let Some((mut value, mut pattern, mut guard)) = value_and_pattern(call)
        {
            self.visit_expr_mut(&mut value);
            self.pattern(&mut pattern, &Declaration::of(Kind::Matched));
            guard.iter_mut().for_each(|guard| self.visit_expr_mut(guard));
            let guard = guard.into_iter();
            return quote!(#value, #pattern #(if #guard)*);
        }
        if let Some(mut list) = expression_list(call) {
            self.argument_list(name, &mut list);
            return list.into_token_stream();
        }
        match call.parse_body_with(Block::parse_within) {
            Ok(stmts) => {
                let mut block = Block { brace_token: Default::default(), stmts };
                self.block(&mut block, None);
                block.stmts.iter().map(ToTokens::to_token_stream).collect()
            }
            Err(_) => {
                self.refuse_labels(call.tokens.clone());
                self.unknown_tokens(call.tokens.clone())
            }
        }
    }

    fn argument_list(&mut self, name: &str, list: &mut Punctuated<Expr, Token![,]>) {
        let key = |argument: &Expr| match argument {
            Expr::Assign(named) => as_variable(&named.left).map(name_of),
            _ => None,
        };
        let is_text = |argument: &Expr| matches!(argument, Expr::Lit(ExprLit { lit: Lit::Str(_), .. }));
        // After a format string, `name = value` is no assignment.
        let keys: Vec<_> = list.iter().skip_while(|argument| !is_text(argument)).filter_map(key).collect();
        let mut added = Vec::new();
        for (position, argument) in list.iter_mut().enumerate() {
            let is_named = key(argument).is_some_and(|key| keys.contains(&key));
            match argument {
                Expr::Assign(named) if is_named => self.visit_expr_mut(&mut named.right),
                Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if may_be_format_string(name, position) => {
                    added.extend(self.format_string(&text.token(), &keys));
                }
                _ => self.visit_expr_mut(argument),
            }
        }
        self.edits += added.len();
        list.extend(added);
    }

    /// Notes the variables that a literal would capture, and returns a named argument for each that it cannot reach.
    ///
    /// A reference to a variable is formatted like its value.
    fn format_string(&mut self, literal: &Literal, keys: &[String]) -> Vec<Expr> {
        let mut captured = format_arguments(&literal.to_string());
        captured.sort();
        captured.dedup();
        let argument = |name: &String| {
            let variable = self.variable_named(name)?;
            self.use_variable(variable, literal.span());
            let value = self.uncovered(variable)?;
            let key = Ident::new_raw(name, generated(literal.span()));
            Some(parse_quote!(#key = #value))
        };
        captured.iter().filter(|name| !keys.contains(name)).filter_map(argument).collect()
    }

    /// Takes each word for a variable unless it follows a dot, or looks like a key or a part of a path.
    fn unknown_tokens(&mut self, tokens: TokenStream) -> TokenStream {
        let tokens = trees(tokens);
        let mut added = Vec::new();
        let replaced = tokens.iter().enumerate().map(|(at, token)| {
            let before = &tokens[at.saturating_sub(2)..at];
            let is_member = is_punct(before.last(), '.') && !starts_with_pair(before, '.', '.');
            let is_other = is_member || starts_with_pair(before, ':', ':') || is_punct(before.last(), '\'');
            match token {
                TokenTree::Group(group) => {
                    regroup(group.delimiter(), group.span(), self.unknown_tokens(group.stream())).into()
                }
                TokenTree::Literal(literal) => {
                    added.extend(self.format_string(literal, &[]));
                    literal.to_token_stream()
                }
                TokenTree::Ident(word) if !is_other && !is_punct(tokens.get(at + 1), ':') => {
                    self.mention(word).unwrap_or_else(|| word.to_token_stream())
                }
                _ => token.to_token_stream(),
            }
        });
        let replaced: TokenStream = replaced.collect();
        self.edits += added.len();
        quote!(#replaced #(, #added)*)
    }
}
