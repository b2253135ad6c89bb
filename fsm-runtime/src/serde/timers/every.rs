//! A state's `every`s, each with a clock of its own. They are told apart as `after`s are.

use core::fmt::{self, Formatter};

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::label::{Fingerprint, Label, SavedText, Text};
use super::matching::Matching;
use crate::engine::clock::{Clock, ClockWith, Phase, Timer};
use crate::serde::time::{SavedTime, Time};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Every", deny_unknown_fields)]
#[serde(bound(serialize = "L: Serialize, T: SavedTime", deserialize = "L: Deserialize<'de>, T: SavedTime"))]
struct Entry<L, T> {
    every: L,
    /// That of this round. `None` until it has been evaluated.
    period: Option<Time<T>>,
    elapsed: Time<T>,
    action: u32,
}

pub fn save_everys<'m, T: SavedTime, W: Serializer>(
    labels: &[Label],
    clock: impl Fn(usize) -> &'m ClockWith<T, 1>,
    to: W,
) -> Result<W::Ok, W::Error> {
    to.collect_seq(labels.iter().enumerate().map(|(position, label)| {
        let &Clock { state_time, timers: [timer], .. } = clock(position);
        let period = (timer.phase != Phase::Unset).then_some(Time(timer.delay));
        Entry { every: Text(label.text), period, elapsed: Time(state_time), action: label.action }
    }))
}

/// Gives each of the owner's `every`s the round that it was saved in, or leaves it to begin one at the next tick.
pub fn load_everys<'de, D: Deserializer<'de>, T: SavedTime, const N: usize>(
    owner: &'static str,
    labels: &'static [Label],
    from: D,
) -> Result<[ClockWith<T, 1>; N], D::Error> {
    from.deserialize_seq(List { owner, matching: Matching::new(labels) })
}

struct List<T: crate::engine::time::Time, const N: usize> {
    owner: &'static str,
    matching: Matching<ClockWith<T, 1>, N>,
}

impl<T: SavedTime, const N: usize> List<T, N> {
    fn read<'de, A: SeqAccess<'de>, const IS_BUFFERED: bool>(&mut self, mut entries: A) -> Result<(), A::Error> {
        let checked = |time: Time<T>| time.as_delay(self.owner).map_err(A::Error::custom);
        while let Some(entry) = entries.next_element::<Entry<SavedText<IS_BUFFERED>, T>>()? {
            let period = entry.period.map(checked).transpose()?;
            let timer = period.map_or(Timer::unset(), |delay| Timer { delay, phase: Phase::Waiting });
            let clock = Clock::new(crate::engine::time::Time::widen(checked(entry.elapsed)?), [timer]);
            self.matching.offer(Fingerprint { action: Some(entry.action), ..entry.every.0 }, clock);
        }
        Ok(())
    }
}

impl<'de, T: SavedTime, const N: usize> Visitor<'de> for List<T, N> {
    type Value = [ClockWith<T, 1>; N];

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a list of the `every`s of `{}`", self.owner)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, entries: A) -> Result<Self::Value, A::Error> {
        if entries.size_hint().is_some() { self.read::<A, true>(entries) } else { self.read::<A, false>(entries) }?;
        Ok(self.matching.finish().map(Option::unwrap_or_default))
    }
}
