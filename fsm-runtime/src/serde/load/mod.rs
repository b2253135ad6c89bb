//! Reads a machine, and refuses whatever does not fit it.

mod machine;
mod maps;
pub mod members;
mod nothing;
mod records;
mod states;
mod structs;
mod verdict;
mod whole;

use serde::{Deserialize, Deserializer};

pub use nothing::Nothing;
pub use records::{Loaded, Note};
pub use whole::load_machine;

use super::excerpt::Excerpt;
use super::kept::Findings;
use super::mode::Mode;
use super::shape::{Owner, Saved};
use crate::engine::faults::not_active;
use crate::engine::sequence::Awaited;
use crate::engine::time::Exact;

/// One of the user's values, other than a local. States are numbered from 1.
#[derive(Clone, Copy)]
pub enum Place {
    /// A state's arguments and fields.
    Fields(usize),
    /// Its kept fields, while it is not active.
    Kept(usize),
    /// Its arguments, as the builder's waiting target.
    Arguments(usize),
    /// The values that components hold.
    Held,
    /// A buffered event.
    Event,
}

/// Has room for each of the user's values, until the machine is built of them.
#[allow(unused_variables, reason = "a machine that lacks a part leaves its methods as they are")]
pub trait Draft<'de> {
    /// The state enum.
    type State: Saved + Deserialize<'de>;

    /// Whether there is such a value.
    fn has(place: Place) -> bool {
        false
    }

    /// Reads a state's fields, or its kept ones.
    ///
    /// Each reader is compiled once for each kind of deserializer that it gets, so they are kept apart.
    fn read<D: Deserializer<'de>>(&mut self, place: Place, from: D) -> Result<(), D::Error> {
        not_active()
    }

    /// Reads the values that components hold.
    fn read_held<D: Deserializer<'de>>(&mut self, place: Place, from: D) -> Result<(), D::Error> {
        not_active()
    }

    /// Reads a state's arguments, or an event.
    fn read_payload<D: Deserializer<'de>>(&mut self, place: Place, from: D) -> Result<(), D::Error> {
        not_active()
    }

    /// Buffers the event that has been read. The error is the number that fit.
    fn keep_event(&mut self, time_left: Option<Exact<<Self::State as Saved>::Time>>) -> Result<(), usize> {
        not_active()
    }

    /// Gives a state's fields their first values. False if its initialisers cannot run without a machine.
    fn initialise(&mut self, state: usize) -> bool {
        false
    }

    /// Reads a local. The locals of all sequences are numbered together.
    fn read_local<D: Deserializer<'de>>(&mut self, local: usize, from: D) -> Result<(), D::Error> {
        not_active()
    }

    /// Gives a local its default. False if it has none.
    fn default_local(&mut self, local: usize) -> bool {
        false
    }

    /// Makes a sequence's frame of its locals and of the frame that it waits for. Past the last stop, it has ended.
    fn make_frame(&mut self, sequence: usize, stop: usize) {}

    /// What an arm waits for, once that is known.
    fn arm(&mut self, arm: usize) -> &mut Option<Awaited<TimeOf<'de, Self>>> {
        not_active()
    }

    /// Gives an arm the frame that has just been made of its named sequence, which other arms may wait for too.
    fn hold_arm(&mut self, arm: usize) {}
}

/// Reads a value into its place in a draft.
pub fn put<'de, T: Deserialize<'de>, D: Deserializer<'de>>(place: &mut Option<T>, from: D) -> Result<(), D::Error> {
    *place = Some(T::deserialize(from)?);
    Ok(())
}

/// The type of the clocks of a draft's machine.
pub type TimeOf<'de, L> = <<L as Draft<'de>>::State as Saved>::Time;

/// A load that is under way.
pub struct Loader<'a, 'de, L: Draft<'de>, M> {
    pub draft: &'a mut L,
    pub moves: &'a mut M,
    pub mode: Mode,
    pub loaded: Loaded<'a, L::State>,
    pub local_notes: &'a mut [Note],
    pub component_notes: &'a mut [Note],
    pub kept: Findings,
    pub left_over_component: Option<Excerpt>,
    /// An owner that has no sequence, but had one in the save.
    pub left_over_sequence: Option<Owner<L::State>>,
    pub has_held: bool,
    pub start_at: Option<L::State>,
}
