//! A sequence must be of use, and what it stores must be able to come back from a save.

use std::collections::HashSet;

use syn::Type;
use syn::visit::{self, Visit};

use crate::attributes::MetaExt;
use crate::mistakes::Mistakes;
use crate::model::{Lint, Model, ROOT, Sequence, StoredType};
use crate::tokens::{name_of, words};

pub fn each_is_waited_for(model: &Model, mistakes: &mut Mistakes) {
    let called: HashSet<_> = model.sequences.iter().flat_map(Sequence::callees).collect();
    // A mixin may offer more than one machine needs.
    for (id, sequence) in model.sequences.iter().enumerate().filter(|(_, sequence)| !sequence.is_from_mixin) {
        let (Some(name), Some(piece)) = (&sequence.name, sequence.cut.pieces.first()) else { continue };
        if !called.contains(&id) && !is_misspelt(model, name) && !model.allows_in_code(Lint::UnusedSequence, piece.code)
        {
            let message = format!(
                "nothing waits for `{name}`, so it never runs: write `wait {name}(..);` in a sequence, \
                 or remove its name to start it with its state"
            );
            mistakes.warning(name.span(), Lint::UnusedSequence, message);
        }
    }
}

/// Whether a delay looks like a call of the sequence `name`, for which the compiler has an error.
fn is_misspelt(model: &Model, name: &syn::Ident) -> bool {
    let arms = model.sequences.iter().flat_map(|sequence| &sequence.waits).flat_map(|wait| wait.arms());
    let mut delays = arms.filter(|arm| arm.callee.is_none()).filter_map(|arm| arm.operand.first());
    delays.any(|first| crate::mistakes::resembles(&first.to_string(), [name_of(name)]))
}

/// The compiler would ask for a save that lives for ever, and point at the whole machine.
pub fn what_is_loaded_borrows_nothing(model: &Model, mistakes: &mut Mistakes) {
    if model.derive("Deserialize").is_none() {
        return;
    }
    let is_exempt = |attrs: &[syn::Attribute]| {
        let exempts = |word: &String| ["skip", "skip_deserializing", "with"].contains(&word.as_str());
        attrs.iter().any(|attr| attr.is("serde") && words(attr).iter().any(exempts))
    };
    let is_loaded = |state: &usize| model.outwards(*state).all(|outer| !is_exempt(&model.states[outer].attrs));
    let loaded = (ROOT..model.states.len()).filter(is_loaded).filter_map(|state| model.states[state].sequence);
    let mut seen = HashSet::new();
    for id in loaded.flat_map(|id| model.reached_by(id)) {
        let locals = model.sequences[id].stops().flat_map(|stop| stop.stored);
        for local in locals.filter(|local| seen.insert((id, &local.binding)) && !is_exempt(&local.attrs)) {
            let StoredType::Written(ty) = &local.ty else { continue };
            let mut borrow = AnyBorrow(false);
            borrow.visit_type(ty);
            if borrow.0 {
                let message = format!(
                    "`{}` is saved with the machine, and a load cannot make a `&'static` borrow: \
                     store a `String`, a `Vec`, an index or an enum instead",
                    local.field
                );
                mistakes.error(local.field.span(), message);
            }
        }
    }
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
}
