//! Resolves `component`, `with` and `#[on_remove]`.

use std::collections::HashMap;

use proc_macro2::Ident;
use syn::{Attribute, Error, Path, Signature, Type};

use super::code::{Access, RequestMode};
use super::resolve::Resolver;
use super::{CodeId, FieldKind, Model, ROOT, StateId};
use crate::attributes::MetaExt;
use crate::mistakes::unknown;
use crate::signatures::{Passing, SignatureExt};
use crate::syntax;
use crate::text::text;
use crate::tokens::name_of;

/// A `component` item.
pub struct Provider {
    pub name: Ident,
    pub ty: Type,
    /// The state that it is declared in.
    pub state: StateId,
    /// Its place among all the items of the machine.
    pub order: usize,
    pub is_kept: bool,
    /// Whether it says `#[fresh]`, so that a `pop` makes a new value.
    pub is_fresh: bool,
    pub attrs: Vec<Attribute>,
    pub value: CodeId,
    /// The method that receives the removed value.
    pub on_remove: Option<Ident>,
}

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
        groups.into_iter().map(|(_, group)| group).collect()
    }
}

impl Resolver<'_> {
    pub(super) fn providers(&mut self, state: StateId, written: Vec<(usize, syntax::Field)>) {
        for (order, syntax::Field { mut attrs, kind, name, ty, value, .. }) in written {
            let position = self.model.providers.len();
            if *self.provider_names.entry((state, name_of(&name))).or_insert(position) != position {
                self.mistakes.error(name.span(), format!("there already is a component `{name}` here: rename one"));
                continue;
            }
            let refusal = RequestMode::Refused("a component's value cannot change the state".to_owned());
            let site = self.site(state, &name_of(&name), Access::Shared, refusal);
            let value = self.add_code(site, value.unwrap_or_default());
            if state != ROOT {
                self.model.states[state].with.push((position, name.span()));
            }
            let is_kept = kind == FieldKind::Keep;
            let is_fresh = self.take_fresh_mark(&mut attrs, is_kept);
            let provider = Provider { name, ty, state, order, is_kept, is_fresh, attrs, value, on_remove: None };
            self.model.providers.push(provider);
        }
    }

    fn take_fresh_mark(&mut self, attrs: &mut Vec<Attribute>, is_kept: bool) -> bool {
        let marks: Vec<_> = attrs.extract_if(.., |attr| attr.is("fresh")).collect();
        let Some(mark) = marks.first() else { return false };
        if mark.meta.require_path_only().is_err() {
            self.mistakes.error_on(mark, "this takes no arguments: write `#[fresh]`");
        } else if is_kept {
            self.mistakes.error_on(mark, "a `keep component` always gets its value back: remove `keep` or this");
        }
        true
    }

    /// The nearest provider of this name that is declared in `state` or around it.
    fn provider_around(&self, state: StateId, name: &Ident) -> Option<usize> {
        self.model.outwards(state).find_map(|outer| self.provider_names.get(&(outer, name_of(name))).copied())
    }

    /// The providers of this name that are declared in `state` or inside it.
    fn providers_inside(&self, state: StateId, name: &Ident) -> Vec<usize> {
        self.model
            .subtree(state)
            .filter_map(|inner| self.provider_names.get(&(inner, name_of(name))).copied())
            .collect()
    }

    fn provider_out_of_reach(&self, name: &Ident) -> Error {
        let Some(&elsewhere) = self.providers_inside(ROOT, name).first() else {
            return unknown("component", name, self.model.providers.iter().map(|provider| &provider.name));
        };
        let home = &self.model.states[self.model.providers[elsewhere].state].name;
        Error::new(name.span(), format!("`{name}` belongs to `{home}`: declare it beside the struct to share it"))
    }

    pub(super) fn with(&mut self, state: StateId, names: Vec<Ident>) {
        for name in names {
            match self.provider_around(state, &name) {
                Some(provider) => self.model.states[state].with.push((provider, name.span())),
                None => self.mistakes.report(self.provider_out_of_reach(&name)),
            }
        }
    }

    /// Makes the method with the signature `sig` receive the values that the attribute names.
    pub(super) fn on_remove(&mut self, state: StateId, attr: &Attribute, sig: &Signature) {
        let paths = attr.paths_in("on_remove").unwrap_or_default();
        let names: Vec<_> = paths.iter().filter_map(Path::get_ident).collect();
        if names.is_empty() || names.len() != paths.len() {
            return self.mistakes.error_on(attr.path(), "name the component, as in `#[on_remove(shield)]`");
        }
        if sig.typed_inputs().count() != 1 || !matches!(sig.passing(), Some(Passing::Shared | Passing::Exclusive)) {
            let message = format!("write `fn {}(&mut self, old: Type)`: it gets the value, and no context", sig.ident);
            return self.mistakes.error(sig.ident.span(), message);
        }
        for name in names {
            let around = self.provider_around(state, name);
            let providers = around.map_or_else(|| self.providers_inside(state, name), |provider| vec![provider]);
            if providers.is_empty() {
                return self.mistakes.report(self.provider_out_of_reach(name));
            }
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
