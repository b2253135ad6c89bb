//! What a run without a failure has seen.

use std::fmt::{self, Debug, Display, Formatter};

use fsm_runtime::probe::Source;

use crate::coverage::{Coverage, positions};
use crate::words;

/// What was seen in a run that found nothing wrong.
///
/// It displays whether that was everything, and each state and transition that nothing reached, with its file and line.
/// Its `Debug` does too.
#[derive(Clone)]
#[must_use = "a run that was cut short proves nothing: look at `is_exhaustive()`"]
pub struct Report {
    situations: usize,
    gap: Option<Gap>,
    random_moves: usize,
    has_machines: bool,
    /// Positions in the charts of these machines.
    states: Vec<(&'static Source, usize)>,
    transitions: Vec<(&'static Source, usize)>,
}

/// Why a search was not exhaustive.
#[derive(Clone)]
pub enum Gap {
    Limit {
        /// Whether it is the one on the length of `Debug`.
        is_of_text: bool,
        /// Every list of this many moves has been tried.
        depth: usize,
        /// The last situation that was found.
        example: String,
    },
    OverdueTimers,
}

impl Report {
    pub(crate) fn new(situations: usize, gap: Option<Gap>, random_moves: usize, coverage: &Coverage) -> Self {
        let mut states = Vec::new();
        let mut transitions = Vec::new();
        for reached in &coverage.machines {
            states.extend(positions(&reached.states, false).map(|state| (reached.source, state)));
            transitions.extend(positions(&reached.transitions, false).map(|row| (reached.source, row)));
        }
        Self { situations, gap, random_moves, has_machines: !coverage.machines.is_empty(), states, transitions }
    }

    /// Whether every situation was seen, so that the rules are proved for these moves.
    #[must_use]
    pub fn is_exhaustive(&self) -> bool {
        self.gap.is_none()
    }

    /// How many different situations the search saw. Each save counts as one, and those of random play do not count.
    #[must_use]
    pub fn situations(&self) -> usize {
        self.situations
    }

    /// The names of the states that were never active, not even within a move, in source order.
    #[must_use]
    pub fn never_entered(&self) -> Vec<&'static str> {
        self.states.iter().map(|(source, state)| (source.chart)().states[*state].name).collect()
    }

    /// The transitions and `goto`s that never ran, as in `Closed: on Kick if self.is_weak => Broken`.
    #[must_use]
    pub fn never_taken(&self) -> Vec<String> {
        self.transitions.iter().map(|(source, row)| words::transition(source, *row)).collect()
    }

    fn write_extent(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { situations, random_moves, .. } = self;
        match &self.gap {
            None => write!(f, "The search was exhaustive. Situations: {situations}."),
            Some(Gap::Limit { is_of_text, depth, example }) => {
                let limit = if *is_of_text { "the limit on the length of their `Debug`" } else { "the limit" };
                writeln!(f, "The search was not exhaustive: at {situations} situations it passed {limit}.")?;
                writeln!(f, "It tried every list of {depth} moves, and then {random_moves} moves at random.")?;
                write!(f, "Look for a value that keeps growing in this far situation: {}", words::shortened(example))
            }
            Some(Gap::OverdueTimers) => write!(
                f,
                "The search was not exhaustive. Two guarded timers can be overdue at once while the clock of one is \
                 suspended or set, and not every order in which they then fire may have been tried.\n\
                 It saw {situations} situations, and then made {random_moves} moves at random."
            ),
        }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_extent(f)?;
        if !self.has_machines {
            f.write_str("\nNo machine was seen: none took a step, and none is shown by `Debug`.")?;
        }
        if !self.states.is_empty() {
            f.write_str("\nNever entered:")?;
        }
        for (source, state) in &self.states {
            let site = source.states[*state];
            write!(f, "\n  {}:{}: {}", site.file, site.line, (source.chart)().states[*state].name)?;
        }
        if !self.transitions.is_empty() {
            f.write_str("\nNever taken:")?;
        }
        for (source, row) in &self.transitions {
            let site = source.transitions[*row].site;
            write!(f, "\n  {}:{}: {}", site.file, site.line, words::transition(source, *row))?;
        }
        Ok(())
    }
}

impl Debug for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
