//! Save format 1, which `docs/saves.md` describes. Every later release must load what this one writes.
//!
//! A machine and each of its active states is a struct of parts. Whatever concerns particular states is a map whose
//! keys are the machine's state enum, so `rename` and `alias` on a state hold everywhere.

mod history;
mod load;
mod parts;
mod save;
mod start;
mod time;
mod timers;

pub use core::result::Result::{Err, Ok};

pub use serde::de::{Error as LoadError, IgnoredAny, MapAccess};
pub use serde::ser::SerializeMap;
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use load::{Load, LoadSlot, Loaded, cannot_start, load_machine, load_state, new_fields, or_initial};
pub use parts::{ACTIVE, FIELDS, HELD, HISTORY, KEPT, START_IN, STARTED, STATE_TIME, Saved, Shape, TIMERS};
pub use save::{Save, Saving, save_machine, save_state, unsaved};
pub use start::LoadArguments;
pub use timers::{NO_CLOCK, NoClock};

/// Where a state's kept fields wait between visits.
pub struct Kept<S, Place>(pub S, pub Place);
