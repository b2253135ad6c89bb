//! What can be active at once, and where each such thing goes in the arrays that the engine works on.

use crate::model::{Model, ROOT, StateId};

/// Gives each thing that states have a position that nothing else has while they are active.
pub struct Lanes {
    /// For each state, the first position that it or a state inside it uses.
    pub first: Vec<usize>,
    /// For each state, how many positions it and those inside it use.
    pub count: Vec<usize>,
}

impl Lanes {
    /// `own` says how many of the things a state has itself.
    fn new(model: &Model, own: impl Fn(StateId) -> usize) -> Self {
        let mut count = vec![0; model.states.len()];
        for (id, state) in model.states.iter().enumerate().rev() {
            let inner = state.children.iter().map(|child| count[*child]);
            count[id] = own(id) + if state.has_regions() { inner.sum() } else { inner.max().unwrap_or(0) };
        }
        let mut first = vec![0; model.states.len()];
        for (id, state) in model.states.iter().enumerate() {
            let mut next = first[id] + own(id);
            for &child in &state.children {
                first[child] = next;
                next += if state.has_regions() { count[child] } else { 0 };
            }
        }
        Self { first, count }
    }
}

pub struct Regions {
    /// Of the innermost active states.
    pub leaves: Lanes,
    /// Of the active states' clocks.
    pub clocks: Lanes,
    /// For each state, the nearest region around it that has siblings, or else the root. Itself if it is one.
    ///
    /// The active states of one such branch lie on a line, so they choose one rule between them.
    pub branch: Vec<StateId>,
}

impl Regions {
    pub fn new(model: &Model) -> Self {
        let mut branch = vec![ROOT; model.states.len()];
        for id in model.state_ids() {
            let state = &model.states[id];
            let has_siblings = model.states[state.parent].children.len() > 1;
            branch[id] = if state.is_region && has_siblings { id } else { branch[state.parent] };
        }
        Self {
            leaves: Lanes::new(model, |state| model.states[state].children.is_empty().into()),
            clocks: Lanes::new(model, |id| {
                let state = &model.states[id];
                let lanes = model.sequence_of(id).map_or(0, |sequence| sequence.lanes);
                usize::from(state.has_clock) + model.everys_of(id).count() + lanes
            }),
            branch,
        }
    }

    /// The most innermost states that can be active at once in `state`.
    pub fn width(&self, state: StateId) -> usize {
        self.leaves.count[state]
    }

    /// The states that head a branch.
    pub fn branches(&self) -> impl Iterator<Item = StateId> {
        (0..self.branch.len()).filter(|state| self.branch[*state] == *state)
    }
}
