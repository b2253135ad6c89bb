//! The pattern after `on`, which is written twice: for the guard and for the action.
//!
//! A variable that only the other copy uses must not be called unused, so it is made the macro's own.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::lower::class::Class;
use crate::model::{Alternative, Transition};
use crate::tokens::{as_generated, is_punct, is_variable_in_pattern, name_of, regroup, trees, words};

pub fn for_guard(class: &Class, transition: &Transition, has_action: bool) -> TokenStream {
    let in_guard = guard_words(class, transition);
    pattern(class, transition, false, &|name| has_action && !in_guard.contains(name))
}

pub fn for_action(class: &Class, transition: &Transition, action: &TokenStream) -> TokenStream {
    let in_guard = guard_words(class, transition);
    let in_action = words(action);
    pattern(class, transition, true, &|name| in_guard.contains(name) && !in_action.contains(name))
}

fn guard_words(class: &Class, transition: &Transition) -> BTreeSet<String> {
    transition.guard.map(|guard| words(&class.model.code[guard].written)).unwrap_or_default()
}

fn pattern(
    class: &Class,
    transition: &Transition,
    keeps_mut: bool,
    is_elsewhere: &dyn Fn(&str) -> bool,
) -> TokenStream {
    let alternatives = transition.alternatives().iter().map(|(_, Alternative { binding, event, payload, .. })| {
        let binding = binding.as_ref().map(|binding| adapt(binding.to_token_stream(), keeps_mut, is_elsewhere));
        let payload = payload.as_ref().map(|payload| adapt(payload.to_token_stream(), keeps_mut, is_elsewhere));
        let payload = payload.unwrap_or_else(|| quote!({ .. }));
        match (binding, event.as_ref().map(|event| class.names.event(event))) {
            (Some(binding), Some(event)) => quote!(#binding @ #event #payload),
            (Some(binding), None) => binding,
            (None, Some(event)) => quote!(#event #payload),
            (None, None) => quote!(_),
        }
    });
    quote!(#(#alternatives)|*)
}

fn adapt(pattern: TokenStream, keeps_mut: bool, is_elsewhere: &dyn Fn(&str) -> bool) -> TokenStream {
    let tokens = trees(pattern);
    let adapted = tokens.iter().enumerate().filter_map(|(at, token)| match token {
        TokenTree::Group(group) => {
            Some(regroup(group.delimiter(), group.span(), adapt(group.stream(), keeps_mut, is_elsewhere)))
        }
        TokenTree::Ident(word) if word == "mut" && !keeps_mut && !is_punct(tokens[..at].last(), '&') => None,
        TokenTree::Ident(name) if is_variable_in_pattern(&tokens[at..]) && is_elsewhere(&name_of(name)) => {
            Some(as_generated(name).into())
        }
        _ => Some(token.clone()),
    });
    adapted.collect()
}
