//! What saves hold of a machine, and under which names.

mod held;
mod labels;
mod options;
mod sequences;

use std::collections::BTreeSet;

pub use held::HeldKeys;
pub use labels::Label;
pub use options::{Direction, has_serde_option, serde_options};
pub use sequences::{LocalOptions, SavedSequence, SavedStop};

use super::{Components, Part, Parts};
use crate::model::{Model, ROOT, SequenceId, StateId};

/// The members of a saved state or machine, in the order that they are written. Binary saves depend on that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Fields,
    StateTime,
    Timers,
    Every,
    Sequence,
    Suspended,
    Active,
    History,
    Kept,
    Held,
    Started,
    StartIn,
    StartAt,
}

impl Key {
    /// What a stored part of `owner` is saved as.
    fn of(model: &Model, owner: StateId, part: Part) -> &'static [Self] {
        match part {
            Part::Fields => &[Self::Fields],
            Part::Clock if model.timers_of(owner).next().is_some() => &[Self::StateTime, Self::Timers],
            Part::Clock => &[Self::StateTime],
            Part::Inner(_) | Part::Active => &[Self::Active],
            Part::Every(_) => &[Self::Every],
            Part::Sequence => &[Self::Sequence],
            Part::Stack(_) => &[Self::Suspended],
            Part::History => &[Self::History],
            Part::Kept => &[Self::Kept],
            Part::Held => &[Self::Held],
            Part::StartIn => &[Self::StartIn, Self::StartAt],
            Part::Queue if model.starts_late() => &[Self::Started],
            Part::Queue | Part::Synced | Part::Journal => &[],
        }
    }

    /// Its constant in the runtime.
    pub fn constant(self) -> &'static str {
        match self {
            Self::Fields => "FIELDS",
            Self::StateTime => "STATE_TIME",
            Self::Timers => "TIMERS",
            Self::Every => "EVERY",
            Self::Sequence => "SEQUENCE",
            Self::Active => "ACTIVE",
            Self::Suspended => "SUSPENDED",
            Self::History => "HISTORY",
            Self::Kept => "KEPT",
            Self::Held => "HELD",
            Self::Started => "STARTED",
            Self::StartIn => "START_IN",
            Self::StartAt => "START_AT",
        }
    }
}

/// What a state or the machine saves.
pub struct Shape {
    pub keys: BTreeSet<Key>,
    pub timers: Vec<Label>,
    pub everys: Vec<Label>,
}

/// The states that one of serde's derives reaches.
pub struct Coverage {
    /// Those that are marked `skip`.
    pub skipped: Vec<StateId>,
    /// The sequences that the states which are not skipped may come to.
    pub sequences: BTreeSet<SequenceId>,
    covered: Vec<bool>,
}

impl Coverage {
    fn new(model: &Model, direction: Direction) -> Self {
        let skipped: Vec<_> =
            model.state_ids().filter(|state| direction.is_skipped_by(&model.states[*state].attrs)).collect();
        let mut covered = vec![model.derive(direction.derive()).is_some(); model.states.len()];
        for &state in &skipped {
            covered[state..model.states[state].end].fill(false);
        }
        let sequences = sequences::reached_from(model, (ROOT..covered.len()).filter(|state| covered[*state]));
        Self { skipped, sequences, covered }
    }

    /// Whether the machine has the derive, and neither `state` nor one around it is skipped.
    pub fn covers(&self, state: StateId) -> bool {
        self.covered[state]
    }
}

pub struct Saves {
    pub saved: Coverage,
    pub loaded: Coverage,
    /// The machine's, and then each state's.
    pub shapes: Vec<Shape>,
    /// One for each of [`Components::held`].
    pub held: Vec<HeldKeys>,
    /// One for each of the model's.
    pub sequences: Vec<SavedSequence>,
}

impl Saves {
    pub fn new(model: &Model, parts: &Parts, components: &Components) -> Self {
        let shapes = (ROOT..model.states.len()).map(|owner| {
            let stored = if owner == ROOT { &parts.of_machine } else { &parts.of_state[owner] };
            Shape {
                keys: stored.iter().flat_map(|part| Key::of(model, owner, *part)).copied().collect(),
                timers: model.timers_of(owner).map(|(_, timer)| Label::new(model, timer)).collect(),
                everys: model.everys_of(owner).map(|(_, every)| Label::new(model, every)).collect(),
            }
        });
        let [saved, loaded] = Direction::BOTH.map(|direction| Coverage::new(model, direction));
        let held = components.held.iter().map(|(at, field)| HeldKeys::new(model, &model.providers[*at], field));
        let sequences = model.sequences.iter().map(|sequence| SavedSequence::new(model, sequence)).collect();
        Self { saved, loaded, shapes: shapes.collect(), held: held.collect(), sequences }
    }

    pub fn coverage(&self, direction: Direction) -> &Coverage {
        if direction == Direction::Save { &self.saved } else { &self.loaded }
    }

    /// The most `after`s, or `every`s, that any one state has.
    pub fn most_timers(&self) -> usize {
        self.shapes.iter().map(|shape| shape.timers.len().max(shape.everys.len())).max().unwrap_or(0)
    }
}
