//! Reads the entries of the maps that only a machine has.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;
use core::mem;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, Visitor};

use super::maps::{Entries, StateKey, StateSeed, known};
use super::members::Members;
use super::{Draft, Loader, Place};
use crate::engine::states::States;
use crate::serde::kept::{ALL_KEPT, Moves};
use crate::serde::mode::{Mode, ignore};
use crate::serde::shape::Owner;

/// Declares the receiver of a map's entries, with its method `read`.
macro_rules! entries {
    ($name:ident, $($read:tt)*) => {
        pub struct $name<'l, 'a, 'de, L: Draft<'de>, M>(pub &'l mut Loader<'a, 'de, L, M>);

        impl<'de, L: Draft<'de>, M: Moves<'de>> Members<'de> for $name<'_, '_, 'de, L, M> {
            type Member = StateKey<L::State>;

            $($read)*
        }

        impl<'de, L: Draft<'de>, M: Moves<'de>> Entries<'de, L::State> for $name<'_, '_, 'de, L, M> {
            fn mode(&mut self) -> &mut Mode {
                &mut self.0.mode
            }
        }
    };
}

entries!(
    History,
    fn read<D: Deserializer<'de>>(&mut self, key: Self::Member, from: D) -> Result<(), D::Error> {
        let parent = Owner(Some(known::<_, D::Error>(key)?));
        let child: L::State = known::<_, D::Error>(StateSeed(self.0.mode, PhantomData).deserialize(from)?)?;
        let name = child.node().name;
        let refuse =
            |why: fmt::Arguments<'_>| Err(Error::custom(format_args!("the history of `{}` {why}", parent.name())));
        if child.parent() != parent.0 {
            return refuse(format_args!("names `{name}`, whose place is in `{}`", Owner(child.parent()).name()));
        }
        if child.node().needs_arguments {
            return refuse(format_args!("names `{name}`, which cannot be entered without arguments"));
        }
        match self.0.loaded.record(parent).last_child.replace(child) {
            Some(_) => refuse(format_args!("is saved twice")),
            None => Ok(()),
        }
    }
);

entries!(
    Kept,
    fn read<D: Deserializer<'de>>(&mut self, key: Self::Member, from: D) -> Result<(), D::Error> {
        let owner = match key {
            Ok(state) => Owner(Some(state)),
            Err(name) if name.as_str() == ALL_KEPT => return self.0.read_all_kept(from),
            Err(name) => {
                self.0.kept.unknown_state = Some(name);
                return self.0.read_fields(None, from);
            }
        };
        if mem::replace(&mut self.0.loaded.record(owner).has_kept, true) {
            return Err(Error::custom(format_args!("the kept fields of `{}` are saved twice", owner.name())));
        }
        self.0.read_fields(Some(Place::Kept(owner.number())), from)
    }
);

entries!(
    StartIn,
    fn read<D: Deserializer<'de>>(&mut self, key: Self::Member, from: D) -> Result<(), D::Error> {
        let state = known::<_, D::Error>(key)?;
        if self.0.loaded.start_in.is_some() {
            return Err(Error::custom("`start_in` names more than one state"));
        }
        let has_arguments = from.deserialize_option(Arguments(&mut *self.0.draft, state))?;
        self.0.loaded.start_in = Some((state, has_arguments));
        Ok(())
    }
);

/// Reads an option of a state's arguments, and says whether there were any.
struct Arguments<'a, L, S>(&'a mut L, S);

impl<'de, L: Draft<'de>> Visitor<'de> for Arguments<'_, L, L::State> {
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
        let place = Place::Arguments(Owner(Some(self.1)).number());
        if L::has(place) { self.0.read_payload(place, from).map(|()| true) } else { ignore(from).map(|()| false) }
    }
}
