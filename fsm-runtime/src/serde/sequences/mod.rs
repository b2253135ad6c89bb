//! A sequence, as a map with one entry: from its wait to a map of what that stores.
//!
//! The key alone says whether the wait still exists, so a reader knows before it meets any local, in whatever order a
//! format keeps its entries. Text has names for keys, and binary formats have numbers.

mod load;
mod save;

use serde::{Deserialize, Serialize};

pub use load::{LoadFrame, Misfit, load_called, load_sequence, local_or_absent};
pub use save::{SaveFrame, save_sequence};

use super::time::{SavedTime, Time};

/// The key of a sequence that has ended.
const END: Key = Key { name: "(end)", number: 0 };
/// The key of a pending delay, which follows the locals.
const DELAY: &str = "(delay)";

/// What a save knows something by.
#[derive(Clone, Copy)]
pub struct Key {
    /// In text.
    pub name: &'static str,
    /// In binary formats.
    pub number: u32,
}

/// The start of a sequence, or one of its waits.
pub struct Stop {
    /// For a wait without a label, this changes whenever its position could mean another wait.
    pub key: Key,
    /// The names of its locals, and then of the sequence that it waits for.
    pub members: &'static [&'static str],
    /// What it waits for.
    pub kind: StopKind,
}

/// What a stop waits for.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "these are the variants of `Awaited`")]
pub enum StopKind {
    Turn,
    Delay,
    Condition,
    Event,
    Tick,
}

impl Stop {
    fn keys(&self) -> impl Iterator<Item = Key> + Clone {
        let names = self.members.iter().copied().chain((self.kind == StopKind::Delay).then_some(DELAY));
        names.zip(0..).map(|(name, number)| Key { name, number })
    }
}

/// The frame of a sequence that can be saved or loaded.
pub trait SavedFrame {
    /// The start, and then each wait.
    const STOPS: &'static [Stop];
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "T: SavedTime")]
struct Delay<T> {
    length: Time<T>,
    elapsed: Time<T>,
}
