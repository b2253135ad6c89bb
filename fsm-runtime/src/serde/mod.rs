//! The save formats, which `docs/saves.md` describes. Every later release must load what this one writes.
//!
//! A machine and each of its active states is a struct of parts. Whatever concerns particular states is a map whose
//! keys are the machine's state enum, so `rename` and `alias` on a state hold everywhere.
//!
//! The code here walks the tree of states, and is compiled once for each machine and format. Generated code, behind
//! [`Save`] and [`Load`], only reaches the user's values, so a state adds little more than its fields' own derives.

mod held;
mod load;
mod save;
mod sequences;
mod shape;
mod time;
mod timers;

pub use core::result::Result::{Err, Ok};

pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use held::Component;
pub use load::{Load, Loaded, StateParts, ignore, load_machine, take};
pub use save::{Save, save_machine};
pub use sequences::{
    Key, LoadFrame, Misfit, SaveFrame, SavedFrame, Stop, StopKind, load_called, load_sequence, local_or_absent,
    save_sequence,
};
pub use shape::{Saved, Shape, part};
pub use timers::Label;

pub use crate::engine::clock::AnyClock;
