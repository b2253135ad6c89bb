//! What a sequence must keep to, so that it can be stored.

use std::collections::HashSet;

use proc_macro2::Ident;
use syn::visit::{self, Visit};
use syn::{Error, Type};

use super::flow::{Flow, Kind, Variable, VariableId};
use super::liveness::Liveness;
use crate::syntax::waits::Wait;
use crate::tokens::name_of;

pub fn labels_differ(waits: &[Wait]) -> Vec<Error> {
    let mut seen = HashSet::new();
    let repeated = waits.iter().filter_map(|wait| wait.label.as_ref()).filter(|label| !seen.insert(name_of(label)));
    let error = |label: &Ident| {
        Error::new(label.span(), format!("another wait has the label `'{label}`, by which saves know it: rename one"))
    };
    repeated.map(error).collect()
}

pub fn what_lasts_can_be_stored(flow: &Flow, liveness: &Liveness) -> Vec<Error> {
    let mut stored = liveness.carried();
    stored.extend(liveness.held());
    let objection = |id: &VariableId| {
        let Variable { name, kind, mutability, is_guard, .. } = &flow.variables[*id];
        let mutability = if mutability.is_some() { "mut " } else { "" };
        let message = match kind {
            _ if liveness.uncertain.contains(id) => format!(
                "`{name}` is held over a wait, but may have been moved before it: \
                 give it an `Option` as its type, and write `{name}.take()` to let it go"
            ),
            Kind::Untyped if *is_guard => format!(
                "`{name}` is held over a wait, so the machine stores it and must know its type: \
                 write `let {mutability}{name}: Type = ..`, or `let _ = ..` to drop it at once"
            ),
            Kind::Untyped => format!(
                "`{name}` is used after a wait, so the machine stores it and must know its type: \
                 write `let {mutability}{name}: Type = ..`"
            ),
            Kind::Matched => format!(
                "`{name}` is bound by a pattern, so it lasts only until the next wait: \
                 keep it in a local with a type, as in `let {name}: Type = {name};`"
            ),
            Kind::Joined => format!(
                "`{name}` cannot be kept while the other arms wait: \
                 move this arm into a named `sequence` with a result, and write `{name} = that_sequence()`"
            ),
            Kind::Typed(ty) if stored.contains(id) => return unstorable(&format!("`{name}`"), ty),
            _ => return None,
        };
        Some(Error::new(name.span(), message))
    };
    liveness.lasting.union(&liveness.uncertain).filter_map(objection).collect()
}

/// The error for the first part of `ty` that a field cannot have. `what` has that type.
pub fn unstorable(what: &str, ty: &Type) -> Option<Error> {
    struct FirstFault<'a>(Option<(&'a Type, &'static str)>);

    impl<'a> Visit<'a> for FirstFault<'a> {
        fn visit_type(&mut self, ty: &'a Type) {
            match ty {
                Type::Reference(borrow) if borrow.lifetime.as_ref().is_none_or(|lifetime| lifetime.ident == "_") => {
                    self.0.get_or_insert((ty, "cannot be a borrow: keep a copy or an index, or write `&'static`"));
                }
                Type::Infer(_) | Type::ImplTrait(_) => {
                    self.0.get_or_insert((ty, "needs its whole type: write this out"));
                }
                Type::FnPtr(_) | Type::TraitObject(_) => {}
                _ => visit::visit_type(self, ty),
            }
        }

        /// What is written in an array's length is not stored.
        fn visit_expr(&mut self, _: &'a syn::Expr) {}
    }

    let mut fault = FirstFault(None);
    fault.visit_type(ty);
    let (part, advice) = fault.0?;
    Some(Error::new_spanned(part, format!("the machine stores {what} over a wait, so it {advice}")))
}
