//! Writes and reads the lists of a state's timers.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::fingerprint::{Fingerprint, Text, TextSeed};
use super::{Kind, positions};
use crate::engine::clock::{Clock, ClockWith, Phase, Timer};
use crate::serde::excerpt::Excerpt;
use crate::serde::load::members::{Members, Struct};
use crate::serde::mode::Mode;
use crate::serde::shape::{Owner, Saved};
use crate::serde::time::{Elapsed, Lasted, SavedTime, Time};

#[derive(Serialize)]
#[serde(rename = "Timer", bound = "")]
struct After<T: SavedTime> {
    after: Text,
    /// `None` until it has been evaluated.
    delay: Option<Time<T>>,
    fired: bool,
    /// Only format 1 lacks it.
    action: Option<u32>,
}

#[derive(Serialize)]
#[serde(bound = "")]
struct Every<T: SavedTime> {
    every: Text,
    /// That of this round. `None` until it has been evaluated.
    period: Option<Time<T>>,
    elapsed: Elapsed<T>,
    action: u32,
}

pub fn save_afters<S: Saved, T: SavedTime, W: Serializer>(
    owner: Owner<S>,
    timers: &[Timer<T>],
    to: W,
) -> Result<W::Ok, W::Error> {
    let written = &S::TIMERS[positions(S::TIMERS, owner.number(), Kind::After)];
    let mut list = to.serialize_seq(Some(written.len()))?;
    for (position, timer) in timers.iter().enumerate() {
        list.serialize_element(&After {
            after: Text(written[position].text),
            delay: timer.delay().map(Time),
            fired: timer.has_fired(),
            action: Some(written[position].action),
        })?;
    }
    list.end()
}

pub fn save_everys<'m, S: Saved, T: SavedTime, W: Serializer>(
    owner: Owner<S>,
    clocks: impl Iterator<Item = &'m ClockWith<T, 1>>,
    to: W,
) -> Result<W::Ok, W::Error> {
    let written = &S::TIMERS[positions(S::TIMERS, owner.number(), Kind::Every)];
    let mut list = to.serialize_seq(Some(written.len()))?;
    for (written, clock) in written.iter().zip(clocks) {
        let period = clock.timers[0].delay().map(Time);
        let elapsed = Elapsed(clock.elapsed());
        list.serialize_element(&Every { every: Text(written.text), period, elapsed, action: written.action })?;
    }
    list.end()
}

/// A timer as a save has it, without its clock.
#[derive(Clone, Copy)]
pub struct Entry {
    pub owner: usize,
    pub kind: Kind,
    pub written: Fingerprint,
    pub text: Option<Excerpt>,
    pub has_fired: bool,
    /// Whether one of the machine's timers has taken it.
    pub is_taken: bool,
}

/// The timers that have been read, from the front of both lists.
pub struct ReadTimers<'a, T: SavedTime> {
    pub entries: &'a mut [Option<Entry>],
    /// Only an `every` has a time of its own.
    pub clocks: &'a mut [Option<ClockWith<T, 1>>],
}

fn first_free(entries: &[Option<Entry>]) -> Option<usize> {
    entries.iter().position(Option::is_none)
}

/// Reads an owner's timers of one kind into the free places of `saved`.
pub fn read_timers<'de, S: Saved, D: Deserializer<'de>>(
    owner: Owner<S>,
    kind: Kind,
    mode: Mode,
    saved: &mut ReadTimers<'_, S::Time>,
    from: D,
) -> Result<(), D::Error> {
    from.deserialize_seq(List { owner: owner.number(), owner_name: owner.name(), kind, mode, saved })
}

struct List<'l, 'a, T: SavedTime> {
    owner: usize,
    owner_name: &'static str,
    kind: Kind,
    mode: Mode,
    saved: &'l mut ReadTimers<'a, T>,
}

impl<'de, T: SavedTime> Visitor<'de> for List<'_, '_, T> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a list of the timers of `{}`", self.owner_name)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        self.mode.notice(entries.size_hint());
        let Self { owner, owner_name, kind, mode, .. } = self;
        let (name, names): (_, &[_]) = match (kind, mode) {
            (Kind::After, Mode::Older) => ("Timer", &["after", "delay", "fired"]),
            (Kind::After, _) => ("Timer", &["after", "delay", "fired", "action"]),
            (Kind::Every, _) => ("Every", &["every", "period", "elapsed", "action"]),
        };
        loop {
            let mut read = Reading::<T> {
                owner_name,
                kind,
                mode,
                text: None,
                delay: None,
                has_fired: false,
                elapsed: None,
                action: None,
            };
            if entries.next_element_seed(Struct { name, names, into: &mut read })?.is_none() {
                return Ok(());
            }
            let (written, text) = read.text.ok_or_else(|| Error::missing_field(names[0]))?;
            let elapsed = if kind == Kind::Every { read.elapsed } else { Some(T::zero().widen()) };
            let elapsed = elapsed.ok_or_else(|| Error::missing_field("elapsed"))?;
            let phase = if read.has_fired { Phase::Fired } else { Phase::Waiting };
            let timer = read.delay.map_or(Timer::unset(), |delay| Timer { delay, phase });
            let place = first_free(self.saved.entries).ok_or_else(|| {
                Error::custom(format_args!("the save has far more timers than the machine, some in `{owner_name}`"))
            })?;
            let written = Fingerprint { action: read.action, ..written };
            let has_fired = timer.has_fired();
            self.saved.entries[place] = Some(Entry { owner, kind, written, text, has_fired, is_taken: false });
            self.saved.clocks[place] = Some(Clock::new(elapsed, [timer]));
        }
    }
}

/// The members of an [`After`] or an [`Every`] that have been read.
struct Reading<T: SavedTime> {
    owner_name: &'static str,
    kind: Kind,
    mode: Mode,
    text: Option<(Fingerprint, Option<Excerpt>)>,
    delay: Option<T>,
    has_fired: bool,
    elapsed: Option<T::Exact>,
    action: Option<u32>,
}

impl<'de, T: SavedTime> Members<'de> for Reading<T> {
    type Member = usize;

    fn read<D: Deserializer<'de>>(&mut self, position: usize, from: D) -> Result<(), D::Error> {
        match (position, self.kind) {
            (0, _) => self.text = Some(TextSeed(self.mode).deserialize(from)?),
            (1, _) => {
                let delay = Option::<Time<T>>::deserialize(from)?.map(|delay| delay.as_delay(self.owner_name));
                self.delay = delay.transpose().map_err(Error::custom)?;
            }
            (2, Kind::After) => self.has_fired = bool::deserialize(from)?,
            (2, Kind::Every) => {
                self.elapsed = Some(Lasted::<T>(self.mode, self.owner_name, PhantomData).deserialize(from)?);
            }
            (_, Kind::After) => self.action = Option::deserialize(from)?,
            (_, Kind::Every) => self.action = Some(u32::deserialize(from)?),
        }
        Ok(())
    }
}
