//! The builder's `start_in`, in a machine that is saved before it has had its context.

use core::iter::successors;

use serde::Serialize;
use serde::de::{Error, IgnoredAny, MapAccess};
use serde::ser::SerializeMap;

use super::load::Load;
use super::parts::{Owner, START_IN, Saved};
use super::save::Save;
use crate::engine::target::{NoArguments, Target};

impl<S: Serialize, A: Save> Save for Option<&Target<S, A>> {
    fn count(&self) -> usize {
        self.iter().count()
    }

    fn save<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.iter().try_for_each(|target| match &target.arguments {
            Some(arguments) => arguments.save(map),
            None => map.serialize_entry(&target.state, &None::<()>),
        })
    }
}

impl Save for NoArguments {
    fn save<M: SerializeMap>(&self, _: &mut M) -> Result<(), M::Error> {
        match *self {}
    }
}

/// The enum that holds the arguments of a waiting `start_in`.
pub trait LoadArguments<'de, S>: Sized {
    /// Reads the arguments for `state`, which the save need not have.
    fn load<M: MapAccess<'de>>(state: S, map: &mut M) -> Result<Option<Self>, M::Error>;
}

impl<'de, S> LoadArguments<'de, S> for NoArguments {
    fn load<M: MapAccess<'de>>(_: S, map: &mut M) -> Result<Option<Self>, M::Error> {
        map.next_value::<Option<IgnoredAny>>().map(|_| None)
    }
}

pub(super) struct StartIn<S, A>(pub Option<Target<S, A>>);

impl<'de, S: Saved, A: LoadArguments<'de, S>> Load<'de, S> for StartIn<S, A> {
    fn load<M: MapAccess<'de>>(&mut self, state: S, map: &mut M) -> Result<bool, M::Error> {
        let arguments = A::load(state, map)?;
        match self.0.replace(Target::new(state, arguments)) {
            None => Ok(true),
            Some(_) => Err(Error::custom("`start_in` names more than one state")),
        }
    }
}

impl<S: Saved, A> StartIn<S, A> {
    pub fn checked<E: Error>(self, started: bool) -> Result<Option<Target<S, A>>, E> {
        let Some(target) = self.0 else { return Ok(None) };
        let (machine, name) = (S::MACHINE, target.state.node().name);
        if started || !Owner::machine::<S>().shape.has(START_IN) {
            return Err(E::custom(format_args!("`start_in` names `{name}`, but `{machine}` is not waiting to start")));
        }
        let entered = successors(Some(target.state), |state| state.parent());
        match entered.skip(target.arguments.iter().count()).find(|state| state.node().needs_arguments) {
            Some(lacking) => {
                Err(E::custom(format_args!("`start_in` lacks the arguments of `{}`", lacking.node().name)))
            }
            None => Ok(Some(target)),
        }
    }
}
