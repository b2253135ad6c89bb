//! Which states and transitions have been reached, for each type of machine.

use std::ptr;

use fsm_runtime::probe::situation::Found;
use fsm_runtime::probe::{Passage, Source};

#[derive(Default)]
pub struct Coverage {
    /// In the order in which they were first seen.
    pub machines: Vec<Reached>,
}

/// For each position in a chart, whether any machine of that type got there.
pub struct Reached {
    pub source: &'static Source,
    pub states: Vec<bool>,
    pub transitions: Vec<bool>,
    /// Whether it has been found through `Debug`.
    was_found: bool,
}

impl Coverage {
    pub fn add(&mut self, source: &'static Source, passage: Passage) {
        let reached = self.of(source);
        match passage {
            Passage::State(state) | Passage::Resting(state) => reached.states[state] = true,
            Passage::Transition(row) => reached.transitions[row] = true,
        }
    }

    pub fn add_found(&mut self, found: &Found) {
        let reached = self.of(found.source);
        reached.was_found = true;
        found.active.iter().chain(&found.suspended).for_each(|state| reached.states[*state] = true);
    }

    pub fn was_found(&self, source: &Source) -> bool {
        self.machines.iter().any(|reached| reached.was_found && ptr::eq(reached.source, source))
    }

    fn of(&mut self, source: &'static Source) -> &mut Reached {
        let known = self.machines.iter().position(|reached| ptr::eq(reached.source, source));
        let position = known.unwrap_or_else(|| {
            let states = vec![false; (source.chart)().states.len()];
            let transitions = vec![false; (source.chart)().transitions.len()];
            self.machines.push(Reached { source, states, transitions, was_found: false });
            self.machines.len() - 1
        });
        &mut self.machines[position]
    }
}

/// The positions that are `value`.
pub fn positions(flags: &[bool], value: bool) -> impl Iterator<Item = usize> {
    (0..flags.len()).filter(move |position| flags[*position] == value)
}
