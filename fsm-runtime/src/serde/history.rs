//! History, as a map from each state that has been left to the child that it was in.

use serde::de::{Error, MapAccess};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

use super::load::Load;
use super::parts::{Owner, Saved};
use super::save::Save;
use crate::engine::states::contains;

/// The last active child of each of [`Saved::REMEMBERED`].
pub(super) struct Records<R>(pub R);

impl<S: Saved> Records<&[Option<S>]> {
    fn saved(&self) -> impl Iterator<Item = (S, S)> {
        let records = S::REMEMBERED.iter().zip(self.0).filter_map(|(parent, child)| Some((*parent, (*child)?)));
        records.filter(|(_, child)| !S::UNSAVED.iter().any(|unsaved| contains(*unsaved, *child)))
    }
}

impl<S: Saved + Serialize> Save for Records<&[Option<S>]> {
    fn count(&self) -> usize {
        self.saved().count()
    }

    fn save<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.saved().try_for_each(|(parent, child)| map.serialize_entry(&parent, &child))
    }
}

impl<'de, S: Saved + Deserialize<'de>> Load<'de, S> for Records<&mut [Option<S>]> {
    fn load<M: MapAccess<'de>>(&mut self, parent: S, map: &mut M) -> Result<bool, M::Error> {
        let child: S = map.next_value()?;
        let (of, name) = (parent.node().name, child.node().name);
        let refuse = |why: core::fmt::Arguments<'_>| Err(Error::custom(format_args!("the history of `{of}` {why}")));
        if child.parent() != Some(parent) {
            return refuse(format_args!("names `{name}`, whose place is in `{}`", Owner::parent_of(child).name));
        }
        if child.node().needs_arguments {
            return refuse(format_args!("names `{name}`, which cannot be entered without arguments"));
        }
        let record = S::REMEMBERED.iter().position(|remembered| *remembered == parent);
        if record.is_some_and(|record| self.0[record].replace(child).is_some()) {
            return refuse(format_args!("is saved twice"));
        }
        Ok(true)
    }
}
