//! What saves hold of a machine, and under which names.

use std::collections::BTreeSet;

use syn::{Attribute, Meta};

use super::{Part, Parts};
use crate::attributes::MetaExt;
use crate::model::{Model, ROOT, StateId, Transition, Trigger};
use crate::tokens::name_of;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Save,
    Load,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Save, Self::Load];

    pub fn derive(self) -> &'static str {
        if self == Self::Save { "Serialize" } else { "Deserialize" }
    }

    fn is_skipped_by(self, attrs: &[Attribute]) -> bool {
        has_serde_option(attrs, &["skip", if self == Self::Save { "skip_serializing" } else { "skip_deserializing" }])
    }
}

/// The entries of every `#[serde(..)]` that can be parsed.
pub fn serde_options(attrs: &[Attribute]) -> impl Iterator<Item = Meta> {
    attrs.iter().filter(|attr| attr.is("serde")).filter_map(MetaExt::entries).flatten()
}

pub fn has_serde_option(attrs: &[Attribute], names: &[&str]) -> bool {
    serde_options(attrs).any(|option| option.is_among(names))
}

/// The members of a saved state or machine, in the order that they are written. Binary saves depend on that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Fields,
    StateTime,
    Timers,
    Active,
    History,
    Kept,
    Held,
    Started,
    StartIn,
}

impl Key {
    /// What a stored part of `owner` is saved as.
    fn of(model: &Model, owner: StateId, part: Part) -> &'static [Self] {
        match part {
            Part::Fields => &[Self::Fields],
            Part::Clock if model.timers_of(owner).next().is_some() => &[Self::StateTime, Self::Timers],
            Part::Clock => &[Self::StateTime],
            Part::Inner(_) | Part::Active => &[Self::Active],
            Part::History => &[Self::History],
            Part::Kept => &[Self::Kept],
            Part::Held => &[Self::Held],
            Part::StartIn => &[Self::StartIn],
            Part::Queue if model.starts_late() => &[Self::Started],
            Part::Queue | Part::Synced | Part::Journal | Part::Every(_) | Part::Sequence => &[],
        }
    }

    /// Its constant in the runtime.
    pub fn constant(self) -> &'static str {
        match self {
            Self::Fields => "FIELDS",
            Self::StateTime => "STATE_TIME",
            Self::Timers => "TIMERS",
            Self::Active => "ACTIVE",
            Self::History => "HISTORY",
            Self::Kept => "KEPT",
            Self::Held => "HELD",
            Self::Started => "STARTED",
            Self::StartIn => "START_IN",
        }
    }
}

/// What a state or the machine saves.
pub struct Shape {
    pub keys: BTreeSet<Key>,
    /// What a save knows each timer by.
    pub timers: Vec<String>,
}

/// The states that one of serde's derives reaches.
pub struct Coverage {
    /// Those that are marked `skip`.
    pub skipped: Vec<StateId>,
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
        Self { skipped, covered }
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
}

impl Saves {
    pub fn new(model: &Model, parts: &Parts) -> Self {
        let shapes = (ROOT..model.states.len()).map(|owner| {
            let stored = if owner == ROOT { &parts.of_machine } else { &parts.of_state[owner] };
            Shape {
                keys: stored.iter().flat_map(|part| Key::of(model, owner, *part)).copied().collect(),
                timers: model.timers_of(owner).map(|(_, timer)| label(model, timer)).collect(),
            }
        });
        let [saved, loaded] = Direction::BOTH.map(|direction| Coverage::new(model, direction));
        Self { saved, loaded, shapes: shapes.collect() }
    }

    pub fn coverage(&self, direction: Direction) -> &Coverage {
        if direction == Direction::Save { &self.saved } else { &self.loaded }
    }

    /// The most timers that any one clock has.
    pub fn most_timers(&self) -> usize {
        self.shapes.iter().map(|shape| shape.timers.len()).max().unwrap_or(0)
    }
}

fn label(model: &Model, timer: &Transition) -> String {
    let delay = if let Trigger::After(delay) = timer.trigger { model.text_of(delay) } else { String::new() };
    let guard = timer.guard.map(|guard| format!(" if {}", model.text_of(guard)));
    let target = timer.target.as_ref().map(|to| format!(" => {}", name_of(&model.states[to.state].name)));
    delay + &guard.unwrap_or_default() + &target.unwrap_or_default()
}
