//! Plans how each `self.x` reaches a state's field, so that a body borrows as it would in a plain struct.
//!
//! A field lies inside nested enums, and is reached in one of two ways. A *binding* takes the enums apart once, so the
//! fields borrow separately, but any use of the whole `self` ends all their borrows. *Indexing* finds the field at each
//! use, so a shared borrow outlasts a use of `self`, but a write overlaps with every other field.
//!
//! One binding at its start serves most bodies. One that may write fields, and also uses the whole `self`, is
//! rewritten:
//!
//! 1. Uses of fields that may overlap share a binding, which is made again after each use of the whole `self`.
//! 2. Any other use is indexed, and so is each use while a shared borrow is held across the whole `self`. Where only a
//!    value's type tells whether it is such a borrow, the type makes the binding shared or exclusive.
//! 3. An indexed field cannot be borrowed late, as a receiver or the left of `+=` is. There the operands go first.
//!
//! Only the third changes the order of evaluation, and it keeps what can be observed of it. A wrong choice in the first
//! two is a borrow error, never a wrong result.
//!
//! `template` makes the body parse, `walk` turns it into a `Flow`, `loans` finds how long each value may borrow, and
//! `bindings` chooses, with `hints` where types cannot tell. The result is a [`Rewrite`].

mod bindings;
mod flow;
mod hints;
mod loans;
mod moves;
mod rewrite;
mod template;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeSet;

use syn::Block;
use syn::parse::Parser;

use crate::model::{Access, Code, Model, Place, ROOT};
pub use rewrite::{Binding, Call, Changes, FieldUse, GapId, Hole, HoleId, Question, Rewrite, marked_by};
use template::Template;

/// How one `Code` reaches the fields of states.
pub enum Plan {
    /// Through one binding at its start.
    Bound {
        is_mutable: bool,
    },
    /// Through shared bindings that also find a state that is suspended.
    BoundOrSuspended,
    /// Through a variable for each field, of which those in `moved` take their field's value.
    Moved {
        moved: BTreeSet<Place>,
        is_mutable: bool,
    },
    /// By indexing at each use.
    Indexed,
    Rewritten(Rewrite),
}

/// The plan for each of `Model::code`.
pub fn plan(model: &Model) -> Vec<Plan> {
    model.code.iter().map(|code| plan_for(model, code)).collect()
}

fn plan_for(model: &Model, code: &Code) -> Plan {
    let is_mutable = matches!(code.site.access, Access::Exclusive | Access::Owned { is_mutable: true });
    if needs_self_too(code) {
        // Code that is being typed does not parse, and an editor does not check its borrows.
        let rewrite = if is_mutable { rewrite(model, code) } else { None };
        return rewrite.map_or(Plan::Indexed, Plan::Rewritten);
    }
    if let Access::Owned { .. } = code.site.access {
        let moved = moves::moved(&code.terms);
        if !moved.is_empty() {
            return Plan::Moved { moved, is_mutable };
        }
    }
    if may_run_suspended(model, code) { Plan::BoundOrSuspended } else { Plan::Bound { is_mutable } }
}

/// Whether one binding cannot serve all of `code`, since it would be in the way of `self`.
fn needs_self_too(code: &Code) -> bool {
    let is_in_the_way = match code.site.access {
        Access::Shared | Access::Initialiser(_) => false,
        Access::Exclusive | Access::Owned { .. } => code.uses_whole_self,
        Access::Pointer => true,
    };
    is_in_the_way && code.places.iter().any(|place| place.state != ROOT)
}

/// Any `&self` method of such a state counts, since one that is marked can call it through `super`.
fn may_run_suspended(model: &Model, code: &Code) -> bool {
    let mut definitions = model.methods.iter().flat_map(|method| &method.definitions);
    code.site.access == Access::Shared
        && code.site.receiver.is_some()
        && model.can_be_suspended(code.site.state)
        && definitions.any(|marked| marked.runs_while_suspended && model.contains(code.site.state, marked.state))
}

/// `None` if the code is not valid Rust.
fn rewrite(model: &Model, code: &Code) -> Option<Rewrite> {
    let mut template = Template::new(model);
    let statements = Block::parse_within.parse2(template.mark(&code.terms)).ok()?;
    let (body, flow) = walk::walk(statements, &mut template);
    let planner = bindings::Planner::new(&flow);
    let mut rewrite = Rewrite { body, holes: template.holes, bindings: planner.bindings() };
    for &(call, receiver) in &flow.undecided_calls {
        // Beside a shared borrow the receiver is indexed, and so cannot be borrowed before its arguments.
        let goes_first = planner.is_lent(receiver) && rewrite.binding_of(receiver).is_none();
        if !goes_first && let Hole::ArgumentsFirst(parts) = &rewrite.holes[call] {
            rewrite.holes[call] = Hole::AsWritten(parts.written.clone());
        }
    }
    Some(rewrite)
}
