//! Reads a machine, and refuses whatever does not fit it.

mod machine;
mod maps;
mod nothing;
mod stacks;
mod states;
mod structs;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

pub use machine::{Loaded, load_machine};
pub use states::StateParts;

use super::shape::Saved;
use crate::engine::faults::not_active;

/// A machine that is being put together, from its innermost states outwards. No state has more than `TIMERS` timers.
#[allow(unused_variables, reason = "a machine that lacks a part leaves its methods as they are")]
pub trait Load<'de, const TIMERS: usize> {
    /// The state enum.
    type State: Saved + Deserialize<'de>;
    /// The fields of any one state.
    type Fields;

    /// Reads the fields of a state that has some.
    fn fields<D: Deserializer<'de>>(state: Self::State, from: D) -> Result<Self::Fields, D::Error> {
        not_active()
    }

    /// The first values of a state's fields, if its initialisers can run without a machine.
    fn initial_fields(state: Self::State) -> Option<Self::Fields> {
        None
    }

    /// Reads the sequence of a state that has one, or with `None` the machine's, and keeps it for `enter`.
    fn sequence<D: Deserializer<'de>>(&mut self, owner: Option<Self::State>, from: D) -> Result<(), D::Error> {
        not_active()
    }

    /// Fills the slot of `state` or adds to its stack, and empties the slots inside it, which are full.
    fn enter(&mut self, state: Self::State, parts: StateParts<Self::Fields, <Self::State as Saved>::Time, TIMERS>);

    /// Whether the slot of a region is full.
    fn has_region(&self, region: Self::State) -> bool {
        false
    }

    /// Whether `state` is on a stack whose owner has yet to be entered.
    fn is_suspended(&self, state: Self::State) -> bool {
        false
    }

    /// Reads the kept fields of `state`, if it still has any. True if they had been read already.
    fn kept<D: Deserializer<'de>>(&mut self, state: Self::State, from: D) -> Result<bool, D::Error> {
        ignore(from).map(|()| false)
    }

    /// Reads the struct of the `keep component`s.
    fn held<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        Ok(())
    }

    /// Reads the arguments of the builder's waiting target. False if `state` takes none.
    fn arguments<D: Deserializer<'de>>(&mut self, state: Self::State, from: D) -> Result<bool, D::Error> {
        ignore(from).map(|()| false)
    }
}

/// Passes over a value for which the machine has no place any more.
pub fn ignore<'de, D: Deserializer<'de>>(from: D) -> Result<(), D::Error> {
    IgnoredAny::deserialize(from).map(drop)
}

/// Takes what a successful load has put in `place`.
pub fn take<T>(place: &mut Option<T>) -> T {
    place.take().unwrap_or_else(|| not_active())
}
