//! What the code of each sequence must be ready for.

use crate::model::{Arm, Model, SequenceId, StateId, Transition, WaitKind};

pub struct Sequences {
    /// For each sequence, whether its stretches take a `Cue`: for arms, for `defer`s, or for a condition that binds.
    pub takes_cue: Vec<bool>,
    /// For each sequence, whether it may come to a `wait until` or a `wait on`.
    pub has_tests: Vec<bool>,
    /// For each sequence, the positions of the `wait first`s whose losers may be at a `wait tick`.
    pub races_with_ticks: Vec<Vec<usize>>,
    /// Whether some condition is known to hold only once the code after it has begun.
    pub must_try_conditions: bool,
}

impl Sequences {
    pub fn new(model: &Model) -> Self {
        let takes_cue = model.sequences.iter().enumerate().map(|(id, sequence)| {
            sequence.has_arms
                || sequence.has_defers
                || model.arms_reached_by(id).any(|arm| arm.resumption.binds_condition)
        });
        let is_tested = |arm: Arm| arm.event.is_some() || arm.wait.kind == WaitKind::Until;
        let has_tests = (0..model.sequences.len()).map(|id| model.arms_reached_by(id).any(is_tested));
        let awaits_tick = |id: SequenceId| model.arms_reached_by(id).any(|arm| arm.wait.kind == WaitKind::Tick);
        let races_with_ticks = model.sequences.iter().map(|sequence| {
            let races = sequence.waits.iter().enumerate().filter(|(_, wait)| wait.kind == WaitKind::First);
            let races = races.filter(|(_, race)| race.arms.iter().filter_map(|arm| arm.callee).any(awaits_tick));
            races.map(|(position, _)| position).collect()
        });
        let mut arms = (0..model.states.len()).flat_map(|state| model.arms_of(state));
        Self {
            takes_cue: takes_cue.collect(),
            has_tests: has_tests.collect(),
            races_with_ticks: races_with_ticks.collect(),
            must_try_conditions: arms.any(|arm| arm.must_be_tried()),
        }
    }
}

/// A `wait on`, and whether it takes the event's payload.
type Listener<'m> = (&'m Transition, bool);

/// The pairs of `wait on`s in the sequence of `state` that one event can reach in turn.
pub fn listeners_together(model: &Model, state: StateId) -> Vec<[Listener<'_>; 2]> {
    let mut pairs = Vec::new();
    let reached = model.states[state].sequence.into_iter().flat_map(|id| model.reached_by(id));
    for sequence in reached.map(|id| &model.sequences[id]) {
        for (position, wait) in sequence.waits.iter().enumerate().filter(|(_, wait)| wait.has_arms()) {
            let mut earlier: Vec<Listener> = Vec::new();
            for arm in model.arms(sequence, position) {
                let own = listeners(model, &arm);
                let both = earlier.iter().flat_map(|first| own.iter().map(|second| [*first, *second]));
                pairs.extend(both.filter(|[(first, _), (second, _)]| share_an_event(first, second)));
                // An event that an arm of a race takes for itself ends that.
                if wait.kind == WaitKind::All || arm.wait.callee.is_some() {
                    earlier.extend(own);
                }
            }
        }
    }
    pairs
}

fn listeners<'m>(model: &'m Model, arm: &Arm<'m>) -> Vec<Listener<'m>> {
    let listener = |arm: &Arm<'m>| Some((arm.event?, arm.resumption.uses_payload));
    let inner = arm.wait.callee.into_iter().flat_map(|callee| model.arms_reached_by(callee));
    listener(arm).into_iter().chain(inner.filter_map(|arm| listener(&arm))).collect()
}

pub fn share_an_event(a: &Transition, b: &Transition) -> bool {
    a.alternatives().iter().any(|(ours, _)| {
        b.alternatives().iter().any(|(theirs, _)| ours.is_none() || theirs.is_none() || ours == theirs)
    })
}
