//! A table's transitions, packed into a byte string: thousands of them cost the compiler one token.

use crate::chart::rows::{NONE, transition};
use crate::chart::{Transition, Trigger};

/// Each rule is a source, an event and a target of two bytes each, then an output of four, all little-endian.
///
/// Rules for every state come first. The rest are ordered by source, and then as written.
#[derive(Clone, Copy)]
pub struct Rules(pub &'static [u8]);

const RULE_SIZE: usize = 10;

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
    pub(super) const fn len(self) -> usize {
        self.0.len() / RULE_SIZE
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
        // Constants are interpreted, and there plain arithmetic is several times faster than `from_le_bytes`.
        const fn position(low: u8, high: u8) -> usize {
            if high == u8::MAX { NONE } else { low as usize | (high as usize) << 8 }
        }
        let (bytes, at) = (self.0, index * RULE_SIZE);
        let output = bytes[at + 6] as u32
            | (bytes[at + 7] as u32) << 8
            | (bytes[at + 8] as u32) << 16
            | (bytes[at + 9] as u32) << 24;
        Rule {
            source: position(bytes[at], bytes[at + 1]),
            event: position(bytes[at + 2], bytes[at + 3]),
            target: position(bytes[at + 4], bytes[at + 5]),
            output: output as usize,
        }
    }
}

/// The rules as the rows of a chart. `outputs` has the text of each output but the default.
pub const fn chart_transitions<const RULES: usize>(rules: Rules, outputs: &[&'static str]) -> [Transition; RULES] {
    let mut rows = [transition(NONE, Trigger::AnyEvent, NONE); RULES];
    let mut index = 0;
    while index < RULES {
        let Rule { source, event, target, output } = rules.get(index);
        let trigger = if event == NONE { Trigger::AnyEvent } else { Trigger::Event(event) };
        rows[index] = transition(source, trigger, target);
        if output > 0 {
            rows[index].output = Some(outputs[output - 1]);
        }
        index += 1;
    }
    rows
}
