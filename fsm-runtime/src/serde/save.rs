//! Writes a machine.

use serde::ser::{Error, SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::held::HeldSerializer;
use super::shape::{Owner, Saved, part};
use super::time::Time;
use super::timers::{save_everys, save_timers};
use crate::engine::clock::{AnyClock, ClockWith};
use crate::engine::faults::not_active;
use crate::engine::states::{States, contains};

/// Shows what a machine stores. It is asked only about active and suspended states, and about parts that their shapes have.
///
/// An owner is a state, or with `None` the machine itself.
#[allow(unused_variables, reason = "a machine that lacks a part leaves its methods as they are")]
pub trait Save {
    /// The state enum.
    type State: Saved + Serialize;

    /// The active child of an owner that has no regions.
    fn child(&self, owner: Option<Self::State>) -> Self::State {
        not_active()
    }

    /// The suspended child at `height` in an owner's stack.
    fn suspended(&self, owner: Option<Self::State>, height: usize) -> Option<Self::State> {
        None
    }

    /// An owner's clock.
    fn clock(&self, owner: Option<Self::State>) -> &AnyClock<<Self::State as Saved>::Time> {
        not_active()
    }

    /// The clock of the `every` that has this position among an owner's.
    fn every(&self, owner: Option<Self::State>, position: usize) -> &ClockWith<<Self::State as Saved>::Time, 1> {
        not_active()
    }

    /// Writes an owner's sequence.
    fn sequence<W: Serializer>(&self, owner: Option<Self::State>, to: W) -> Result<W::Ok, W::Error> {
        not_active()
    }

    /// Writes a state's fields.
    fn fields<W: Serializer>(&self, state: Self::State, to: W) -> Result<W::Ok, W::Error> {
        not_active()
    }

    /// The last active child of each of [`Saved::REMEMBERED`].
    fn history(&self) -> &[Option<Self::State>] {
        &[]
    }

    /// Whether kept fields are waiting for `state`, which may be any.
    fn keeps(&self, state: Self::State) -> bool {
        false
    }

    /// Writes those fields.
    fn kept<W: Serializer>(&self, state: Self::State, to: W) -> Result<W::Ok, W::Error> {
        not_active()
    }

    /// Whether the one of [`Saved::COMPONENTS`] at this position holds a value.
    fn holds(&self, component: usize) -> bool {
        false
    }

    /// Writes the struct of the `keep component`s.
    fn held<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        not_active()
    }

    /// Whether `init` has run.
    fn started(&self) -> bool {
        true
    }

    /// Whether it lacks work that is under way.
    fn is_torn(&self) -> bool;

    /// The builder's waiting target, and whether it has arguments.
    fn start_in(&self) -> Option<(Self::State, bool)> {
        None
    }

    /// Writes those arguments.
    fn arguments<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        not_active()
    }
}

/// Writes a whole machine.
pub fn save_machine<M: Save, W: Serializer>(machine: &M, to: W) -> Result<W::Ok, W::Error> {
    if machine.is_torn() {
        return Err(Error::custom(crate::engine::faults::torn(M::State::MACHINE)));
    }
    Saving(machine, Value::Parts(Owner::MACHINE)).serialize(to)
}

/// Something in a save.
#[derive(Clone, Copy)]
enum Value<S> {
    /// The struct of a state or of the machine.
    Parts(Owner<S>),
    /// One member of such a struct.
    Part(Owner<S>, &'static str),
    /// A map of one state.
    Suspended(S),
    Kept(S),
    Arguments,
}

struct Saving<'m, M: Save>(&'m M, Value<M::State>);

impl<M: Save> Serialize for Saving<'_, M> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let Self(machine, value) = *self;
        match value {
            Value::Parts(owner) => save_parts(machine, owner, to),
            Value::Part(owner, part) => save_part(machine, owner, part, to),
            Value::Suspended(state) => {
                save_map(core::iter::once((state, &Saving(machine, Value::Parts(Owner(Some(state)))))), to)
            }
            Value::Kept(state) => machine.kept(state, to),
            Value::Arguments => machine.arguments(to),
        }
    }
}

fn save_parts<M: Save, W: Serializer>(machine: &M, owner: Owner<M::State>, to: W) -> Result<W::Ok, W::Error> {
    owner.0.map_or(Ok(()), refuse_unsaved)?;
    // These come last, so leaving them out shifts nothing. A binary format could not tell that they are missing.
    let is_text = to.is_human_readable();
    let parts = owner.parts(is_text).iter().filter(|part| match **part {
        part::STARTED => !is_text || !machine.started(),
        part::START_IN => !is_text || machine.start_in().is_some(),
        part::START_AT => matches!(machine.start_in(), Some((_, false))),
        _ => true,
    });
    let mut members = to.serialize_struct(owner.struct_name(), parts.clone().count())?;
    for &part in parts {
        members.serialize_field(part, &Saving(machine, Value::Part(owner, part)))?;
    }
    members.end()
}

