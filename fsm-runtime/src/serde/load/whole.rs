//! Makes room for a load, and takes it from its start to the machine.

use serde::Deserializer;

use super::records::Record;
use super::{Draft, Loaded, Loader, Note};
use crate::serde::kept::{Findings, Moves};
use crate::serde::mode::Mode;
use crate::serde::shape::Saved;
use crate::serde::timers::{ReadTimers, Slot};

/// Reads a whole machine into `draft`, and lets `build` put it together.
///
/// The constants give room, so that nothing allocates: for the machine and each state, for its timers, for those of a
/// save, and for a note on each kept field, component and local.
pub fn load_machine<
    'de,
    L: Draft<'de>,
    M: Moves<'de>,
    D: Deserializer<'de>,
    Machine,
    const OWNERS: usize,
    const TIMERS: usize,
    const SAVED_TIMERS: usize,
    const NOTES: usize,
>(
    mut draft: L,
    mut moves: M,
    from: D,
    build: impl FnOnce(&mut L, &mut M, &Loaded<'_, L::State>) -> Machine,
) -> Result<Machine, D::Error> {
    let mut notes = [Note::default(); NOTES];
    let (kept_notes, notes) = notes.split_at_mut(L::State::KEPT.len());
    let (component_notes, local_notes) = notes.split_at_mut(L::State::COMPONENTS.len());
    let mut loader = Loader {
        draft: &mut draft,
        moves: &mut moves,
        mode: if from.is_human_readable() { Mode::Text } else { Mode::Older },
        loaded: Loaded {
            records: &mut [Record::ABSENT; OWNERS],
            timers: &mut [Slot::EMPTY; TIMERS],
            saved_timers: ReadTimers { entries: &mut [None; SAVED_TIMERS], clocks: &mut [None; SAVED_TIMERS] },
            kept_notes,
            started: true,
            start_in: None,
        },
        local_notes,
        component_notes,
        kept: Findings::default(),
        left_over_component: None,
        left_over_sequence: None,
        has_held: false,
        start_at: None,
    };
    loader.read_machine(from)?;
    loader.judge::<D::Error>()?;
    Ok(build(loader.draft, loader.moves, &loader.loaded))
}
