//! Reads the parts that only a machine has.

use core::fmt::{self, Formatter};
use core::iter::successors;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, Visitor};
use serde::{Deserialize, Deserializer};

use super::maps::{Entries, StateName, read_map};
use super::nothing::Nothing;
use super::states::{Reader, StateParts};
use super::structs::{Parts, read_struct};
use super::{Load, ignore};
use crate::engine::states::States;
use crate::serde::held::HeldDeserializer;
use crate::serde::shape::{Owner, Saved, part};

/// The parts of a machine that are not in its draft.
pub struct Loaded<S: Saved, F, const TIMERS: usize, const RECORDS: usize> {
    /// Those that a state could have too.
    pub parts: StateParts<F, S::Time, TIMERS>,
    /// The last active child of each of [`Saved::REMEMBERED`].
    pub history: [Option<S>; RECORDS],
    /// Whether `init` has run.
    pub started: bool,
    /// The builder's waiting target.
    pub start_in: Option<S>,
}

/// Reads a whole machine, and fills the outermost slots of `draft`.
pub fn load_machine<'de, L: Load<'de, TIMERS>, D: Deserializer<'de>, const TIMERS: usize, const RECORDS: usize>(
    draft: &mut L,
    from: D,
) -> Result<Loaded<L::State, L::Fields, TIMERS, RECORDS>, D::Error> {
    let mut history = [None; RECORDS];
    let mut machine = Machine {
        common: Reader::new(draft, Owner::MACHINE),
        history: &mut history,
        has_active: false,
        has_held: false,
        started: true,
        start_in: None,
        start_at: None,
    };
    read_struct(Owner::<L::State>::MACHINE, from, false, &mut machine)?;
    let Machine { mut common, has_active, has_held, started, start_in, start_at, .. } = machine;
    if !has_active {
        return Err(Error::missing_field(part::ACTIVE));
    }
    if !started && L::State::VALUES.iter().any(|state| common.draft.is_suspended(*state)) {
        return Err(Error::custom(format_args!("`{}` has suspended states, but has not started", L::State::MACHINE)));
    }
    if !has_held {
        common.draft.held(Nothing::<D::Error>(PhantomData))?;
    }
    let start_in = start_in.or(start_at.map(|state| Target { state, has_arguments: false }));
    if start_at.is_some() && start_at != start_in.as_ref().map(|target| target.state) {
        return Err(Error::custom("`start_in` and `start_at` name different states"));
    }
    let start_in = start_in.map(|target| target.checked::<D::Error>(started)).transpose()?;
    common.start_the_rest::<D::Error>()?;
    Ok(Loaded { parts: common.parts, history, started, start_in })
}

struct Machine<'a, 'de, L: Load<'de, TIMERS>, const TIMERS: usize> {
    common: Reader<'a, 'de, L, TIMERS>,
    history: &'a mut [Option<L::State>],
    has_active: bool,
    has_held: bool,
    started: bool,
    start_in: Option<Target<L::State>>,
    start_at: Option<L::State>,
}

impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> Parts<'de> for Machine<'_, 'de, L, TIMERS> {
    fn read<D: Deserializer<'de>>(&mut self, part: &'static str, from: D) -> Result<(), D::Error> {
        self.has_active |= part == part::ACTIVE;
        self.has_held |= part == part::HELD;
        let draft = &mut *self.common.draft;
        match part {
            part::HISTORY => read_map(from, &mut History(self.history)).map(drop),
            part::KEPT => read_map(from, &mut Kept(draft)).map(drop),
            part::HELD if L::State::COMPONENTS.is_empty() => ignore(from),
            part::HELD => draft.held(HeldDeserializer { from, components: L::State::COMPONENTS }),
            part::STARTED => bool::deserialize(from).map(|started| self.started = started),
            part::START_IN => read_map(from, &mut StartIn(draft, &mut self.start_in)).map(drop),
            part::START_AT => StateName(PhantomData).deserialize(from).map(|state| self.start_at = Some(state)),
            _ => Parts::read(&mut self.common, part, from),
        }
    }
}

struct History<'a, S>(&'a mut [Option<S>]);

impl<'de, S: Saved + Deserialize<'de>> Entries<'de, S> for History<'_, S> {
    fn read<D: Deserializer<'de>>(&mut self, parent: S, from: D, _: bool) -> Result<(), D::Error> {
        let child: S = StateName(PhantomData).deserialize(from)?;
        let (of, name) = (parent.node().name, child.node().name);
        let refuse = |why: fmt::Arguments<'_>| Err(Error::custom(format_args!("the history of `{of}` {why}")));
        if child.parent() != Some(parent) {
            return refuse(format_args!("names `{name}`, whose place is in `{}`", Owner(child.parent()).name()));
        }
        if child.node().needs_arguments {
            return refuse(format_args!("names `{name}`, which cannot be entered without arguments"));
        }
        let record = S::REMEMBERED.iter().position(|remembered| *remembered == parent);
        if record.is_some_and(|record| self.0[record].replace(child).is_some()) {
            return refuse(format_args!("is saved twice"));
        }
        Ok(())
    }
}

struct Kept<'a, L, const TIMERS: usize>(&'a mut L);

impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> Entries<'de, L::State> for Kept<'_, L, TIMERS> {
    fn read<D: Deserializer<'de>>(&mut self, state: L::State, from: D, _: bool) -> Result<(), D::Error> {
        if self.0.kept(state, from)? {
            return Err(Error::custom(format_args!("the kept fields of `{}` are saved twice", state.node().name)));
        }
        Ok(())
    }
}

/// The builder's target, in a machine that was saved before it had its context.
struct Target<S> {
    state: S,
    has_arguments: bool,
}

impl<S: Saved> Target<S> {
    fn checked<E: Error>(self, started: bool) -> Result<S, E> {
        let (machine, name) = (S::MACHINE, self.state.node().name);
        if started || !Owner::<S>::MACHINE.has(part::START_IN) {
            return Err(E::custom(format_args!("`start_in` names `{name}`, but `{machine}` is not waiting to start")));
        }
        let entered = successors(Some(self.state), |state| state.parent()).map(S::node);
        match entered.skip(usize::from(self.has_arguments)).find(|node| node.needs_arguments) {
            Some(lacking) => Err(E::custom(format_args!("`start_in` lacks the arguments of `{}`", lacking.name))),
            None => Ok(self.state),
        }
    }
}

struct StartIn<'a, L, S, const TIMERS: usize>(&'a mut L, &'a mut Option<Target<S>>);

impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> Entries<'de, L::State> for StartIn<'_, L, L::State, TIMERS> {
    fn read<D: Deserializer<'de>>(&mut self, state: L::State, from: D, _: bool) -> Result<(), D::Error> {
        if self.1.is_some() {
            return Err(Error::custom("`start_in` names more than one state"));
        }
        let has_arguments = from.deserialize_option(Arguments(&mut *self.0, state))?;
        *self.1 = Some(Target { state, has_arguments });
        Ok(())
    }
}

/// Reads an option of a state's arguments, and says whether there were any.
struct Arguments<'a, L, S, const TIMERS: usize>(&'a mut L, S);

impl<'de, L: Load<'de, TIMERS>, const TIMERS: usize> Visitor<'de> for Arguments<'_, L, L::State, TIMERS> {
    type Value = bool;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "an option of the arguments of `{}`", self.1.node().name)
    }

    fn visit_none<E>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_unit<E>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<bool, D::Error> {
        self.0.arguments(self.1, from)
    }
}
