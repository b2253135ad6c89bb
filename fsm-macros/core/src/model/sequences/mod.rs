//! Sequences: their names resolved, and their code as `passes::sequences` has cut it.

mod calls;
mod code;
mod loading;

use std::ops::Range;

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;
use syn::Attribute;

use super::{CodeId, Model, StateId, Transition};
pub use crate::passes::sequences::names::called_field;
use crate::passes::sequences::names::{arm_field, wait_variant};
use crate::passes::sequences::{Cut, Resumption};
pub use crate::passes::sequences::{Stored, StoredType};
pub use crate::syntax::waits::{Wait, WaitKind};
pub(super) use code::awaited_patterns;

/// A position in [`Model::sequences`].
pub type SequenceId = usize;

pub struct Sequence {
    pub attrs: Vec<Attribute>,
    pub keyword: Span,
    /// `None` for the sequence that starts with its state.
    pub name: Option<Ident>,
    /// The state that it is written in.
    pub state: StateId,
    /// Its place among all the items of the machine.
    pub order: usize,
    pub is_from_mixin: bool,
    /// The enum with a variant for each of its [stops](Self::stops).
    pub frame: Ident,
    /// What its start stores.
    pub parameters: Vec<Stored>,
    /// What its end stores.
    pub result: Option<Stored>,
    /// In source order. There are none if it has a mistake.
    pub waits: Vec<Wait>,
    /// Its code, with a numbered name in the place of each wait and its label.
    pub between_waits: TokenStream,
    /// It has no pieces if it has a mistake.
    pub cut: Cut,
    /// For each arm of each wait, the event that it waits for.
    events: Vec<Vec<Option<Transition>>>,
    /// All of its code with the waits blanked, for an editor.
    pub outline: Option<CodeId>,
    /// Whether it has a `defer`, or may wait for a sequence that has.
    pub has_defers: bool,
    /// Whether it may come to a wait with arms, also in a sequence that it waits for.
    pub has_arms: bool,
    /// The most arms that can wait at once in it. Each has a *lane*: a number that no other has meanwhile.
    pub lanes: usize,
}

/// A variant of a sequence's frame: its start, a wait, or an end that holds a result.
pub struct Stop<'m> {
    pub variant: Ident,
    /// With its position.
    pub wait: Option<(usize, &'m Wait)>,
    pub stored: &'m [Stored],
    /// How many `for`s are around it.
    pub loops: usize,
    /// The named sequence that it holds, if it has no arms.
    pub called: Option<SequenceId>,
}

/// One arm of a wait. A wait without arms is its own.
pub struct Arm<'m> {
    pub wait: &'m Wait,
    pub resumption: &'m Resumption,
    pub event: Option<&'m Transition>,
    /// The field of its wait's variant that holds it.
    pub field: Ident,
    pub lanes: Range<usize>,
}

impl Arm<'_> {
    /// Whether only running the code after it tells if its condition holds.
    pub fn must_be_tried(&self) -> bool {
        self.resumption.binds_condition && self.resumption.test.is_none()
    }
}

impl Sequence {
    pub fn stops(&self) -> impl Iterator<Item = Stop<'_>> {
        let without_wait = |variant, stored| Stop { variant, wait: None, stored, loops: 0, called: None };
        let waits = self.waits.iter().zip(&self.cut.pauses).enumerate().map(|(position, (wait, pause))| Stop {
            variant: wait_variant(position),
            wait: Some((position, wait)),
            stored: &pause.stored,
            loops: pause.loops,
            called: wait.callee,
        });
        let start = without_wait(format_ident!("Start"), &self.parameters[..]);
        let end = self.result.as_ref().map(|result| without_wait(format_ident!("End"), std::slice::from_ref(result)));
        std::iter::once(start).chain(waits).chain(end)
    }

    /// The sequences that it waits for itself.
    pub fn callees(&self) -> impl Iterator<Item = SequenceId> {
        self.waits.iter().flat_map(Wait::arms).filter_map(|arm| arm.callee)
    }
}

impl Model {
    /// `id` and the sequences that it may come to wait for, each once.
    pub fn reached_by(&self, id: SequenceId) -> Vec<SequenceId> {
        let mut reached = vec![id];
        let mut seen = 0;
        while let Some(&caller) = reached.get(seen) {
            for callee in self.sequences[caller].callees() {
                if !reached.contains(&callee) {
                    reached.push(callee);
                }
            }
            seen += 1;
        }
        reached
    }

    /// The arms of the wait at `position`.
    pub fn arms<'m>(&'m self, sequence: &'m Sequence, position: usize) -> Vec<Arm<'m>> {
        let mut first_lane = 0;
        let arm = |(arm, wait): (usize, &'m Wait)| {
            let lanes = first_lane..first_lane + self.lanes_of(wait);
            first_lane = lanes.end;
            let resumption = &sequence.cut.pauses[position].arms[arm];
            Arm { wait, resumption, event: sequence.events[position][arm].as_ref(), field: arm_field(arm), lanes }
        };
        sequence.waits[position].arms().iter().enumerate().map(arm).collect()
    }

    /// The arms that `stop` holds in fields. Only a `wait first` or a `wait all` has any.
    pub fn held_arms<'m>(&'m self, sequence: &'m Sequence, stop: &Stop) -> Vec<Arm<'m>> {
        let position = stop.wait.filter(|(_, wait)| wait.has_arms()).map(|(position, _)| position);
        position.map(|position| self.arms(sequence, position)).unwrap_or_default()
    }

    /// The arms of all waits that the sequence `id` may come to.
    pub fn arms_reached_by(&self, id: SequenceId) -> impl Iterator<Item = Arm<'_>> {
        let sequences = self.reached_by(id).into_iter().map(|id| &self.sequences[id]);
        sequences.flat_map(|sequence| (0..sequence.waits.len()).flat_map(|position| self.arms(sequence, position)))
    }

    /// The same for the sequence of `state`.
    pub fn arms_of(&self, state: StateId) -> impl Iterator<Item = Arm<'_>> {
        self.states[state].sequence.into_iter().flat_map(|id| self.arms_reached_by(id))
    }

    /// The sequence that starts with `state`.
    pub fn sequence_of(&self, state: StateId) -> Option<&Sequence> {
        self.states[state].sequence.map(|id| &self.sequences[id])
    }

    fn lanes_of(&self, wait: &Wait) -> usize {
        wait.arms().iter().map(|arm| arm.callee.map_or(1, |callee| self.sequences[callee].lanes)).sum()
    }
}
