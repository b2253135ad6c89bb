//! Reads a sequence, which may have changed or moved since it was saved.

use core::fmt::{self, Display, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, EnumAccess, Error, IgnoredAny, MapAccess, VariantAccess, Visitor};

use super::SavedSequence;
use super::members::AtStop;
use super::misfit::Misfit;
use crate::engine::sequence::Awaited;
use crate::serde::excerpt::Excerpt;
use crate::serde::load::{Draft, Loader, TimeOf};
use crate::serde::mode::{Key, KeySeed, Mode, ignore};
use crate::serde::older;
use crate::serde::shape::{Owner, Saved, state_named};

/// What a frame waits for, once it is in the draft. A misfit is no error yet, since a caller may start over.
pub type Fit<T> = Result<Awaited<T>, Misfit>;

impl<'de, L: Draft<'de>, M> Loader<'_, 'de, L, M> {
    /// Reads the sequence that the save has in `owner`.
    pub(in crate::serde) fn read_sequence<D: Deserializer<'de>>(
        &mut self,
        owner: Owner<L::State>,
        may_be_blank: bool,
        from: D,
    ) -> Result<(), D::Error> {
        let was_in_owner = |sequence: &SavedSequence| {
            let names_it = |alias: &&str| {
                if *alias == "self" { owner.0.is_none() } else { owner.0.is_some() && state_named(alias) == owner.0 }
            };
            sequence.owner.is_some() && sequence.aliases.iter().any(names_it)
        };
        let Some(sequence) = owner.sequence().or_else(|| L::State::SEQUENCES.iter().position(was_in_owner)) else {
            self.left_over_sequence = Some(owner);
            return ignore(from);
        };
        let home = Owner::<L::State>::numbered(L::State::SEQUENCES[sequence].owner.unwrap_or_default());
        let refuse = |why: &dyn Display| {
            Error::custom(format_args!("the sequence of `{}` cannot go on from the save: {why}", home.name()))
        };
        match self.read_frame(sequence, from).map_err(|cause| refuse(&cause))? {
            Some(_) if self.loaded.record(home).awaited.is_some() => return Err(refuse(&"it is saved twice")),
            Some(fit) => self.loaded.record(home).awaited = Some(fit.map_err(|misfit| refuse(&misfit))?),
            None if may_be_blank => {}
            None => return Err(refuse(&"it is at no wait")),
        }
        Ok(())
    }

    /// `None` if the save names no wait.
    pub(super) fn read_frame<D: Deserializer<'de>>(
        &mut self,
        sequence: usize,
        from: D,
    ) -> Result<Option<Fit<TimeOf<'de, L>>>, D::Error> {
        let fit = match self.mode {
            Mode::Bare => from.deserialize_enum("Wait", &[], Whole { loader: self, sequence }),
            _ => from.deserialize_map(Whole { loader: self, sequence }),
        };
        Ok(match fit? {
            Some(Err(_)) if L::State::SEQUENCES[sequence].may_start_afresh => Some(Ok(self.start_sequence(sequence))),
            fit => fit,
        })
    }

    fn start_sequence(&mut self, sequence: usize) -> Awaited<TimeOf<'de, L>> {
        self.draft.make_frame(sequence, 0);
        Awaited::Turn
    }

    /// Starts the sequences that the save lacks, unless one of them may be a sequence that it has elsewhere.
    pub(in crate::serde) fn judge_sequences<E: Error>(&mut self) -> Result<(), E> {
        for (id, sequence) in L::State::SEQUENCES.iter().enumerate() {
            let Some(owner) = sequence.owner.map(Owner::<L::State>::numbered) else { continue };
            let record = *self.loaded.record(owner);
            if !record.is_present || record.awaited.is_some() || !owner.is_loaded() {
                continue;
            }
            if let Some(old) = self.left_over_sequence.filter(|_| !sequence.may_start_afresh) {
                let alias = if old.0.is_some() { old.saved_name() } else { "self" };
                return Err(E::custom(format_args!(
                    "the save has a sequence in `{}`, which is gone, and the one in `{}` is new: \
                     put `#[serde(alias = \"{alias}\")]` on that if they are the same, or else `#[serde(default)]`",
                    old.name(),
                    owner.name(),
                )));
            }
            self.loaded.record(owner).awaited = Some(self.start_sequence(id));
        }
        Ok(())
    }
}

/// The map or the variant of a sequence.
struct Whole<'l, 'a, 'de, L: Draft<'de>, M> {
    loader: &'l mut Loader<'a, 'de, L, M>,
    sequence: usize,
}

impl<'de, L: Draft<'de>, M> Visitor<'de> for Whole<'_, '_, 'de, L, M> {
    type Value = Option<Fit<TimeOf<'de, L>>>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a map from a wait to what it stores")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let Self { loader, sequence: id } = self;
        let sequence = &L::State::SEQUENCES[id];
        loader.mode.notice(map.size_hint());
        let find = |key: Key<'_>| match key {
            Key::Name(name) => sequence.stop_named(name).ok_or_else(|| Misfit::Wait(Some(Excerpt::of(name)))),
            Key::Number(number) => older::stop_numbered(sequence, number).ok_or(Misfit::Wait(None)),
        };
        let fit = match map.next_key_seed(KeySeed::string(loader.mode, find))? {
            None => return Ok(None),
            Some(Ok(stop)) => map.next_value_seed(AtStop::new(loader, id, stop))?,
            // Not every format can pass over a value.
            Some(Err(misfit)) => {
                map.next_value::<IgnoredAny>().map(|_| Err(misfit)).map_err(|_| Error::custom(misfit))?
            }
        };
        match map.next_key::<IgnoredAny>()? {
            Some(_) => Err(Error::custom("it is at more than one wait")),
            None => Ok(Some(fit)),
        }
    }

    /// The variant only gives each wait a type of its own. The first member says which wait it is.
    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<Self::Value, A::Error> {
        let ((), members) = variant.variant_seed(KeySeed::identifier(|_| ()))?;
        members.newtype_variant_seed(AtStop::new(self.loader, self.sequence, 0)).map(Some)
    }
}

impl<'de, L: Draft<'de>, M> DeserializeSeed<'de> for AtStop<'_, '_, 'de, L, M> {
    type Value = Fit<TimeOf<'de, L>>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        if self.loader.mode != Mode::Bare {
            return from.deserialize_map(self);
        }
        from.deserialize_tuple(self.sequence().most_members() + 1, self)
    }
}
