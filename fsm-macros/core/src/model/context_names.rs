//! The names by which the user's code reaches the context.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Expr;
use syn::visit::{self, Visit};

use super::{CodeId, Model, Term, Trigger};
use crate::mixins::outer_names::{MARK, replace_names};
use crate::passes::rust::macros::{expression_list, takes_named_arguments};
use crate::signatures::Passing;
use crate::tokens::{as_generated, format_arguments, generated, is_punct, name_of, words};

/// The variables that hold the context in one `Code`.
///
/// Code that came through another `macro_rules!` than they did would not see them, so each mention takes their hygiene.
pub(super) struct ContextNames(Vec<Ident>);

impl ContextNames {
    pub fn of(model: &Model, code: CodeId) -> Self {
        let mut variables = model.code[code].site.context.clone().unwrap_or_default();
        let is_mentioned = |variable: &Ident| words(&model.code[code].written).contains(&name_of(variable));
        variables.retain(|variable| is_mentioned(variable) && !is_bound_by_event(model, code, variable));
        Self(variables)
    }

    fn named(&self, name: &str) -> Option<&Ident> {
        self.0.iter().find(|variable| name_of(variable) == name)
    }

    /// Whether `group` mentions any of them.
    pub fn is_in(&self, group: &Group) -> bool {
        self.0.iter().any(|variable| words(group).contains(&name_of(variable)))
    }

    pub fn word(&self, word: &Ident) -> Ident {
        let mut word = word.clone();
        if let Some(variable) = self.named(&name_of(&word)) {
            word.set_span(word.span().resolved_at(variable.span()));
        }
        word
    }

    /// A format string has one hygiene for all that it captures, so this serves one that captures only the context.
    pub fn literal(&self, literal: &Literal) -> Literal {
        let captured = captures(literal);
        let mut literal = literal.clone();
        let variables: Option<Vec<_>> = captured.iter().map(|name| self.named(name)).collect();
        if let Some(variable) = variables.unwrap_or_default().first() {
            literal.set_span(literal.span().resolved_at(variable.span()));
        }
        literal
    }

    /// What to add to the arguments of `name!`, for a format string that captures the context and other variables.
    pub fn named_arguments(&self, name: &Ident, arguments: &[TokenTree]) -> Vec<Term> {
        let format =
            arguments.iter().find_map(|token| if let TokenTree::Literal(text) = token { Some(text) } else { None });
        let captured = format.filter(|_| takes_named_arguments(&name_of(name))).map(captures).unwrap_or_default();
        let is_given = |variable: &Ident| {
            arguments.windows(2).any(|pair| *variable == pair[0].to_string() && is_punct(pair.get(1), '='))
        };
        let variables = captured.iter().filter_map(|name| self.named(name)).filter(|variable| !is_given(variable));
        let variables: Vec<_> = variables.collect();
        if variables.is_empty() || captured.iter().all(|name| self.named(name).is_some()) {
            return Vec::new();
        }
        let comma = (!is_punct(arguments.last(), ',')).then(|| quote!(,));
        // A key of the macro's own keeps lints from asking for the shorter form.
        let keys = variables.iter().map(|variable| Ident::new(&name_of(variable), generated(variable.span())));
        quote!(#comma #(#keys = #variables),*).into_iter().map(Term::Token).collect()
    }
}

/// `code`, with the names that a mixin's arguments brought into it safe from its locals.
///
/// A part of the context keeps its marked name, by which it is bound as well. A function is no local either.
/// Any other name means nothing outside the mixin, so it is left to mean the local.
pub(super) fn with_outer_names(model: &Model, receiver: Option<Span>, code: TokenStream) -> TokenStream {
    if !words(&code).iter().any(|word| word.starts_with(MARK)) {
        return code;
    }
    let mut bindings = BTreeMap::new();
    let written = code.clone();
    let code = replace_names(code, &mut |word, is_called| {
        let name = name_of(word).strip_prefix(MARK)?.to_owned();
        let Some(part) = model.context.iter().find(|part| name_of(&part.name) == name) else {
            let span = if is_called { Span::mixed_site().located_at(word.span()) } else { word.span() };
            return Some(Ident::new(&name, span));
        };
        // A function has the context as its parameters.
        let word = as_generated(word);
        let Some(parameter) = receiver.map(|receiver| Ident::new(&name, word.span().resolved_at(receiver))) else {
            return Some(word);
        };
        if !declares(&quote!({ #written }), &parameter) {
            return Some(parameter);
        }
        let value = match Passing::of(&part.ty) {
            Passing::Exclusive => quote!(&mut *#parameter),
            Passing::Shared => quote!(#parameter),
            Passing::Owned => quote!(__fsm::copy_of::<_>(&#parameter)),
        };
        bindings.insert(name, quote!(let #word = #value;));
        Some(word)
    });
    bindings.into_values().chain([code]).collect()
}

fn captures(literal: &Literal) -> BTreeSet<String> {
    let names = format_arguments(&literal.to_string()).into_iter();
    names.filter(|name| name.starts_with(|first: char| !first.is_ascii_digit())).collect()
}

/// Whether `code` belongs to a transition whose pattern has a variable of this name, which hides the context.
fn is_bound_by_event(model: &Model, code: CodeId, name: &Ident) -> bool {
    model.transitions_of(model.code[code].site.state).any(|(_, transition)| {
        let (Trigger::On(alternatives) | Trigger::Buffer(alternatives, _)) = &transition.trigger else { return false };
        let arguments = transition.target.iter().flat_map(|target| &target.arguments);
        let binds = |written: &super::Alternative| {
            words(&written.binding).contains(&name_of(name)) || words(&written.payload).contains(&name_of(name))
        };
        arguments.chain(&transition.guard).chain(&transition.action).any(|own| *own == code)
            && alternatives.iter().any(|(_, written)| binds(written))
    })
}

/// Whether the expression `code` may declare a variable `name`, as a closure's parameter for one.
pub(super) fn declares(code: &TokenStream, name: &Ident) -> bool {
    struct Declarations<'a> {
        name: &'a Ident,
        is_found: bool,
    }

    impl Visit<'_> for Declarations<'_> {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.is_found |= pattern.ident == *self.name;
            visit::visit_pat_ident(self, pattern);
        }

        fn visit_macro(&mut self, call: &syn::Macro) {
            match expression_list(call) {
                Some(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
                None => self.is_found |= words(&call.tokens).contains(&name_of(self.name)),
            }
        }
    }

    let mut declarations = Declarations { name, is_found: false };
    if let Ok(expr) = syn::parse2::<Expr>(code.clone()) {
        declarations.visit_expr(&expr);
    }
    declarations.is_found
}
