//! Reads a sequence, which may have changed since it was saved.

use core::fmt::{self, Display, Formatter};
use core::marker::PhantomData;

use serde::de::value::{self, UnitDeserializer};
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{DELAY, Delay, END, Key, SavedFrame, StopKind};
use crate::engine::clock::{Clock, Phase, Timer};
use crate::engine::sequence::{Awaited, Sequence};
use crate::serde::time::SavedTime;

/// Puts a frame together.
pub trait LoadFrame<'de, T: crate::engine::time::Time>: SavedFrame + Sized {
    /// Room for the members of any stop.
    type Draft;

    /// An empty draft.
    fn draft() -> Self::Draft;

    /// Reads the member of a stop that has this position.
    fn read<D: Deserializer<'de>>(draft: &mut Self::Draft, place: (usize, usize), from: D) -> Result<(), D::Error>;

    /// The sequence at `stop`.
    fn finish(draft: Self::Draft, stop: usize, awaited: Awaited<T>) -> Result<Sequence<Self, T>, Misfit>;

    /// The start, if the sequence is marked `#[serde(default)]`.
    fn start_over() -> Option<Self> {
        None
    }
}

/// Why a sequence cannot go on from a save that has been read to its end.
pub enum Misfit {
    /// It has no wait that is known to be the saved one.
    Wait,
    /// The save lacks this member.
    Lacks(&'static str),
}

impl Display for Misfit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wait => f.write_str("its waits have changed, and the saved one has no label that it still has"),
            Self::Lacks(member) => write!(f, "the save lacks `{member}`"),
        }
    }
}

/// Reads the sequence of the state or machine that is called `owner`.
pub fn load_sequence<'de, F: LoadFrame<'de, T>, T: SavedTime, D: Deserializer<'de>>(
    owner: &str,
    from: D,
) -> Result<Sequence<F, T>, D::Error> {
    let refuse =
        |why: &dyn Display| Error::custom(format_args!("the sequence of `{owner}` cannot go on from the save: {why}"));
    load_called(from).map_err(|cause| refuse(&cause))?.map_err(|misfit| refuse(&misfit))
}

/// Reads a sequence, and leaves a misfit to the one that waits for it.
pub fn load_called<'de, F: LoadFrame<'de, T>, T: SavedTime, D: Deserializer<'de>>(
    from: D,
) -> Result<Result<Sequence<F, T>, Misfit>, D::Error> {
    let start_over = || F::start_over().map(|start| Sequence { frame: Some(start), awaited: Awaited::Turn });
    Ok(from.deserialize_map(Whole(PhantomData))?.or_else(|misfit| start_over().ok_or(misfit)))
}

/// A local that has been read. As in a struct, an `Option` may be absent, since some formats cannot write `None`.
pub fn local_or_absent<'de, L: Deserialize<'de>>(read: Option<L>, name: &'static str) -> Result<L, Misfit> {
    read.or_else(|| L::deserialize(UnitDeserializer::<value::Error>::new()).ok()).ok_or(Misfit::Lacks(name))
}

struct Whole<F, T>(PhantomData<(F, T)>);

impl<'de, F: LoadFrame<'de, T>, T: SavedTime> Visitor<'de> for Whole<F, T> {
    type Value = Result<Sequence<F, T>, Misfit>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a map from a wait to what it stores")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let keys = F::STOPS.iter().map(|stop| stop.key).chain([END]);
        let loaded = match map.next_key_seed(Position(keys))?.ok_or_else(|| Error::invalid_length(0, &self))? {
            Some(stop) => map.next_value_seed(Members { stop, frame: PhantomData })?,
            // Not every format can pass over a value.
            None => {
                map.next_value::<IgnoredAny>().map(|_| Err(Misfit::Wait)).map_err(|_| Error::custom(Misfit::Wait))?
            }
        };
        match map.next_key::<IgnoredAny>()? {
            Some(_) => Err(Error::custom("it is at more than one wait")),
            None => Ok(loaded),
        }
    }
}

/// Reads what the stop with this position stores. One past the last is the end.
struct Members<F, T> {
    stop: usize,
    frame: PhantomData<(F, T)>,
}

impl<'de, F: LoadFrame<'de, T>, T: SavedTime> DeserializeSeed<'de> for Members<F, T> {
    type Value = Result<Sequence<F, T>, Misfit>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_map(self)
    }
}

impl<'de, F: LoadFrame<'de, T>, T: SavedTime> Visitor<'de> for Members<F, T> {
    type Value = Result<Sequence<F, T>, Misfit>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a map of the locals of a wait")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (stop, mut draft, mut delay) = (F::STOPS.get(self.stop), F::draft(), None);
        let members = stop.map_or(0, |stop| stop.members.len());
        while let Some(position) = map.next_key_seed(Position(stop.into_iter().flat_map(|stop| stop.keys())))? {
            match position {
                Some(position) if position == members => delay = Some(map.next_value::<Delay<T>>()?.checked()?),
                Some(position) => {
                    map.next_value_seed(Member::<F, T> { draft: &mut draft, place: (self.stop, position) })?
                }
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        let awaited = match (stop.map(|stop| stop.kind), delay) {
            (None, _) => return Ok(Ok(Sequence::ENDED)),
            (Some(StopKind::Delay), None) => return Ok(Err(Misfit::Lacks(DELAY))),
            (Some(StopKind::Delay), Some(delay)) => delay,
            (Some(StopKind::Turn), _) => Awaited::Turn,
            (Some(StopKind::Condition), _) => Awaited::Condition,
            (Some(StopKind::Event), _) => Awaited::Event,
            (Some(StopKind::Tick), _) => Awaited::tick(),
        };
        Ok(F::finish(draft, self.stop, awaited))
    }
}

impl<T: SavedTime> Delay<T> {
    fn checked<E: Error>(self) -> Result<Awaited<T>, E> {
        let [delay, state_time] = [self.length, self.elapsed].map(|time| time.as_delay("wait").map_err(E::custom));
        Ok(Awaited::Delay(Clock::new(
            crate::engine::time::Time::widen(state_time?),
            [Timer { delay: delay?, phase: Phase::Waiting }],
        )))
    }
}

struct Member<'a, 'de, F: LoadFrame<'de, T>, T: crate::engine::time::Time> {
    draft: &'a mut F::Draft,
    place: (usize, usize),
}

impl<'de, F: LoadFrame<'de, T>, T: crate::engine::time::Time> DeserializeSeed<'de> for Member<'_, 'de, F, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        F::read(self.draft, self.place, from)
    }
}

/// Reads a key, and gives its position among these.
struct Position<Keys>(Keys);

impl<'de, Keys: Iterator<Item = Key>> DeserializeSeed<'de> for Position<Keys> {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        // Input that serde has buffered claims to be text even if it was binary.
        if from.is_human_readable() { from.deserialize_any(self) } else { from.deserialize_u32(self) }
    }
}

impl<Keys: Iterator<Item = Key>> Visitor<'_> for Position<Keys> {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a wait or of a local")
    }

    fn visit_str<E: Error>(mut self, name: &str) -> Result<Self::Value, E> {
        Ok(self.0.position(|key| key.name == name))
    }

    fn visit_u64<E: Error>(mut self, number: u64) -> Result<Self::Value, E> {
        Ok(self.0.position(|key| u64::from(key.number) == number))
    }
}
