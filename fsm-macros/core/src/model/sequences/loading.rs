//! What a sequence stores must be able to come back from a save.

use std::collections::{BTreeSet, HashMap};

use syn::visit::{self, Visit};
use syn::{Attribute, Error, Type};

use super::StoredType;
use crate::attributes::MetaExt;
use crate::model::ROOT;
use crate::model::resolve::Resolver;
use crate::tokens::words;

impl Resolver<'_> {
    /// Reports and replaces the types that hold a `&'static`, for which the compiler would blame the whole machine.
    pub(super) fn refuse_loaded_borrows(&mut self) {
        let model = &self.model;
        if model.derive("Deserialize").is_none() {
            return;
        }
        let is_loaded = |state: &usize| model.outwards(*state).all(|outer| !is_exempt(&model.states[outer].attrs));
        let started = (ROOT..model.states.len()).filter(is_loaded).filter_map(|state| model.states[state].sequence);
        let loaded: BTreeSet<_> = started.flat_map(|id| model.reached_by(id)).collect();
        for id in loaded {
            let sequence = &mut self.model.sequences[id];
            let at_waits = sequence.cut.pauses.iter_mut().flat_map(|pause| &mut pause.stored);
            let locals = sequence.parameters.iter_mut().chain(at_waits).chain(&mut sequence.result);
            let mut placeholders = HashMap::new();
            for local in locals.filter(|local| !is_exempt(&local.attrs)) {
                let StoredType::Written(ty) = &mut local.ty else { continue };
                let mut borrow = AnyBorrow(false);
                borrow.visit_type(ty);
                if borrow.0 {
                    let message = format!(
                        "`{}` is saved with the machine, and a load cannot make a `&'static` borrow: \
                         store a `String`, a `Vec`, an index or an enum instead",
                        local.field
                    );
                    let report = || self.mistakes.placeholder_type(Error::new(local.field.span(), message));
                    **ty = placeholders.entry(local.binding.clone()).or_insert_with(report).clone();
                }
            }
        }
    }
}

/// Whether serde leaves what has these attributes out, or to the user's own code.
fn is_exempt(attrs: &[Attribute]) -> bool {
    let exempts = |word: &String| ["skip", "skip_deserializing", "with"].contains(&word.as_str());
    attrs.iter().any(|attr| attr.is("serde") && words(attr).iter().any(exempts))
}

struct AnyBorrow(bool);

impl<'a> Visit<'a> for AnyBorrow {
    fn visit_type(&mut self, ty: &'a Type) {
        match ty {
            Type::Reference(borrow) if borrow.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static") => {
                self.0 = true;
            }
            // Any other type may well be loaded without the one that it names.
            Type::Path(path)
                if !path.path.segments.last().is_some_and(|last| last.ident == "Option" || last.ident == "Vec") => {}
            _ => visit::visit_type(self, ty),
        }
    }

    /// What is written in an array's length is not loaded.
    fn visit_expr(&mut self, _: &'a syn::Expr) {}
}
