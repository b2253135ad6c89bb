//! Reads what one wait stores, and makes its frame.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::value::{self, UnitDeserializer};
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::load::Fit;
use super::misfit::Misfit;
use super::{Local, Member, SavedSequence, Stop, StopKind};
use crate::engine::clock::{Clock, Phase, Timer};
use crate::engine::sequence::Awaited;
use crate::engine::time::Time as _;
use crate::serde::excerpt::Excerpt;
use crate::serde::load::members::{Members, One, Struct};
use crate::serde::load::{Draft, Loader, TimeOf};
use crate::serde::mode::{Key, KeySeed, Mode};
use crate::serde::older;
use crate::serde::shape::Saved;
use crate::serde::time::{Lasted, SavedTime, Time};

pub struct AtStop<'l, 'a, 'de, L: Draft<'de>, M> {
    pub loader: &'l mut Loader<'a, 'de, L, M>,
    sequence: usize,
    /// The stop's position. One past the last is the end.
    position: usize,
    /// What the delay, the owed time or the named sequence says is awaited.
    awaited: Option<Fit<TimeOf<'de, L>>>,
    /// Only format 3 counts them, and only if there are any.
    loops: Option<u32>,
    left_over: Option<Excerpt>,
    /// A member that is left over, and was named for a local that hid it.
    namesake: Option<Excerpt>,
}

