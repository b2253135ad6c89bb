//! Which states can be named as targets from outside, and which take arguments.

use crate::model::{Model, StateId};
use crate::tokens::name_of;

/// Methods that every machine has. A state with such a name has no target of its own, and is named by its enum.
const TAKEN: [&str; 7] = ["new", "builder", "state", "is", "active", "goto", "try_goto"];
const TAKEN_BY_STACKS: [&str; 3] = ["push", "pop", "is_suspended"];

pub struct Targets {
    /// The states that have a target such as `Frog::Jumping`.
    pub public: Vec<StateId>,
    pub with_arguments: Vec<StateId>,
    /// Whether no state requires arguments, so that any `FrogState` is a target.
    pub names_suffice: bool,
}

impl Targets {
    pub fn new(model: &Model) -> Self {
        let needs_arguments = |state: StateId| model.states[state].required_argument().is_some();
        let is_taken = |name: &str| TAKEN.contains(&name) || (model.has_stack && TAKEN_BY_STACKS.contains(&name));
        let is_public = |state: &StateId| {
            !model.outwards(*state).skip(1).any(needs_arguments) && !is_taken(&name_of(&model.states[*state].name))
        };
        Self {
            public: model.state_ids().filter(is_public).collect(),
            with_arguments: model.state_ids().filter(|state| model.states[*state].arguments().len() > 0).collect(),
            names_suffice: !model.state_ids().any(needs_arguments),
        }
    }
}
