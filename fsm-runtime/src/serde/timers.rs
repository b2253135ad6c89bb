//! A state's `after`s. They have no names, so a save tells them apart by how they are written.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::time::{SavedTime, Time};
use crate::engine::clock::{Phase, Timer};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Timer", deny_unknown_fields)]
#[serde(bound(serialize = "L: Serialize, T: SavedTime", deserialize = "L: Deserialize<'de>, T: SavedTime"))]
struct Entry<L, T> {
    after: L,
    /// `None` until it has been evaluated.
    delay: Option<Time<T>>,
    #[serde(default)]
    fired: bool,
}

/// An `after` as written: `delay`, then ` if guard` and ` => Target` where it has them.
struct Label(&'static str);

/// A hash of each part of a label, which is all that binary formats store and all that loading needs.
#[derive(Clone, Copy, PartialEq)]
struct Fingerprint {
    delay: u16,
    guard: u16,
    target: u16,
}

impl Fingerprint {
    fn of(label: &str) -> Self {
        let (rest, target) = label.rsplit_once(" => ").unwrap_or((label, ""));
        let (delay, guard) = rest.split_once(" if ").unwrap_or((rest, ""));
        Self { delay: hash(delay), guard: hash(guard), target: hash(target) }
    }
}

/// 32-bit FNV-1a, folded in half. Spacing does not count.
fn hash(text: &str) -> u16 {
    let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let hash = bytes.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (hash >> 16) as u16 ^ hash as u16
}

impl Serialize for Label {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        if to.is_human_readable() {
            return to.serialize_str(self.0);
        }
        let Fingerprint { delay, guard, target } = Fingerprint::of(self.0);
        (delay, guard, target).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() { from.deserialize_any(AnyLabel) } else { from.deserialize_tuple(3, AnyLabel) }
    }
}

/// Takes either form, since serde claims to be human-readable whenever it has buffered its input.
struct AnyLabel;

impl<'de> Visitor<'de> for AnyLabel {
    type Value = Fingerprint;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the text of an `after`")
    }

    fn visit_str<E: Error>(self, label: &str) -> Result<Fingerprint, E> {
        Ok(Fingerprint::of(label))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut hashes: A) -> Result<Fingerprint, A::Error> {
        let mut next = |position| hashes.next_element()?.ok_or_else(|| Error::invalid_length(position, &self));
        Ok(Fingerprint { delay: next(0)?, guard: next(1)?, target: next(2)? })
    }
}

pub(super) fn save_timers<T: SavedTime, W: Serializer>(
    labels: &[&'static str],
    timers: &[Timer<T>],
    to: W,
) -> Result<W::Ok, W::Error> {
    to.collect_seq(labels.iter().zip(timers).map(|(label, timer)| {
        // The next tick tries a refused timer again, just as it tries a waiting one.
        let delay = (timer.phase != Phase::Unset).then_some(Time(timer.delay));
        Entry { after: Label(label), delay, fired: timer.phase == Phase::Fired }
    }))
}

/// Gives each of the owner's timers the saved one that is most like it, or leaves it to be set at the next tick.
pub(super) fn load_timers<'de, D: Deserializer<'de>, T: SavedTime, const N: usize>(
    owner: &'static str,
    labels: &[&'static str],
    from: D,
) -> Result<[Timer<T>; N], D::Error> {
    let written = core::array::from_fn(|timer| Fingerprint::of(labels.get(timer).unwrap_or(&"")));
    from.deserialize_seq(Matching { owner, written, count: labels.len(), time: PhantomData })
}

struct Matching<T, const N: usize> {
    owner: &'static str,
    written: [Fingerprint; N],
    count: usize,
    time: PhantomData<T>,
}

impl<T, const N: usize> Matching<T, N> {
    /// How surely `saved` is this timer. Zero if it is not.
    fn likeness(&self, timer: usize, saved: Fingerprint) -> u8 {
        let written = self.written[timer];
        let (same_target, same_guard) = (saved.target == written.target, saved.guard == written.guard);
        if saved.delay == written.delay {
            return 2 + 2 * u8::from(same_target) + u8::from(same_guard);
        }
        // The delay has been rewritten. The target will do if no other timer has it.
        u8::from(
            same_target && self.written[..self.count].iter().filter(|other| other.target == saved.target).count() == 1,
        )
    }

    /// Gives `saved` to the first timer that is most like it and has nothing better. What that had looks again.
    fn place(&self, matches: &mut [Option<(Fingerprint, Timer<T>)>; N], saved: (Fingerprint, Timer<T>)) {
        let mut homeless = Some(saved);
        while let Some(saved) = homeless {
            let present = |timer: usize| matches[timer].as_ref().map_or(0, |(other, _)| self.likeness(timer, *other));
            let open = (0..self.count).filter(|timer| self.likeness(*timer, saved.0) > present(*timer));
            let best = open.rev().max_by_key(|timer| self.likeness(*timer, saved.0));
            homeless = best.and_then(|timer| matches[timer].replace(saved));
        }
    }
}

impl<'de, T: SavedTime, const N: usize> Visitor<'de> for Matching<T, N> {
    type Value = [Timer<T>; N];

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a list of the timers of `{}`", self.owner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut matches = [None; N];
        while let Some(Entry { after, delay, fired }) = entries.next_element::<Entry<Fingerprint, T>>()? {
            let timer = match delay.map(|delay| delay.as_delay(self.owner)).transpose().map_err(Error::custom)? {
                None => Timer::unset(),
                Some(delay) => Timer { delay, phase: if fired { Phase::Fired } else { Phase::Waiting } },
            };
            self.place(&mut matches, (after, timer));
        }
        Ok(matches.map(|found| found.map_or(Timer::unset(), |(_, timer)| timer)))
    }
}