impl<'l, 'a, 'de, L: Draft<'de>, M> AtStop<'l, 'a, 'de, L, M> {
    pub fn new(loader: &'l mut Loader<'a, 'de, L, M>, sequence: usize, position: usize) -> Self {
        Self { loader, sequence, position, awaited: None, loops: None, left_over: None, namesake: None }
    }

    pub fn sequence(&self) -> &'static SavedSequence {
        &L::State::SEQUENCES[self.sequence]
    }

    fn stop(&self) -> Option<&'static Stop> {
        self.sequence().stops.get(self.position)
    }

    /// The member that `key` names. Any other key is noted.
    fn find(&mut self, key: Key<'_>) -> Option<Member> {
        let stop = self.stop()?;
        let name = match key {
            Key::Name(name) => name,
            Key::Number(number) => return older::member_numbered(stop, number),
        };
        let found = stop.member_named(name, L::State::SEQUENCES);
        if found.is_none() && !name.starts_with('(') {
            self.left_over = Some(Excerpt::of(name));
        }
        if found.is_none() && stop.has_namesake(name, L::State::SEQUENCES) {
            self.namesake = Some(Excerpt::of(name));
        }
        found
    }

    fn finish(mut self) -> Fit<TimeOf<'de, L>> {
        let awaited = self.stop().map_or(Ok(Awaited::Nothing), |stop| self.complete(stop))?;
        self.loader.draft.make_frame(self.sequence, self.position);
        Ok(awaited)
    }

    /// Makes up for the members that the save lacks, and gives what `stop` waits for.
    fn complete(&mut self, stop: &Stop) -> Fit<TimeOf<'de, L>> {
        if self.loops.is_some_and(|loops| loops != stop.loops) {
            return Err(Misfit::Loops);
        }
        if let Some(namesake) = self.namesake {
            return Err(Misfit::Namesakes(namesake));
        }
        for local in stop.locals {
            if !self.loader.local_notes[local.number].is_read && !self.make_up(local) {
                let is_range = self.loops.is_none() && stop.loops > 0 && local.name == "range";
                let lacks = Misfit::Lacks { member: local.name, left_over: self.left_over };
                return Err(if is_range { Misfit::Loops } else { lacks });
            }
        }
        let lacks = |member: Member| Misfit::Lacks {
            member: member.name(stop, L::State::SEQUENCES),
            left_over: self.left_over.filter(|old| stop.called.is_some() && old.as_str().ends_with("()")),
        };
        match (stop.called, stop.kind) {
            (Some(called), _) => match self.awaited.ok_or_else(|| lacks(Member::Called(called)))?? {
                Awaited::Nothing => Ok(Awaited::Turn),
                awaited => Ok(awaited),
            },
            (_, StopKind::Delay) => self.awaited.ok_or_else(|| lacks(Member::Delay))?,
            (_, StopKind::Tick) => self.awaited.unwrap_or(Ok(Awaited::tick_after(TimeOf::<L>::zero().widen()))),
            // A sequence that holds its result has ended like any other.
            (_, StopKind::Turn) if stop.key == super::END => Ok(Awaited::Nothing),
            (_, StopKind::Turn) => Ok(Awaited::Turn),
            (_, StopKind::First | StopKind::All) => self.complete_arms(stop),
            (_, StopKind::Condition) => Ok(Awaited::Condition),
            (_, StopKind::Event) => Ok(Awaited::Event),
        }
    }

    /// The same for arms. One that the save lacks can wait from now on, unless it has an operand to evaluate first.
    fn complete_arms(&mut self, stop: &Stop) -> Fit<TimeOf<'de, L>> {
        self.awaited.transpose()?;
        let mut is_over = true;
        for arm in stop.arms {
            let awaited = self.loader.draft.arm(arm.number);
            let may_have_been_over = stop.kind == StopKind::All && self.left_over.is_some();
            let complete = match (*awaited, arm.kind) {
                (Some(Awaited::Nothing), _) if stop.kind == StopKind::First => Awaited::Turn,
                (Some(read), _) => read,
                (None, StopKind::Event) if !may_have_been_over => Awaited::Event,
                (None, StopKind::Condition) if !may_have_been_over => Awaited::Condition,
                (None, StopKind::Tick) => Awaited::tick(),
                (None, _) => return Err(Misfit::Arm { name: arm.name, left_over: self.left_over }),
            };
            is_over &= matches!(complete, Awaited::Nothing);
            *awaited = Some(complete);
        }
        Ok(if is_over { Awaited::Turn } else { Awaited::Arms })
    }

    /// Reads how far the arm at `position` has come, unless the save has already said that it is over.
    fn read_arm<D: Deserializer<'de>>(&mut self, position: usize, from: D) -> Result<(), D::Error> {
        let arm = &self.sequence().stops[self.position].arms[position];
        let read = match arm.called {
            Some(sequence) => self.loader.read_frame(sequence, from)?,
            None => Some(Ok(self.read_time(arm.kind, from)?)),
        };
        match read {
            Some(Ok(awaited)) => _ = self.loader.draft.arm(arm.number).get_or_insert(awaited),
            misfit => self.awaited = self.awaited.or(misfit),
        }
        self.loader.draft.hold_arm(arm.number);
        Ok(())
    }

    /// Reads a delay, or what a `wait tick` is owed.
    fn read_time<D: Deserializer<'de>>(&self, kind: StopKind, from: D) -> Result<Awaited<TimeOf<'de, L>>, D::Error> {
        match kind {
            StopKind::Delay => Delay::read_whole(self.loader.mode, from),
            _ => Lasted::<TimeOf<'de, L>>(self.loader.mode, "wait", PhantomData)
                .deserialize(from)
                .map(Awaited::tick_after),
        }
    }

    /// Gives a local that the save lacks its default. An `Option` needs none, since some formats cannot write `None`.
    fn make_up(&mut self, local: &Local) -> bool {
        let draft = &mut *self.loader.draft;
        let may_be_none = self.left_over.is_none() && !local.has_own_reader;
        draft.default_local(local.number)
            || (may_be_none && draft.read_local(local.number, UnitDeserializer::<value::Error>::new()).is_ok())
    }

    /// A named sequence may be read more than once, in several regions.
    fn forget_locals(&mut self) {
        let stop = self.sequence().stop(self.position);
        for local in stop.locals {
            self.loader.local_notes[local.number].is_read = false;
        }
        for arm in stop.arms {
            *self.loader.draft.arm(arm.number) = None;
        }
    }
}

