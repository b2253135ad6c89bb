//! Cuts a sequence at its waits into pieces of plain Rust, and finds what each wait must store.
//!
//! `walk` cuts the code and notes its `flow`. From that follows the `liveness` of its variables, for which `handover`
//! writes the code between the pieces and `storage` the fields of the waits. `rules` reports what cannot be stored.
//! `docs/contributing.md` has an example, and `names` what the pieces expect around them.

mod flow;
mod handover;
mod liveness;
pub mod names;
pub mod operands;
mod rules;
mod storage;
#[cfg(test)]
mod tests;
mod walk;

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, Block, Error, Type};

use crate::syntax::Parameter;
use crate::syntax::waits::Wait;
use handover::Handover;
use liveness::Liveness;
pub use rules::unstorable;
pub use storage::{stored_parameter, stored_result};

/// What the code of one sequence needs to know of another, or of itself.
pub struct Signature {
    pub name: Option<Ident>,
    /// The enum with a variant for each place where it can stop.
    pub frame: Ident,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    /// Whether it has a `defer`, or may wait for a sequence that has.
    pub has_defers: bool,
}

impl Signature {
    fn returned(&self) -> Option<TokenStream> {
        names::returned(self.has_defers, self.result.is_some())
    }
}

/// A sequence, parsed.
pub struct Source<'a> {
    pub signature: &'a Signature,
    /// Those of all the machine's sequences, to which [`Wait::callee`] refers.
    pub signatures: &'a [Signature],
    /// The names of the sequences that it can wait for.
    pub callable: Vec<&'a Ident>,
    /// With a marker for each wait.
    pub body: &'a Block,
    pub waits: &'a [Wait],
    pub time: &'a Type,
    /// The fields that it sees, nearest first.
    pub fields: Vec<(&'a Ident, &'a Type)>,
    /// The number of the first of its [`Cut::code`].
    pub first_code: usize,
}

/// A sequence, cut.
#[derive(Default)]
pub struct Cut {
    /// The user's code, which the rest refers to by number.
    pub code: Vec<(Role, TokenStream)>,
    /// In source order. The first is the sequence's start.
    pub pieces: Vec<Piece>,
    /// One for each wait.
    pub pauses: Vec<Pause>,
    /// Declares the variables that outlive the pieces.
    pub holders: TokenStream,
    /// Declares the variables through which the compiler infers the types of counters.
    pub type_markers: TokenStream,
    /// Whether a condition or a guard uses a counter, whose type only the pieces can tell.
    pub tests_counters: bool,
    /// The items written in it.
    pub items: TokenStream,
    /// What to put for some names in the pieces, once `self` is rewritten. These are macros that nothing else must see.
    pub inserts: Vec<(Ident, TokenStream)>,
    /// Whether its end may be reached.
    pub can_end: bool,
}

/// What some of a sequence's code is.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Role {
    Piece,
    /// Statements that end in whether a condition or a guard holds.
    Test,
    /// The body of a `defer` by itself. It is only checked: the pieces have copies of it.
    Defer,
}

/// Code without a wait, which ends in a jump to another piece or in a `return`.
pub struct Piece {
    pub number: usize,
    pub code: usize,
    /// The positions of the wait and the arm whose event it may bind.
    pub event: Option<(usize, usize)>,
    /// The same for the arm that has won, if the others are dropped only as this piece starts.
    pub winner: Option<(usize, usize)>,
}

/// A sequence at one of its waits.
pub struct Pause {
    pub stored: Vec<Stored>,
    /// How many `for`s are around it.
    pub loops: usize,
    /// The piece that runs its open `defer`s, if it is dropped there.
    pub cleanup: Option<usize>,
    /// One for each of [`Wait::arms`].
    pub arms: Vec<Resumption>,
}

/// How a sequence goes on once an arm is over.
#[derive(Default)]
pub struct Resumption {
    pub piece: usize,
    /// The code of its condition or guard.
    pub test: Option<usize>,
    /// Whether the piece evaluates the condition, to bind its variables, and waits again if that is false.
    pub binds_condition: bool,
    /// Whether the code after it uses the payload of its event.
    pub uses_payload: bool,
    /// The holder that takes the result of its named sequence.
    pub result: Option<Ident>,
}

/// A variable as a field of a wait's variant.
pub struct Stored {
    pub field: Ident,
    pub ty: StoredType,
    pub attrs: Vec<Attribute>,
    /// Whether it is a guard that is only there for its drop. Its type is then an `Option`, which older saves lack.
    pub is_held: bool,
    /// The name to bind the field to.
    pub binding: Ident,
    /// The statement that passes the bound value on to the pieces.
    pub restore: TokenStream,
}

pub enum StoredType {
    Written(Box<Type>),
    /// The variable of a `for`, whose type only the compiler knows.
    Counter,
    /// The rest of its range.
    Rounds,
    /// The rest of a range that is reversed or has a step.
    Strides,
}

/// What a jump must hand over is known only once all code is seen, so the last of several walks gives the result.
pub fn cut(source: &Source) -> Result<Cut, Vec<Error>> {
    let mut merged = Default::default();
    let (draft, liveness) = loop {
        let draft = walk::walk(source, &merged, None);
        let liveness = Liveness::new(&draft.flow);
        let entangled = liveness.entangled_twins(&draft.flow);
        if entangled.is_empty() {
            break (draft, liveness);
        }
        merged.extend(entangled);
    };
    let mut errors = draft.errors;
    errors.extend(rules::labels_differ(source.waits));
    if errors.is_empty() {
        errors = rules::what_lasts_can_be_stored(&draft.flow, &liveness);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let handover = Handover { flow: &draft.flow, liveness: &liveness };
    Ok(walk::walk(source, &merged, Some(handover)).into_cut(source, handover))
}
