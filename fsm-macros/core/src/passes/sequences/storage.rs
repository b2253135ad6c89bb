//! The fields in which a wait stores its variables.

use std::collections::{BTreeSet, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Attribute, Type, parse_quote};

use super::flow::{Kind, NodeId, Progress, VariableId};
use super::handover::Handover;
use super::names::{guard_holder, holder, stored_value};
use super::{Stored, StoredType};
use crate::attributes::MetaExt;
use crate::syntax::Parameter;
use crate::tokens::{as_generated, generated, name_of, span_of};

/// Whether an attribute of a variable is meant for the derives on what stores it.
pub fn concerns_storage(attr: &Attribute) -> bool {
    attr.is_among(&["serde", "reflect", "entities"])
}

/// A parameter as the start of its sequence stores it. Parameters are the first variables.
pub fn stored_parameter(position: usize, Parameter { attrs, name, ty, .. }: &Parameter) -> Stored {
    let binding = stored_value(position);
    let holder = holder(position);
    Stored {
        field: as_generated(name),
        ty: StoredType::Written(Box::new(ty.clone())),
        attrs: attrs.iter().filter(|attr| concerns_storage(attr)).cloned().collect(),
        is_held: false,
        restore: quote!(#holder = __fsm::Some(#binding);),
        binding,
    }
}

/// A result as its sequence stores it, until the caller has come back for it.
pub fn stored_result(ty: &Type) -> Stored {
    Stored {
        field: format_ident!("result", span = generated(span_of(ty))),
        ty: StoredType::Written(Box::new(ty.clone())),
        attrs: Vec::new(),
        is_held: false,
        binding: format_ident!("__stored_result"),
        restore: TokenStream::new(),
    }
}

impl Handover<'_> {
    /// The variables that `wait` stores, in their order, each with the name of its field.
    fn fields(self, wait: NodeId) -> Vec<(VariableId, Ident)> {
        let needed: Vec<_> = self.liveness.needed_at(wait).map(|(id, _)| id).collect();
        let held: Vec<_> = self.liveness.held_at(wait).collect();
        let mut keys = HashSet::new();
        let mut fields = Vec::new();
        // Of several variables with one name the innermost keeps it. Older saves have no held guards, so these yield.
        for &id in needed.iter().rev().chain(held.iter().rev()) {
            let variable = &self.flow.variables[id];
            let name = match variable.kind {
                Kind::Loop(Progress::Rounds | Progress::Strides) => "range".to_owned(),
                Kind::Loop(Progress::Position) => "position".to_owned(),
                _ => name_of(&variable.name),
            };
            let mut candidates = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}_{number}")));
            let key = candidates.find(|key| keys.insert(key.clone())).unwrap_or_default();
            let is_raw = variable.name == format!("r#{key}");
            let field = if is_raw { variable.name.clone() } else { Ident::new(&key, variable.name.span()) };
            fields.push((id, as_generated(&field)));
        }
        fields.sort_by_key(|(id, _)| self.flow.rank(*id));
        fields
    }

    pub fn stored(self, wait: NodeId) -> Vec<Stored> {
        self.fields(wait).into_iter().map(|(id, field)| self.stored_variable(wait, id, field)).collect()
    }

    fn stored_variable(self, wait: NodeId, id: VariableId, field: Ident) -> Stored {
        let variable = &self.flow.variables[id];
        let is_held = self.liveness.is_held_at(wait, id);
        let ty = match &variable.kind {
            Kind::Typed(ty) if is_held => StoredType::Written(parse_quote!(::core::option::Option<#ty>)),
            Kind::Typed(ty) => StoredType::Written(ty.clone()),
            Kind::Loop(Progress::Rounds) => StoredType::Rounds,
            Kind::Loop(Progress::Strides) => StoredType::Strides,
            Kind::Loop(Progress::Position) => StoredType::Written(parse_quote!(::core::primitive::usize)),
            Kind::Counter(_) | Kind::Untyped | Kind::Matched | Kind::Joined => StoredType::Counter,
        };
        // A guard has another type where it is held, and each type needs a name of its own.
        let binding = if is_held { format_ident!("{}_held", stored_value(id)) } else { stored_value(id) };
        let holder = if is_held { guard_holder(id) } else { holder(id) };
        let restore = match variable.kind {
            _ if is_held => quote!(#holder = #binding;),
            Kind::Counter(range) => {
                let marker = self.type_marker(range);
                quote!(#holder = __fsm::Some(__fsm::narrow(#binding, #marker));)
            }
            _ => quote!(#holder = __fsm::Some(#binding);),
        };
        Stored { field, ty, attrs: variable.attrs.clone(), is_held, binding, restore }
    }

    /// The fields of `wait` with their values at `from`, each followed by a comma.
    pub fn field_values(self, from: NodeId, wait: NodeId) -> TokenStream {
        let needed: std::collections::BTreeMap<_, _> = self.liveness.needed_at(wait).collect();
        let field_value = |(id, field): (VariableId, Ident)| {
            let value =
                needed.get(&id).map_or_else(|| self.guard(id, from), |next_use| self.value(id, from, *next_use));
            let Kind::Counter(range) = self.flow.variables[id].kind else { return quote!(#field: #value,) };
            let marker = self.type_marker(range);
            quote_spanned!(marker.span()=> #field: __fsm::widen(#value, #marker),)
        };
        self.fields(wait).into_iter().map(field_value).collect()
    }

    /// Declares the variables that a wait's condition has `used`, as references to the stored values.
    pub fn borrow_stored(self, used: &BTreeSet<VariableId>) -> TokenStream {
        let borrow = |id: &VariableId| {
            let variable = &self.flow.variables[*id];
            let name = &variable.name;
            let stored = stored_value(*id);
            let Kind::Counter(range) = variable.kind else { return quote!(let #name = #stored;) };
            let marker = self.type_marker(range);
            quote!(let #name = &__fsm::narrow(*#stored, #marker);)
        };
        used.iter().map(borrow).collect()
    }
}
