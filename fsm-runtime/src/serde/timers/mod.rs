//! A state's `after`s. They have no names, so a save tells them apart by how they are written.

mod every;
mod label;
mod matching;

use core::fmt::{self, Formatter};

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) use every::{load_everys, save_everys};
pub use label::Label;

use super::time::{SavedTime, Time};
use crate::engine::clock::{Phase, Timer};
use label::{Fingerprint, SavedText, Text};
use matching::Matching;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Timer", deny_unknown_fields)]
#[serde(bound(serialize = "L: Serialize, T: SavedTime", deserialize = "L: Deserialize<'de>, T: SavedTime"))]
struct Entry<L, T> {
    after: L,
    /// `None` until it has been evaluated.
    delay: Option<Time<T>>,
    #[serde(default)]
    fired: bool,
    /// `None` in format 1, and so in every binary save.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "only_in_text")]
    action: Option<u32>,
}

fn only_in_text<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    if from.is_human_readable() { Option::deserialize(from) } else { Ok(None) }
}

pub(super) fn save_timers<T: SavedTime, W: Serializer>(
    labels: &[Label],
    timers: &[Timer<T>],
    to: W,
) -> Result<W::Ok, W::Error> {
    let is_text = to.is_human_readable();
    to.collect_seq(labels.iter().zip(timers).map(|(label, timer)| Entry {
        after: Text(label.text),
        // The next tick tries a refused timer again, just as it tries a waiting one.
        delay: (timer.phase != Phase::Unset).then_some(Time(timer.delay)),
        fired: timer.phase == Phase::Fired,
        action: is_text.then_some(label.action),
    }))
}

/// Gives each of the owner's timers the one that it was saved as, or leaves it to be set at the next tick.
pub(super) fn load_timers<'de, D: Deserializer<'de>, T: SavedTime, const N: usize>(
    owner: &'static str,
    labels: &'static [Label],
    from: D,
) -> Result<[Timer<T>; N], D::Error> {
    from.deserialize_seq(List { owner, matching: Matching::new(labels) })
}

struct List<T, const N: usize> {
    owner: &'static str,
    matching: Matching<Timer<T>, N>,
}

impl<T: SavedTime, const N: usize> List<T, N> {
    fn read<'de, A: SeqAccess<'de>, const IS_BUFFERED: bool>(&mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some(entry) = entries.next_element::<Entry<SavedText<IS_BUFFERED>, T>>()? {
            let delay = entry.delay.map(|delay| delay.as_delay(self.owner)).transpose().map_err(Error::custom)?;
            let phase = if entry.fired { Phase::Fired } else { Phase::Waiting };
            let timer = delay.map_or(Timer::unset(), |delay| Timer { delay, phase });
            self.matching.offer(Fingerprint { action: entry.action, ..entry.after.0 }, timer);
        }
        Ok(())
    }
}

impl<'de, T: SavedTime, const N: usize> Visitor<'de> for List<T, N> {
    type Value = [Timer<T>; N];

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a list of the timers of `{}`", self.owner)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, entries: A) -> Result<Self::Value, A::Error> {
        // Text does not give a list's length before its items, unless it has been read into memory.
        if entries.size_hint().is_some() { self.read::<A, true>(entries) } else { self.read::<A, false>(entries) }?;
        Ok(self.matching.finish().map(|saved| saved.unwrap_or(Timer::unset())))
    }
}
