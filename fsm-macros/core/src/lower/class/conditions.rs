//! What the conditions that a machine tries as it settles may read, so that it tries them only when they can have
//! changed.

use std::collections::BTreeMap;

use crate::model::{Access, Code, CodeId, Member, Model, ROOT, StateId, Transition, Trigger, WaitKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reads {
    /// There is no condition.
    Nothing,
    /// Fields and the context, which change only where code runs, or between steps.
    Fields,
    Clocks,
}

pub struct Conditions {
    pub whens: Reads,
    pub dones: Reads,
    /// The states whose sequences may come to a `wait until`.
    pub untils: BTreeMap<StateId, Reads>,
    /// Whether anything but a tick can change a clock: code that names one, or reflection.
    pub may_write_clocks: bool,
    /// Whether a method reads a clock, and with it perhaps any code that has all of `self`.
    has_clock_reader: bool,
}

impl Conditions {
    pub fn new(model: &Model) -> Self {
        let mut definitions = model.methods.iter().flat_map(|method| &method.definitions);
        let has_clock_reader = definitions.any(|function| names_a_clock(&model.code[function.body]));
        let may_write = |code: &Code| code.site.access != Access::Shared && names_a_clock(code);
        let may_write_clocks = model.derive("Reflect").is_some() || model.code.iter().any(may_write);
        let mut this = Self {
            may_write_clocks,
            whens: Reads::Nothing,
            dones: Reads::Nothing,
            untils: BTreeMap::new(),
            has_clock_reader,
        };
        for transition in &model.transitions {
            match transition.trigger {
                Trigger::When => this.whens = this.whens.max(this.of_transition(model, transition)),
                Trigger::Done(_) => this.dones = this.dones.max(this.of_transition(model, transition)),
                _ => {}
            }
        }
        for state in ROOT..model.states.len() {
            let untils = model.arms_of(state).filter(|arm| arm.wait.kind == WaitKind::Until);
            // A condition without a test is a part of the code after it, which may read anything.
            let conditions =
                untils.map(|arm| arm.resumption.test.map_or(Reads::Clocks, |test| this.of_code(model, test)));
            if let Some(reads) = conditions.max() {
                this.untils.insert(state, reads);
            }
        }
        this
    }

    pub fn of_transition(&self, model: &Model, transition: &Transition) -> Reads {
        transition.guard.map_or(Reads::Nothing, |guard| self.of_code(model, guard))
    }

    fn of_code(&self, model: &Model, code: CodeId) -> Reads {
        let code = &model.code[code];
        if names_a_clock(code) || (code.uses_whole_self && self.has_clock_reader) {
            Reads::Clocks
        } else {
            Reads::Fields
        }
    }
}

fn names_a_clock(code: &Code) -> bool {
    code.places.iter().any(|place| place.member == Member::Clock)
}
