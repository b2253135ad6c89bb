//! The events that a `buffer` has kept, oldest first.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserializer, Serialize, Serializer};

use super::load::members::{Members, Struct};
use super::load::{Draft, Place, TimeOf};
use super::mode::Mode;
use super::save::Save;
use super::time::{Elapsed, Lasted, SavedTime};
use crate::engine::faults::not_active;
use crate::engine::states::States;
use crate::engine::time::Exact;
use crate::view::{Part, View, count, each};

#[derive(Serialize)]
#[serde(bound = "")]
struct Buffered<'a, V: Save> {
    event: &'a V,
    time_left: Option<Elapsed<V::Time>>,
}

pub fn save_buffered<'v, V: Save, W: Serializer>(buffer: &'v dyn View<'v, V>, to: W) -> Result<W::Ok, W::Error> {
    let mut list = to.serialize_seq(Some(count(buffer)))?;
    each(buffer, &mut |node| match node.parts {
        [Part::Event(event, left)] => list.serialize_element(&Buffered { event, time_left: left.map(Elapsed) }),
        _ => not_active(),
    })?;
    list.end()
}

/// Reads the list into a draft.
pub struct List<'a, L>(pub &'a mut L, pub Mode);

impl<'de, L: Draft<'de>> Visitor<'de> for List<'_, L> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a list of the buffered events of `{}`", L::State::MACHINE)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self(draft, mode) = self;
        loop {
            let mut read = Reading { draft, mode, has_event: false, time_left: None };
            let members = Struct { name: "Buffered", names: &["event", "time_left"], into: &mut read };
            if list.next_element_seed(members)?.is_none() {
                return Ok(());
            }
            if !read.has_event {
                return Err(Error::missing_field("event"));
            }
            read.draft.keep_event(read.time_left).map_err(|room| {
                Error::custom(format_args!(
                    "the save has more buffered events than the {room} that `{}` has room for: write a longer `queue`",
                    L::State::MACHINE
                ))
            })?;
        }
    }
}

/// The members of one event that have been read.
struct Reading<'a, 'de, L: Draft<'de>> {
    draft: &'a mut L,
    mode: Mode,
    has_event: bool,
    time_left: Option<Exact<TimeOf<'de, L>>>,
}

impl<'de, L: Draft<'de>> Members<'de> for Reading<'_, 'de, L> {
    type Member = usize;

    fn read<D: Deserializer<'de>>(&mut self, position: usize, from: D) -> Result<(), D::Error> {
        if position == 0 {
            self.has_event = true;
            return self.draft.read_payload(Place::Event, from);
        }
        self.time_left =
            from.deserialize_option(TimeLeft::<TimeOf<'de, L>>(Lasted(self.mode, "buffer", PhantomData)))?;
        Ok(())
    }
}

struct TimeLeft<T>(Lasted<T>);

impl<'de, T: SavedTime> Visitor<'de> for TimeLeft<T> {
    type Value = Option<T::Exact>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("an option of the time that an event has left")
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        self.0.deserialize(from).map(Some)
    }
}
