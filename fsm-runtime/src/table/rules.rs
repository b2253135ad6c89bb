//! Transitions, packed into a byte string: thousands of them cost the compiler one token.

use crate::chart::rows::{NONE, transition};
use crate::chart::{Transition, Trigger};

/// Each rule is a source, an event and a target of two bytes each, then an output of four, all little-endian.
///
/// Rules for every state come first. The rest are ordered by source, and then as written.
#[derive(Clone, Copy)]
pub struct Rules(&'static [[u8; 10]]);

/// One transition for one event. The first three fields may be [`NONE`]: every state, any event, no target.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub source: usize,
    pub event: usize,
    pub target: usize,
    /// A position in `Table::OUTPUTS`.
    pub output: usize,
}

impl Rules {
    /// Takes the bytes that the derive wrote.
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    pub(super) const fn len(self) -> usize {
        self.0.len()
    }

    /// How many of the rules apply in every state.
    pub(super) const fn shared(self) -> usize {
        let mut shared = 0;
        while shared < self.len() && self.get(shared).source == NONE {
            shared += 1;
        }
        shared
    }

    /// The rules in an order in which each overrules those before it: the shared ones and then the rest, both backwards.
    pub(super) const fn by_strength(self, shared: usize, rank: usize) -> Rule {
        self.get(if rank < shared { shared - 1 - rank } else { self.len() - 1 - (rank - shared) })
    }

    const fn get(self, index: usize) -> Rule {
        // Constants are interpreted, and there a call costs more than all of this arithmetic.
        let [s0, s1, e0, e1, t0, t1, o0, o1, o2, o3] = self.0[index];
        Rule {
            source: if s1 == u8::MAX { NONE } else { s0 as usize | (s1 as usize) << 8 },
            event: if e1 == u8::MAX { NONE } else { e0 as usize | (e1 as usize) << 8 },
            target: if t1 == u8::MAX { NONE } else { t0 as usize | (t1 as usize) << 8 },
            output: u32::from_le_bytes([o0, o1, o2, o3]) as usize,
        }
    }
}

impl Rule {
    /// The rule as a row of a chart, less its output.
    const fn row(self) -> Transition {
        let trigger = if self.event == NONE { Trigger::AnyEvent } else { Trigger::Event(self.event) };
        transition(self.source, trigger, self.target)
    }
}

/// A table's rules as the rows of a chart. `outputs` has the text of each output but the default.
pub const fn chart_transitions<const RULES: usize>(rules: Rules, outputs: &[&'static str]) -> [Transition; RULES] {
    let mut rows = [transition(NONE, Trigger::AnyEvent, NONE); RULES];
    let mut index = 0;
    while index < RULES {
        let rule = rules.get(index);
        rows[index] = rule.row();
        if rule.output > 0 {
            rows[index].output = Some(outputs[rule.output - 1]);
        }
        index += 1;
    }
    rows
}

/// The same for a class, which has no outputs. A number in their place stands for one of `others`, counted from 1.
pub const fn class_transitions<const RULES: usize>(rules: Rules, others: &[Transition]) -> [Transition; RULES] {
    let mut rows = [transition(NONE, Trigger::AnyEvent, NONE); RULES];
    let mut index = 0;
    while index < RULES {
        let rule = rules.get(index);
        rows[index] = if rule.output > 0 { others[rule.output - 1] } else { rule.row() };
        index += 1;
    }
    rows
}
