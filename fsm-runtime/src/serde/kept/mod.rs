//! `keep field`s, which a save may lack. So one that was renamed or moved would start afresh, if nothing noticed.
//!
//! A save names them all, and says which have a value. That tells a new one from one that has not been visited.

mod names;
mod watch;

use core::marker::PhantomData;

use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};

pub(super) use names::AllKept;

use super::excerpt::Excerpt;
use super::load::{Draft, Loader, Nothing, Place};
use super::mode::ignore;
use super::shape::{Owner, Saved, state_named};
use crate::engine::faults::not_active;
use watch::{Watch, Watched};

/// The key of the names, among the states in `kept`.
pub(super) const ALL_KEPT: &str = "_all";

/// A `keep field` of the machine.
pub struct KeptField {
    /// The number of its state.
    pub owner: usize,
    /// What a save calls it: its state, a dot and its name.
    pub key: &'static str,
    /// The name that the derive reads it by, and then its aliases.
    pub names: &'static [&'static str],
    /// Whether `#[serde(default)]` says that it is new.
    pub is_new: bool,
    /// Whether [`Moves`] can read it.
    pub can_move: bool,
}

impl KeptField {
    /// Whether an alias claims the field `name` of another state. That has no number if it is gone.
    fn has_come_from<'de, S: Saved + Deserialize<'de>>(&self, owner: Option<usize>, name: &str) -> bool {
        let claims = |alias: &&str| match alias.strip_suffix(name) {
            Some("") => true,
            Some(state) => state.strip_suffix('.').is_some_and(|state| number_of::<S>(state) == owner),
            None => false,
        };
        self.can_move && owner != Some(self.owner) && self.names[1..].iter().any(claims)
    }
}

fn number_of<'de, S: Saved + Deserialize<'de>>(state: &str) -> Option<usize> {
    state_named::<S>(state).map(|state| Owner(Some(state)).number())
}

/// Has room for the kept fields that have an alias, whose values may be among those of another state.
pub trait Moves<'de> {
    /// Reads the one of [`Saved::KEPT`] at this position.
    fn read<D: Deserializer<'de>>(&mut self, field: usize, from: D) -> Result<(), D::Error>;
}

impl<'de> Moves<'de> for () {
    fn read<D: Deserializer<'de>>(&mut self, _: usize, _: D) -> Result<(), D::Error> {
        not_active()
    }
}

/// What a load has found of the kept fields as a whole.
#[derive(Default)]
pub struct Findings {
    /// Whether the save names them all.
    has_names: bool,
    /// One of those, which has a value and no place.
    left_over: Option<Excerpt>,
    /// A key without a place, and a kept field that its struct lacks. Older saves tell no more than that.
    in_one_state: Option<(Excerpt, usize)>,
    /// A state that had kept fields, and is gone.
    pub unknown_state: Option<Excerpt>,
}

impl<'de, L: Draft<'de>, M: Moves<'de>> Loader<'_, 'de, L, M> {
    /// Reads the fields of a state, or its kept ones. There is no `place` if the state is gone.
    pub(super) fn read_fields<D: Deserializer<'de>>(&mut self, place: Option<Place>, from: D) -> Result<(), D::Error> {
        let owner = if let Some(Place::Fields(owner) | Place::Kept(owner)) = place { Some(owner) } else { None };
        let place = place.filter(|place| L::has(*place));
        if const { L::State::KEPT.is_empty() } {
            return match place {
                Some(place) => self.draft.read(place, from),
                None => ignore(from),
            };
        }
        let mut stray = None;
        let notes = &mut *self.loaded.kept_notes;
        let watch = Watch::<L::State, M> { owner, notes, moves: self.moves, stray: &mut stray, state: PhantomData };
        match place {
            Some(place) => self.draft.read(place, Watched(from, watch))?,
            None if L::State::KEPT.iter().any(|field| field.can_move) => {
                Watched(from, watch).deserialize_struct("Fields", &[], IgnoredAny)?;
            }
            None => ignore(from)?,
        }
        let mut fields = L::State::KEPT.iter().zip(&*self.loaded.kept_notes);
        let lacking = fields.position(|(field, note)| Some(field.owner) == owner && !field.is_new && !note.is_read);
        self.kept.in_one_state = self.kept.in_one_state.or(stray.zip(lacking));
        Ok(())
    }

    pub(super) fn judge_kept<E: Error>(&mut self) -> Result<(), E> {
        let suspects = match self.kept {
            Findings { has_names: true, left_over, .. } => {
                let mut fields = L::State::KEPT.iter().zip(&*self.loaded.kept_notes);
                left_over.zip(fields.position(|(it, note)| !it.is_new && !note.is_listed && !note.is_listed_elsewhere))
            }
            Findings { unknown_state: Some(state), .. } => {
                return Err(E::custom(format_args!(
                    "the save has kept fields of an unknown state: put `#[serde(alias = \"{state}\")]` on the one it was"
                )));
            }
            Findings { in_one_state, .. } => in_one_state.filter(|(_, field)| !self.loaded.has_moved(*field)),
        };
        if let Some((old, new)) = suspects {
            let name = old.as_str().rsplit('.').next().unwrap_or_default();
            return Err(E::custom(format_args!(
                "the save holds the kept field `{old}`, which is gone, and `{}` is new: \
                 put `#[serde(alias = \"{name}\")]` on that if they are the same, or else `#[serde(default)]`",
                L::State::KEPT[new].key
            )));
        }
        // A field that has moved to a state without a visit needs its neighbours' first values.
        for (position, field) in L::State::KEPT.iter().enumerate() {
            let record = self.loaded.records[field.owner];
            if self.loaded.has_moved(position) && !record.is_present && !record.has_kept {
                self.draft.read(Place::Kept(field.owner), Nothing(PhantomData))?;
                self.loaded.records[field.owner].has_kept = true;
            }
        }
        Ok(())
    }
}
