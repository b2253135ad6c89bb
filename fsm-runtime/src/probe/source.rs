//! Where the parts of a machine are written.

use crate::Chart;

/// A machine's code. There is one for each machine, so its address tells machines apart.
#[derive(Debug)]
pub struct Source {
    /// Gives its `CHART`, which `cargo check` then need not work out.
    pub chart: fn() -> Chart,
    /// The machine's own lines, and then those of its mixins. There are none if the macro could not read the files.
    pub excerpts: &'static [Excerpt],
    /// The machine's name.
    pub site: Site,
    /// The name of each of the chart's states.
    pub states: &'static [Site],
    /// Each of the chart's transitions.
    pub transitions: &'static [Written],
    /// The sequences, in source order.
    pub sequences: &'static [Sequence],
    /// The clocks that code names. The machine's own has the number 0, and those of its states count from 1.
    pub clocks: &'static [(usize, ClockUse)],
}

/// The most that code does with a `state_time`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClockUse {
    /// It assigns to it.
    Set,
    /// It may read it.
    Read,
}

/// A line of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Site {
    /// The path, as `file!()` gives it.
    pub file: &'static str,
    /// Counted from 1.
    pub line: u32,
}

/// Whole lines of a file.
#[derive(Debug)]
pub struct Excerpt {
    /// The first of them.
    pub site: Site,
    /// The lines.
    pub text: &'static str,
}

/// What a chart leaves out of a transition.
#[derive(Debug)]
pub struct Written {
    /// Its trigger, or the `goto`.
    pub site: Site,
    /// Its pattern, if that is more than an event's name.
    pub pattern: Option<&'static str>,
    /// The number by which [`Reached`](super::Reached) knows its guard, and the operands of the guard's `&&`s.
    pub guard: Option<(u32, &'static [&'static str])>,
}

/// A sequence, named or not.
#[derive(Debug)]
pub struct Sequence {
    /// The word `sequence`.
    pub site: Site,
    /// `None` for the one that starts with its state.
    pub name: Option<&'static str>,
    /// The position of the state that it is written in.
    pub state: Option<usize>,
    /// In source order.
    pub waits: &'static [Wait],
}

/// A wait in a sequence.
#[derive(Debug)]
pub struct Wait {
    /// The word `wait`.
    pub site: Site,
    /// Each event that it waits for, as a position in the chart or `None` for any.
    pub events: &'static [(Option<usize>, Written)],
}

impl Site {
    /// A line of a file.
    pub const fn new(file: &'static str, line: u32) -> Self {
        Self { file, line }
    }
}

impl Written {
    /// A transition with no pattern and no guard.
    pub const fn at(file: &'static str, line: u32) -> Self {
        Self { site: Site { file, line }, pattern: None, guard: None }
    }

    /// Adds a pattern.
    #[must_use]
    pub const fn matching(self, pattern: &'static str) -> Self {
        Self { pattern: Some(pattern), ..self }
    }

    /// Adds a guard.
    #[must_use]
    pub const fn guarded(self, number: u32, operands: &'static [&'static str]) -> Self {
        Self { guard: Some((number, operands)), ..self }
    }
}