fn save_part<M: Save, W: Serializer>(
    machine: &M,
    owner: Owner<M::State>,
    part: &str,
    to: W,
) -> Result<W::Ok, W::Error> {
    match (part, owner.0) {
        (part::FIELDS, Some(state)) => machine.fields(state, to),
        // A body can write anything to its clock. Failing now is kinder than a save that will not load.
        (part::STATE_TIME, _) => {
            let time = Time(machine.clock(owner.0).state_time);
            time.as_clock(owner.name()).map_err(Error::custom)?;
            time.serialize(to)
        }
        (part::TIMERS, _) => save_timers(owner.shape().timers, &machine.clock(owner.0).timers, to),
        (part::EVERY, _) if const { M::State::HAS_EVERY } => {
            save_everys(owner.shape().everys, |position| machine.every(owner.0, position), to)
        }
        (part::SEQUENCE, _) => machine.sequence(owner.0, to),
        // A list, since not every format keeps the order of a map.
        (part::SUSPENDED, _) => {
            let mut states = (0..).map_while(|height| machine.suspended(owner.0, height));
            let mut list = to.serialize_seq(Some(states.clone().count()))?;
            states.try_for_each(|state| list.serialize_element(&Saving(machine, Value::Suspended(state))))?;
            list.end()
        }
        (part::ACTIVE, _) => {
            let child = owner.needs_a_child().then(|| machine.child(owner.0));
            let active = owner.regions().filter(|region| is_saved(*region)).chain(child);
            save_map(active.map(|state| (state, Saving(machine, Value::Parts(Owner(Some(state)))))), to)
        }
        (part::HISTORY, _) => {
            let records = M::State::REMEMBERED.iter().zip(machine.history());
            save_map(records.filter_map(|(parent, child)| Some((parent, child.filter(|child| is_saved(*child))?))), to)
        }
        (part::KEPT, _) => {
            let keepers = M::State::VALUES.iter().filter(|state| machine.keeps(**state));
            save_map(keepers.map(|state| (state, Saving(machine, Value::Kept(*state)))), to)
        }
        (part::HELD, _) if to.is_human_readable() => {
            machine.held(HeldSerializer { to, rekey: |key| text_key(machine, key) })
        }
        (part::HELD, _) => machine.held(to),
        (part::STARTED, _) => to.serialize_bool(machine.started()),
        (part::START_IN, _) => {
            let target = machine.start_in();
            if let Some((state, true)) = target {
                refuse_unsaved(state)?;
            }
            let arguments = |has_any: bool| has_any.then_some(Saving(machine, Value::Arguments));
            save_map(target.iter().map(|(state, has_any)| (state, arguments(*has_any))), to)
        }
        (part::START_AT, _) => machine.start_in().map_or_else(|| not_active(), |(state, _)| state.serialize(to)),
        _ => unreachable!("`{part}` is no part of `{}`", owner.name()),
    }
}

/// The key in text of the `keep component` that the derive calls `key`.
fn text_key<M: Save>(machine: &M, key: &'static str) -> &'static str {
    match M::State::COMPONENTS.iter().enumerate().find(|(_, component)| component.saved_key == key) {
        Some((position, component)) if machine.holds(position) => component.full_key,
        Some((_, component)) => component.empty_key,
        None => key,
    }
}

/// Counts the entries first, which some formats need.
fn save_map<W: Serializer>(
    entries: impl Iterator<Item = (impl Serialize, impl Serialize)> + Clone,
    to: W,
) -> Result<W::Ok, W::Error> {
    let mut map = to.serialize_map(Some(entries.clone().count()))?;
    for (key, value) in entries {
        map.serialize_entry(&key, &value)?;
    }
    map.end()
}

fn is_saved<S: Saved>(state: S) -> bool {
    !S::UNSAVED.iter().any(|unsaved| contains(*unsaved, state))
}

fn refuse_unsaved<S: Saved, E: Error>(state: S) -> Result<(), E> {
    if is_saved(state) {
        return Ok(());
    }
    let (machine, state) = (S::MACHINE, state.node().name);
    Err(E::custom(format_args!("`{machine}` cannot be saved in `{state}`, which serde is told to skip")))
}
