//! Reads each part of a state or of the machine, and so the states inside it.

use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer};

use super::machine::{History, Kept, StartIn};
use super::maps::{Entries, StateKey, StateMap, StateSeed, known, read_map};
use super::members::Members;
use super::structs::Parts;
use super::{Draft, Loader, Place, TimeOf};
use crate::engine::states::States;
use crate::serde::buffered;
use crate::serde::held::{HeldDeserializer, Tally};
use crate::serde::kept::Moves;
use crate::serde::mode::{Mode, ignore};
use crate::serde::shape::{Owner, Saved, SavedPart, machine_has};
use crate::serde::time::{SavedTime, Time};
use crate::serde::timers::{Kind, read_timers};

impl<'de, L: Draft<'de>, M: Moves<'de>> Parts<'_, '_, 'de, L, M> {
    /// A save may have more parts or fewer than their owner has now.
    pub fn read_part<D: Deserializer<'de>>(&mut self, part: SavedPart, from: D) -> Result<(), D::Error> {
        let Self { loader, owner, .. } = self;
        let loader = &mut **loader;
        let owner = *owner;
        match part {
            SavedPart::Fields => {
                loader.loaded.record(owner).has_fields = true;
                loader.read_fields(Some(Place::Fields(owner.number())), from)?;
            }
            SavedPart::StateTime if owner.has(part) => {
                let elapsed = TimeOf::<L>::load_elapsed(from, loader.mode)?;
                Time(TimeOf::<L>::shown(elapsed)).as_clock(owner.name()).map_err(Error::custom)?;
                loader.loaded.record(owner).elapsed = Some(elapsed);
            }
            // Even where the owner has none any more, since one may have moved.
            SavedPart::Timers | SavedPart::Every if const { !L::State::TIMERS.is_empty() } => {
                let kind = if part == SavedPart::Every { Kind::Every } else { Kind::After };
                read_timers(owner, kind, loader.mode, &mut loader.loaded.saved_timers, from)?;
            }
            SavedPart::Sequence if const { !L::State::SEQUENCES.is_empty() } => {
                loader.read_sequence(owner, self.may_be_blank, from)?;
            }
            SavedPart::Suspended => {
                from.deserialize_seq(StateMap(&mut Children { loader, owner, height: Some(0) }, PhantomData))?;
            }
            SavedPart::Active => {
                let entries = read_map(from, &mut Children { loader, owner, height: None })?;
                if entries == 0 && owner.needs_a_child() && !self.may_be_blank {
                    return Err(Error::custom(format_args!("the save has no active state in `{}`", owner.name())));
                }
                self.active_entries = Some(entries);
            }
            SavedPart::History => _ = from.deserialize_map(StateMap(&mut History(loader), PhantomData))?,
            SavedPart::Kept if const { machine_has::<L::State>(SavedPart::Kept) } => {
                _ = read_map(from, &mut Kept(loader))?
            }
            SavedPart::Held if const { !L::State::COMPONENTS.is_empty() } => {
                let tally = Tally {
                    components: L::State::COMPONENTS,
                    notes: loader.component_notes,
                    left_over: &mut loader.left_over_component,
                };
                loader.draft.read_held(Place::Held, HeldDeserializer { from, mode: loader.mode, tally })?;
                loader.has_held = true;
            }
            SavedPart::Buffered if const { machine_has::<L::State>(SavedPart::Buffered) } => {
                from.deserialize_seq(buffered::List(loader.draft, loader.mode))?
            }
            SavedPart::Started => loader.loaded.started = bool::deserialize(from)?,
            SavedPart::StartIn => _ = read_map(from, &mut StartIn(loader))?,
            SavedPart::StartAt => {
                let state = StateSeed(loader.mode, PhantomData).deserialize(from)?;
                loader.start_at = Some(known::<_, D::Error>(state)?);
            }
            SavedPart::StateTime
            | SavedPart::Timers
            | SavedPart::Every
            | SavedPart::Sequence
            | SavedPart::Kept
            | SavedPart::Held
            | SavedPart::Buffered => {
                ignore(from)?;
            }
        }
        Ok(())
    }
}

/// The entries of `active` or of `suspended`.
struct Children<'l, 'a, 'de, L: Draft<'de>, M> {
    loader: &'l mut Loader<'a, 'de, L, M>,
    owner: Owner<L::State>,
    /// That of the next suspended child.
    height: Option<usize>,
}

impl<'de, L: Draft<'de>, M> Children<'_, '_, 'de, L, M> {
    /// Refuses a state that has no place in the owner.
    fn admit<E: Error>(&self, state: L::State) -> Result<(), E> {
        let records = &self.loader.loaded.records;
        let record = |state| &records[Owner(Some(state)).number()];
        let name = state.node().name;
        let parent = self.owner.name();
        let is_region = state.node().is_region;
        let is_full = if is_region { record(state).is_present } else { records[self.owner.number()].child.is_some() };
        let is_suspended = self.height.is_some();
        Err(if is_suspended && !self.owner.has(SavedPart::Suspended) {
            E::custom(format_args!("the save has `{name}` suspended in `{parent}`, which has no stack"))
        } else if state.parent() != self.owner.0 {
            let home = Owner(state.parent()).name();
            E::custom(format_args!("the save has `{name}` directly in `{parent}`, but its place is in `{home}`"))
        } else if !is_region && !Owner(Some(state)).is_loaded() {
            E::custom(format_args!("the save is in `{name}`, which serde is told to skip"))
        } else if !is_suspended && is_full {
            E::custom(format_args!("`{name}` is one active state too many in `{parent}`"))
        } else if is_suspended && self.owner.children().all(|it| it == state || record(it).height.is_some()) {
            E::custom(format_args!("all states of `{parent}` are suspended, so one is on its stack twice"))
        } else if record(state).is_present {
            twice(state)
        } else {
            return Ok(());
        })
    }
}

pub fn twice<S: Saved, E: Error>(state: S) -> E {
    E::custom(format_args!("`{}` is on the stack of `{}` twice", state.node().name, Owner(state.parent()).name()))
}

impl<'de, L: Draft<'de>, M: Moves<'de>> Members<'de> for Children<'_, '_, 'de, L, M> {
    type Member = StateKey<L::State>;

    fn read<D: Deserializer<'de>>(&mut self, key: Self::Member, from: D) -> Result<(), D::Error> {
        let state = known::<_, D::Error>(key)?;
        self.admit::<D::Error>(state)?;
        let child = Owner(Some(state));
        if !child.is_loaded() {
            return ignore(from);
        }
        let record = self.loader.loaded.record(child);
        record.is_present = true;
        record.height = self.height;
        match &mut self.height {
            Some(height) => *height += 1,
            None => self.loader.loaded.record(self.owner).child = Some(state),
        }
        self.loader.read_parts(child, from)
    }
}

impl<'de, L: Draft<'de>, M: Moves<'de>> Entries<'de, L::State> for Children<'_, '_, 'de, L, M> {
    fn mode(&mut self) -> &mut Mode {
        &mut self.loader.mode
    }
}
