//! Judges a save that has been read to its end, and starts whatever it does not have.

use core::iter::successors;
use core::marker::PhantomData;

use serde::de::Error;

use super::states::twice;
use super::{Draft, Loaded, Loader, Nothing, Place};
use crate::chart::State;
use crate::engine::states::States;
use crate::serde::held::Tally;
use crate::serde::kept::Moves;
use crate::serde::shape::{Owner, Saved, SavedPart};
use crate::serde::timers::match_timers;

impl<'de, L: Draft<'de>, M: Moves<'de>> Loader<'_, 'de, L, M> {
    pub(super) fn judge<E: Error>(&mut self) -> Result<(), E> {
        self.judge_the_start()?;
        // A state comes before those inside it, so this also reaches the ones that it starts.
        for number in 0..self.loaded.records.len() {
            if self.loaded.records[number].is_present {
                self.complete(Owner::numbered(number))?;
            }
        }
        if const { !L::State::COMPONENTS.is_empty() } {
            if !self.has_held {
                self.draft.read_held(Place::Held, Nothing(PhantomData))?;
            }
            let left_over = &mut self.left_over_component;
            Tally { components: L::State::COMPONENTS, notes: self.component_notes, left_over }.judge()?;
        }
        if const { !L::State::TIMERS.is_empty() } {
            let Loaded { records, timers, saved_timers, .. } = &mut self.loaded;
            let is_present = |owner: usize| records[owner].is_present;
            let name_of = |owner| Owner::<L::State>::numbered(owner).name();
            match_timers(L::State::TIMERS, timers, saved_timers.entries, &is_present, name_of).map_err(E::custom)?;
        }
        if const { !L::State::SEQUENCES.is_empty() } {
            self.judge_sequences()?;
        }
        if const { !L::State::KEPT.is_empty() } {
            self.judge_kept()?;
        }
        Ok(())
    }

    fn judge_the_start<E: Error>(&mut self) -> Result<(), E> {
        let machine = L::State::MACHINE;
        let loaded = &mut self.loaded;
        if !loaded.started && loaded.records.iter().any(|record| record.height.is_some()) {
            return Err(E::custom(format_args!("`{machine}` has suspended states, but has not started")));
        }
        loaded.start_in = loaded.start_in.or(self.start_at.map(|state| (state, false)));
        let Some((target, has_arguments)) = loaded.start_in else { return Ok(()) };
        if self.start_at.is_some_and(|state| state != target) {
            return Err(E::custom("`start_in` and `start_at` name different states"));
        }
        if loaded.started || !Owner::<L::State>::MACHINE.has(SavedPart::StartIn) {
            let name = target.node().name;
            return Err(E::custom(format_args!("`start_in` names `{name}`, but `{machine}` is not waiting to start")));
        }
        match lacking_arguments(L::State::NODES, Owner(Some(target)).number() - 1, has_arguments) {
            Some(lacking) => Err(E::custom(format_args!("`start_in` lacks the arguments of `{lacking}`"))),
            None => Ok(()),
        }
    }

    /// Gives `owner` the fields and the children that the save did not have, because they are new or skipped.
    fn complete<E: Error>(&mut self, owner: Owner<L::State>) -> Result<(), E> {
        if owner.has(SavedPart::Fields) && !self.loaded.record(owner).has_fields {
            self.draft.read(Place::Fields(owner.number()), Nothing(PhantomData))?;
        }
        for child in owner.children() {
            let is_lacking = match child.node().is_region {
                true => !self.loaded.record(Owner(Some(child))).is_present,
                false => child.node().is_initial && self.loaded.record(owner).child.is_none(),
            };
            if is_lacking {
                self.start(child)?;
                self.loaded.record(owner).child = Some(child);
            }
        }
        Ok(())
    }

    fn start<E: Error>(&mut self, state: L::State) -> Result<(), E> {
        let owner = Owner(Some(state));
        let name = owner.name();
        let record = self.loaded.record(owner);
        if record.is_present {
            return Err(twice(state));
        }
        record.is_present = true;
        record.has_fields = true;
        if self.loaded.started && owner.is_loaded() && L::State::WITH_ON_ENTER.contains(&state) {
            return Err(E::custom(format_args!(
                "the save lacks `{name}`, whose `on_enter` cannot run in a load: \
                 put that code in `sequence {{ .. }}`, which starts at the next step"
            )));
        }
        if !owner.has(SavedPart::Fields) || self.draft.initialise(owner.number()) {
            return Ok(());
        }
        if !owner.is_loaded() {
            return Err(E::custom(format_args!(
                "`{name}` is not saved, and cannot start afresh: its initialisers read `self` or the context"
            )));
        }
        self.draft.read(Place::Fields(owner.number()), Nothing(PhantomData)).map_err(|cause: E| {
            E::custom(format_args!("the save lacks `{name}`, whose fields need `#[serde(default)]`: {cause}"))
        })
    }
}

/// The first of `target` and the states around it that needs arguments and has none.
fn lacking_arguments(states: &[State], target: usize, has_arguments: bool) -> Option<&'static str> {
    let entered = successors(Some(&states[target]), |state| Some(&states[state.parent?]));
    entered.skip(usize::from(has_arguments)).find(|state| state.needs_arguments).map(|state| state.name)
}
