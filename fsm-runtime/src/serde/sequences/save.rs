//! Writes a sequence.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Delay, END, Key, SavedFrame};
use crate::engine::sequence::Awaited;
use crate::serde::time::{SavedTime, Time};

/// Shows what a frame stores.
pub trait SaveFrame<T: crate::engine::time::Time>: SavedFrame {
    /// Its position in [`SavedFrame::STOPS`].
    fn stop(&self) -> usize;

    /// Writes one of that stop's members. `awaited` is for a named sequence.
    fn member<W: Serializer>(&self, position: usize, awaited: &Awaited<T>, to: W) -> Result<W::Ok, W::Error>;
}

/// Writes the sequence that is at `frame`.
pub fn save_sequence<F: SaveFrame<T>, T: SavedTime, W: Serializer>(
    frame: &Option<F>,
    awaited: &Awaited<T>,
    to: W,
) -> Result<W::Ok, W::Error> {
    let mut map = to.serialize_map(Some(1))?;
    let key = frame.as_ref().map_or(END, |frame| F::STOPS[frame.stop()].key);
    map.serialize_entry(&key, &Members(frame.as_ref(), awaited))?;
    map.end()
}

impl Serialize for Key {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        if to.is_human_readable() { to.serialize_str(self.name) } else { to.serialize_u32(self.number) }
    }
}

struct Members<'a, F, T: crate::engine::time::Time>(Option<&'a F>, &'a Awaited<T>);

impl<F: SaveFrame<T>, T: SavedTime> Serialize for Members<'_, F, T> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let Self(Some(frame), awaited) = *self else { return to.serialize_map(Some(0))?.end() };
        let stop = &F::STOPS[frame.stop()];
        let mut map = to.serialize_map(Some(stop.keys().count()))?;
        for (position, key) in stop.keys().enumerate() {
            match awaited {
                Awaited::Delay(clock) if position == stop.members.len() => {
                    map.serialize_entry(
                        &key,
                        &Delay { length: Time(clock.timers[0].delay), elapsed: Time(clock.state_time) },
                    )?;
                }
                _ => map.serialize_entry(&key, &Member(frame, position, awaited))?,
            }
        }
        map.end()
    }
}

struct Member<'a, F, T: crate::engine::time::Time>(&'a F, usize, &'a Awaited<T>);

impl<F: SaveFrame<T>, T: crate::engine::time::Time> Serialize for Member<'_, F, T> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        self.0.member(self.1, self.2, to)
    }
}
