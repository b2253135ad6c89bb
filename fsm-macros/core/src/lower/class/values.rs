//! The user's values in a machine, which are all that the runtime cannot show, save or load by itself.

use super::{Layout, Part, Parts, Targets};
use crate::model::{Model, Sequence, SequenceId, StateId, Stop, Stored};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    /// The struct of a state's arguments and fields.
    Fields(StateId),
    /// The struct of its kept fields.
    Kept(StateId),
    /// The struct of its arguments, while it is the builder's waiting target.
    Arguments(StateId),
    /// The struct of the values that components hold.
    Held,
    /// An event that a `buffer` has kept.
    Event,
    /// The one at this position among a sequence's [`Values::locals`].
    Local(SequenceId, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeldArm {
    sequence: SequenceId,
    wait: usize,
    position: usize,
    pub callee: Option<SequenceId>,
}

pub struct Values<'m> {
    /// In ascending order.
    pub all: Vec<Value>,
    /// For each sequence, each local that any of its stops stores, in the order of their bindings.
    pub locals: Vec<Vec<&'m Stored>>,
    /// The arms of all waits that have several, in ascending order.
    pub arms: Vec<HeldArm>,
}

impl<'m> Values<'m> {
    pub fn new(model: &'m Model, layout: &Layout, parts: &Parts, targets: &Targets) -> Self {
        let locals: Vec<_> = model.sequences.iter().map(locals_of).collect();
        let with_fields = model.state_ids().filter(|state| parts.state_has(*state, Part::Fields));
        let mut all: Vec<_> = with_fields.map(Value::Fields).collect();
        all.extend(layout.keepers.iter().copied().map(Value::Kept));
        if parts.machine_has(Part::StartIn) {
            all.extend(targets.with_arguments.iter().copied().map(Value::Arguments));
        }
        all.extend(parts.machine_has(Part::Held).then_some(Value::Held));
        all.extend(parts.machine_has(Part::Buffered).then_some(Value::Event));
        for (sequence, locals) in locals.iter().enumerate() {
            all.extend((0..locals.len()).map(|position| Value::Local(sequence, position)));
        }
        let mut arms = Vec::new();
        for (sequence, written) in model.sequences.iter().enumerate() {
            for (wait, written) in written.waits.iter().enumerate() {
                let held = written.arms.iter().enumerate();
                arms.extend(held.map(|(position, arm)| HeldArm { sequence, wait, position, callee: arm.callee }));
            }
        }
        Self { all, locals, arms }
    }

    /// The position among all [`arms`](Self::arms) of the one at `position` in `stop`.
    pub fn arm_number(&self, sequence: SequenceId, stop: &Stop, position: usize) -> usize {
        let wait = stop.wait.map_or(0, |(wait, _)| wait);
        self.arms.partition_point(|arm| (arm.sequence, arm.wait, arm.position) < (sequence, wait, position))
    }

    /// The position of `value` among them all.
    pub fn position(&self, value: Value) -> usize {
        self.all.partition_point(|other| *other < value)
    }

    /// The position of a sequence's local among those of all sequences.
    pub fn local_number(&self, sequence: SequenceId, position: usize) -> usize {
        self.position(Value::Local(sequence, position)) - self.position(Value::Local(0, 0))
    }

    /// The position of `local` among those of `sequence`.
    pub fn position_of(&self, sequence: SequenceId, local: &Stored) -> usize {
        self.locals[sequence].partition_point(|other| other.binding < local.binding)
    }
}

fn locals_of(sequence: &Sequence) -> Vec<&Stored> {
    let mut locals: Vec<_> = sequence.stops().flat_map(|stop| stop.stored).collect();
    locals.sort_by_cached_key(|local| local.binding.to_string());
    locals.dedup_by_key(|local| &local.binding);
    locals
}
