//! What a sequence must keep to, so that it can be stored.

use std::collections::HashSet;

use syn::visit::{self, Visit};
use syn::{Error, Type};

use super::WaitKind;
use super::flow::{Kind, Variable};
use super::handover::Handover;
use super::waits::ParsedWait;
use crate::model::resolve::Resolver;
use crate::syntax::Parameter;
use crate::tokens::name_of;

pub fn labels_differ(waits: &[ParsedWait]) -> Vec<Error> {
    let mut seen = HashSet::new();
    let repeated = waits.iter().filter_map(|wait| wait.label.as_ref()).filter(|label| !seen.insert(name_of(label)));
    let error = |label: &proc_macro2::Ident| {
        Error::new(label.span(), format!("another wait has the label `'{label}`, by which saves know it: rename one"))
    };
    repeated.map(error).collect()
}

pub fn what_lasts_can_be_stored(handover: &Handover) -> Vec<Error> {
    let objection = |id: &usize| {
        let Variable { name, kind, mutability, .. } = &handover.flow.variables[*id];
        let mutability = if mutability.is_some() { "mut " } else { "" };
        let message = match kind {
            Kind::Untyped => format!(
                "`{name}` is used after a wait, so the machine stores it and must know its type: \
                 write `let {mutability}{name}: Type = ..`"
            ),
            Kind::Matched => format!(
                "`{name}` is bound by a pattern, so it lasts only until the next wait: \
                 keep it in a local with a type, as in `let {name}: Type = {name};`"
            ),
            Kind::Typed(ty) if handover.liveness.carried.contains(id) => return unstorable(name, ty),
            _ => return None,
        };
        Some(Error::new(name.span(), message))
    };
    handover.liveness.lasting.iter().filter_map(objection).collect()
}

/// The first part of the type of `name` that a field cannot have.
fn unstorable(name: &proc_macro2::Ident, ty: &Type) -> Option<Error> {
    struct Search<'a>(Option<(&'a Type, &'static str)>);

    impl<'a> Visit<'a> for Search<'a> {
        fn visit_type(&mut self, ty: &'a Type) {
            match ty {
                Type::Reference(borrow) if borrow.lifetime.as_ref().is_none_or(|lifetime| lifetime.ident == "_") => {
                    self.0.get_or_insert((ty, "cannot be a borrow: keep a copy or an index, or write `&'static`"));
                }
                Type::Infer(_) | Type::ImplTrait(_) => {
                    _ = self.0.get_or_insert((ty, "needs its whole type: write this out"))
                }
                Type::FnPtr(_) | Type::TraitObject(_) => {}
                _ => visit::visit_type(self, ty),
            }
        }
    }

    let mut search = Search(None);
    search.visit_type(ty);
    search.0.map(|(part, advice)| {
        Error::new_spanned(part, format!("the machine stores `{name}` over a wait, so it {advice}"))
    })
}

impl Resolver<'_> {
    /// Reports and mends the parameters that cannot be stored.
    pub(super) fn check_parameters(&mut self, parameters: &mut Vec<Parameter>) {
        let mut seen = HashSet::new();
        for Parameter { name, .. } in parameters.extract_if(.., |parameter| !seen.insert(name_of(&parameter.name))) {
            self.mistakes.error(name.span(), format!("there already is a parameter `{name}`: rename one"));
        }
        for Parameter { name, ty, .. } in parameters {
            if let Some(error) = unstorable(name, ty) {
                *ty = self.mistakes.placeholder_type(error);
            }
        }
    }

    /// A sequence holds the one that it waits for, so a circle would have no size. One sequence of each loses its code.
    pub(super) fn refuse_circles(&mut self) {
        for id in (0..self.model.sequences.len()).rev() {
            let closing = self.model.sequences[id].waits.iter().find_map(|wait| match &wait.kind {
                WaitKind::Call(callee, name) if self.model.reached_by(*callee).contains(&id) => Some(name),
                _ => None,
            });
            let Some(name) = closing else { continue };
            let message = format!("`{name}` would come to wait for itself, which a sequence cannot: use a `loop`");
            self.mistakes.error(name.span(), message);
            let sequence = &mut self.model.sequences[id];
            (sequence.waits, sequence.pieces) = (Vec::new(), Vec::new());
        }
    }
}
