//! The rows of a large table as a byte string: thousands of them cost the compiler one token.

use crate::chart::Transition;
use crate::chart::rows::{ANY, STAY, giving, on};

/// Each record is a state, an event and a target of two bytes each, then an output of four, all little-endian.
#[derive(Clone, Copy)]
pub struct Packed(&'static [[u8; 10]]);

/// The state and the event may be [`ANY`], and the target [`STAY`].
pub(super) struct Record {
    pub state: usize,
    pub event: usize,
    pub target: usize,
    /// A position in `Table::OUTPUTS`.
    pub output: usize,
}

impl Packed {
    /// Takes the bytes that the macro wrote.
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    pub(super) const fn len(self) -> usize {
        self.0.len()
    }

    pub(super) const fn get(self, index: usize) -> Record {
        // Constants are interpreted, and there a call costs more than all of this arithmetic.
        let [s0, s1, e0, e1, t0, t1, o0, o1, o2, o3] = self.0[index];
        Record {
            state: if s1 == u8::MAX { ANY } else { s0 as usize | (s1 as usize) << 8 },
            event: if e1 == u8::MAX { ANY } else { e0 as usize | (e1 as usize) << 8 },
            target: if t1 == u8::MAX { STAY } else { t0 as usize | (t1 as usize) << 8 },
            output: u32::from_le_bytes([o0, o1, o2, o3]) as usize,
        }
    }

    /// The records as the rows of a chart. `outputs` has the text of each output but the default.
    pub const fn transitions<const ROWS: usize>(self, outputs: &[&'static str]) -> [Transition; ROWS] {
        let mut rows = [on(ANY, ANY, STAY); ROWS];
        let mut index = 0;
        while index < ROWS {
            let Record { state, event, target, output } = self.get(index);
            let row = on(state, event, target);
            rows[index] = if output == 0 { row } else { giving(outputs[output - 1], row) };
            index += 1;
        }
        rows
    }
}
