//! Resolves `component`, `with` and `#[on_remove]`.

use std::collections::HashMap;

use proc_macro2::Ident;
use syn::{Attribute, Error, Path, Result, Signature};

use super::code::{Access, RequestMode};
use super::resolve::Resolver;
use super::{FieldKind, Model, Provider, ROOT, StateId};
use crate::attributes::MetaExt;
use crate::mistakes::unknown;
use crate::signatures::{Passing, SignatureExt};
use crate::syntax::{self};
use crate::text::text;
use crate::tokens::name_of;

impl Model {
    /// The positions of the providers of each type as written, in the order that the types are first declared.
    pub fn providers_by_type(&self) -> Vec<Vec<usize>> {
        let mut numbers = HashMap::new();
        let mut groups = Vec::<(usize, Vec<usize>)>::new();
        for (position, provider) in self.providers.iter().enumerate() {
            let number = *numbers.entry(text(&provider.ty)).or_insert(groups.len());
            match groups.get_mut(number) {
                Some((first, group)) => {
                    *first = provider.order.min(*first);
                    group.push(position);
                }
                None => groups.push((provider.order, vec![position])),
            }
        }
        groups.sort_by_key(|(first, _)| *first);
        groups.into_iter().map(|(_, group)| group).collect::<Vec<_>>()
    }
}

impl Resolver<'_> {
    pub(super) fn providers(&mut self, state: StateId, written: Vec<(usize, syntax::Field)>) {
        for (order, syntax::Field { attrs, kind, name, ty, value, .. }) in written {
            if self.named(&name).any(|provider| self.model.providers[provider].state == state) {
                self.mistakes.error(name.span(), format!("there already is a component `{name}` here: rename one"));
                continue;
            }
            let refusal = RequestMode::Refused("a component's value cannot change the state".to_owned());
            let site = self.site(state, &name_of(&name), Access::Shared, refusal);
            let value = self.add_code(site, value.unwrap_or_default());
            if state != ROOT {
                self.model.states[state].with.push((self.model.providers.len(), name.span()));
            }
            let is_kept = kind == FieldKind::Keep;
            self.model.providers.push(Provider { name, ty, state, order, is_kept, attrs, value, on_remove: None });
        }
    }

    fn named(&self, name: &Ident) -> impl DoubleEndedIterator<Item = usize> {
        let name = name_of(name);
        (0..self.model.providers.len()).filter(move |provider| name_of(&self.model.providers[*provider].name) == name)
    }

    /// The nearest provider of this name that is declared in `state` or around it.
    fn visible(&self, state: StateId, name: &Ident) -> Result<usize> {
        let Some(any) = self.named(name).next() else {
            return Err(unknown(
                "component",
                name,
                &self.model.providers.iter().map(|provider| &provider.name).collect::<Vec<_>>(),
            ));
        };
        self.named(name).rfind(|provider| self.model.contains(self.model.providers[*provider].state, state)).ok_or_else(
            || {
                let home = &self.model.states[self.model.providers[any].state].name;
                Error::new(
                    name.span(),
                    format!("`{name}` belongs to `{home}`: declare it beside the struct to share it"),
                )
            },
        )
    }

    pub(super) fn with(&mut self, state: StateId, names: Vec<Ident>) {
        for name in names {
            if let Some(provider) = self.mistakes.ok(self.visible(state, &name)) {
                self.model.states[state].with.push((provider, name.span()));
            }
        }
    }

    /// Makes the method with the signature `sig` receive the values that the attribute names.
    pub(super) fn on_remove(&mut self, state: StateId, attr: &Attribute, sig: &Signature) {
        let paths = attr.paths_in("on_remove").unwrap_or_default();
        let names = paths.iter().filter_map(Path::get_ident).collect::<Vec<_>>();
        if names.is_empty() || names.len() != paths.len() {
            return self.mistakes.error_on(attr.path(), "name the component, as in `#[on_remove(shield)]`");
        }
        if sig.typed_inputs().count() != 1 || !matches!(sig.passing(), Some(Passing::Shared | Passing::Exclusive)) {
            let message = format!("write `fn {}(&mut self, old: Type)`: it gets the value, and no context", sig.ident);
            return self.mistakes.error(sig.ident.span(), message);
        }
        for name in names {
            let inside = |provider: &usize| self.model.contains(state, self.model.providers[*provider].state);
            let providers = match (self.visible(state, name), self.named(name).filter(inside).collect::<Vec<_>>()) {
                (Ok(provider), _) => vec![provider],
                (Err(error), inner) if inner.is_empty() => return self.mistakes.report(error),
                (Err(_), inner) => inner,
            };
            for provider in providers {
                let provider = &mut self.model.providers[provider];
                if provider.is_kept {
                    let message =
                        format!("`{name}` keeps its removed value, so this would never run: remove `keep` or this");
                    self.mistakes.error(name.span(), message);
                } else if let Some(first) = provider.on_remove.replace(sig.ident.clone()) {
                    self.mistakes.error(name.span(), format!("`{first}` already gets the value of `{name}`: keep one"));
                }
            }
        }
    }
}
