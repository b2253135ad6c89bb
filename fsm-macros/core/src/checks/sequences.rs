//! A sequence must be of use.

use std::collections::HashSet;

use crate::mistakes::Mistakes;
use crate::model::{Lint, Model, Sequence};
use crate::tokens::name_of;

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