impl<'de, L: Draft<'de>, M> Visitor<'de> for AtStop<'_, '_, 'de, L, M> {
    type Value = Fit<TimeOf<'de, L>>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a map of the locals of a wait")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        self.forget_locals();
        while let Some(found) = map.next_key_seed(KeySeed::string(self.loader.mode, |key| self.find(key)))? {
            match found {
                Some(member) => map.next_value_seed(One(&mut self, member))?,
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self.finish())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut members: A) -> Result<Self::Value, A::Error> {
        let key = members.next_element()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        self.position = self.sequence().stop_keyed(key).ok_or_else(|| {
            Error::custom("its waits or their locals have changed: save in a format that stores names to outlive that")
        })?;
        self.forget_locals();
        for (position, member) in self.sequence().stop(self.position).members().enumerate() {
            members.next_element_seed(One(&mut self, member))?.ok_or_else(|| Error::invalid_length(position, &self))?;
        }
        Ok(self.finish())
    }
}

impl<'de, L: Draft<'de>, M> Members<'de> for AtStop<'_, '_, 'de, L, M> {
    type Member = Member;

    fn read<D: Deserializer<'de>>(&mut self, member: Member, from: D) -> Result<(), D::Error> {
        match member {
            Member::Local(position) => {
                let number = self.sequence().stops[self.position].locals[position].number;
                self.loader.draft.read_local(number, from)?;
                self.loader.local_notes[number].is_read = true;
            }
            Member::Called(sequence) => self.awaited = self.loader.read_frame(sequence, from)?,
            Member::Delay => self.awaited = Some(Ok(self.read_time(StopKind::Delay, from)?)),
            Member::Owed => self.awaited = Some(Ok(self.read_time(StopKind::Tick, from)?)),
            Member::Arm(position) => self.read_arm(position, from)?,
            Member::IsOver(position) => {
                let arm = &self.sequence().stops[self.position].arms[position];
                let awaited = self.loader.draft.arm(arm.number);
                *awaited = match (bool::deserialize(from)?, arm.kind) {
                    (true, _) => Some(Awaited::Nothing),
                    (false, StopKind::Event) => Some(Awaited::Event),
                    (false, StopKind::Condition) => Some(Awaited::Condition),
                    (false, _) => *awaited,
                };
            }
            Member::Loops => self.loops = Some(u32::deserialize(from)?),
        }
        Ok(())
    }
}

/// The members of a pending delay that have been read.
struct Delay<T: SavedTime> {
    mode: Mode,
    length: Option<T>,
    elapsed: Option<T::Exact>,
}

impl<T: SavedTime> Delay<T> {
    fn read_whole<'de, D: Deserializer<'de>>(mode: Mode, from: D) -> Result<Awaited<T>, D::Error> {
        let mut read = Self { mode, length: None, elapsed: None };
        Struct { name: "Delay", names: &["length", "elapsed"], into: &mut read }.deserialize(from)?;
        let delay = read.length.ok_or_else(|| Error::missing_field("length"))?;
        let elapsed = read.elapsed.ok_or_else(|| Error::missing_field("elapsed"))?;
        Ok(Awaited::Delay(Clock::new(elapsed, [Timer { delay, phase: Phase::Waiting }])))
    }
}

impl<'de, T: SavedTime> Members<'de> for Delay<T> {
    type Member = usize;

    fn read<D: Deserializer<'de>>(&mut self, position: usize, from: D) -> Result<(), D::Error> {
        match position {
            0 => self.length = Some(Time::deserialize(from)?.as_delay("wait").map_err(Error::custom)?),
            _ => self.elapsed = Some(Lasted::<T>(self.mode, "wait", PhantomData).deserialize(from)?),
        }
        Ok(())
    }
}
