//! What saves hold of a machine, and under which names.

mod hashes;
mod held;
mod kept;
mod layout;
mod options;
mod sequences;
mod timers;

use std::collections::BTreeSet;

pub use held::HeldKeys;
pub use kept::KeptField;
pub use options::{Direction, has_serde_option, serde_options};
pub use sequences::{LocalOptions, SavedSequence, SavedStop};
pub use timers::SavedTimer;

use super::{Components, Part, Parts};
use crate::model::{Model, ROOT, SequenceId, StateId};

/// What a stored part of `owner` is saved as: variants of the runtime's `SavedPart`.
fn saved_parts(model: &Model, owner: StateId, part: Part) -> &'static [&'static str] {
    match part {
        Part::Fields => &["Fields"],
        Part::Clock if model.timers_of(owner).next().is_some() => &["StateTime", "Timers"],
        Part::Clock => &["StateTime"],
        Part::Inner(_) | Part::Active => &["Active"],
        Part::Every(_) => &["Every"],
        Part::Sequence => &["Sequence"],
        Part::Stack(_) => &["Suspended"],
        Part::History => &["History"],
        Part::Kept => &["Kept"],
        Part::Held => &["Held"],
        Part::Buffered => &["Buffered"],
        Part::StartIn => &["StartIn", "StartAt"],
        Part::Queue if model.starts_late() => &["Started"],
        Part::Queue | Part::Synced | Part::Journal => &[],
    }
}

/// What a state or the machine saves.
pub struct Shape {
    /// The state's name in a save. The machine has none.
    pub name: String,
    pub parts: BTreeSet<&'static str>,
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
    /// A hash of all that a save without names depends on.
    pub layout: u32,
    /// By their owners. An owner's `after`s come before its `every`s.
    pub timers: Vec<SavedTimer>,
    pub kept: Vec<KeptField>,
    /// One for each of [`Components::held`].
    pub held: Vec<HeldKeys>,
    /// One for each of the model's.
    pub sequences: Vec<SavedSequence>,
}

impl Saves {
    pub fn new(model: &Model, parts: &Parts, components: &Components) -> Self {
        let owners = ROOT..model.states.len();
        let shape = |owner: StateId| {
            let stored = if owner == ROOT { &parts.of_machine } else { &parts.of_state[owner] };
            Shape {
                name: if owner == ROOT { String::new() } else { options::saved_name(&model.states[owner]) },
                parts: stored.iter().flat_map(|part| saved_parts(model, owner, *part)).copied().collect(),
            }
        };
        let shapes: Vec<_> = owners.clone().map(shape).collect();
        let [saved, loaded] = Direction::BOTH.map(|direction| Coverage::new(model, direction));
        let timers = owners.flat_map(|owner| model.timers_of(owner).chain(model.everys_of(owner)));
        let covered = model.state_ids().filter(|state| saved.covers(*state) || loaded.covers(*state));
        let held = components.held.iter().map(|(at, field)| HeldKeys::new(model, &model.providers[*at], field));
        let held: Vec<_> = held.collect();
        Self {
            layout: layout::layout_hash(model, &shapes, components, &held),
            timers: timers.map(|(_, timer)| SavedTimer::new(model, timer)).collect(),
            kept: covered.flat_map(|state| KeptField::all_of(model, state, loaded.covers(state))).collect(),
            sequences: model.sequences.iter().map(|sequence| SavedSequence::new(model, sequence)).collect(),
            saved,
            loaded,
            shapes,
            held,
        }
    }

    pub fn coverage(&self, direction: Direction) -> &Coverage {
        if direction == Direction::Save { &self.saved } else { &self.loaded }
    }
}
