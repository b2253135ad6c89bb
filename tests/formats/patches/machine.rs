//! A machine as plain data, which an edit can change and which prints as its items.
//!
//! Each timer, step and value has an `id` that no edit changes, and logs that.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

#[derive(Clone, Default)]
pub struct Timer {
    pub id: u32,
    pub attribute: String,
    pub label: String,
    pub delay: u32,
    pub guard: &'static str,
    pub more_code: &'static str,
    pub is_outside: bool,
}

/// A `keep field`, or a local of the sequence.
#[derive(Clone, Default)]
pub struct Value {
    pub id: u32,
    pub attribute: String,
    pub name: String,
    pub is_outside: bool,
    /// Whether it has come with the edit, so that no save has it.
    pub is_new: bool,
}

/// A wait and the code after it.
#[derive(Clone, Default)]
pub struct Step {
    pub id: u32,
    pub label: String,
    pub delay: u32,
    pub more_code: &'static str,
}

#[derive(Clone, Default)]
pub struct Machine {
    pub timers: Vec<Timer>,
    pub kept: Vec<Value>,
    pub locals: Vec<Value>,
    pub steps: Vec<Step>,
    pub sequence_attribute: &'static str,
    pub has_sequence_outside: bool,
}

impl Machine {
    pub fn random(random: &mut Rng) -> Self {
        let mut delays: Vec<_> = (1..10).collect();
        random.shuffle(&mut delays);
        let timer = |(id, delay)| Timer { id, delay, ..Timer::default() };
        let value = |id| Value { id, name: format!("value_{id}"), ..Value::default() };
        Self {
            timers: (10..random.u32(12..15)).zip(delays).map(timer).collect(),
            kept: (20..random.u32(22..24)).map(value).collect(),
            locals: (30..random.u32(32..34)).map(value).collect(),
            steps: (40..43).map(|id| Step { id, delay: id - 38, ..Step::default() }).collect(),
            ..Self::default()
        }
    }

    /// Writes the items of `World`, which is outside, or of `Camp` inside it.
    fn items(&self, is_outside: bool, f: &mut Formatter<'_>) -> fmt::Result {
        for timer in self.timers.iter().filter(|timer| timer.is_outside == is_outside) {
            let Timer { id, attribute, label, delay, guard, more_code, .. } = timer;
            writeln!(f, "{attribute} {label} after {delay} {guard} => {{ self.note(\"{id}\"); {more_code} }}")?;
        }
        let kept = || self.kept.iter().filter(|value| value.is_outside == is_outside);
        for Value { attribute, name, .. } in kept() {
            writeln!(f, "{attribute} keep field {name}: u32 = 0;")?;
        }
        let place = if is_outside { "World" } else { "Camp" };
        let earn: String = kept().map(|Value { id, name, .. }| format!("self.{name} = {id};")).collect();
        let show: String = kept().map(|Value { id, name, .. }| format!("self.show({id}, self.{name});")).collect();
        writeln!(f, "on EarnIn{place} => {{ {earn} }} on ShowIn{place} => {{ {show} }}")?;
        if self.has_sequence_outside == is_outside { self.sequence(f) } else { Ok(()) }
    }

    fn sequence(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} sequence {{", self.sequence_attribute)?;
        for Value { id, attribute, name, .. } in &self.locals {
            writeln!(f, "{attribute} let {name}: Option<u32> = Some({id});")?;
        }
        for Step { id, label, delay, more_code } in &self.steps {
            writeln!(f, "{label} wait {delay}; self.note(\"{id}\"); {more_code}")?;
        }
        for Value { id, name, .. } in &self.locals {
            writeln!(f, "self.show({id}, {name}.unwrap_or(0));")?;
        }
        writeln!(f, "}}")
    }
}

impl Display for Machine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "state World {{")?;
        self.items(true, f)?;
        writeln!(f, "state Camp {{ on Leave => Away;")?;
        self.items(false, f)?;
        writeln!(f, "}} state Away {{ on Return => Camp; }} }}")
    }
}
