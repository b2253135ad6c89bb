//! Save format 3, which `docs/saves.md` describes. What only formats 1 and 2 need is in `older`.
//!
//! A machine and each of its active states is a struct of [parts](SavedPart). Saving follows the machine's
//! [view](crate::view). Loading reads all of a save, then judges whether it fits, and only then builds the machine.
//!
//! The logic is all here. Generated code gives constant data, in [`Saved`], and reaches the user's values.
//!
//! Whatever is generic here is compiled in the user's crate, again after each edit. So logic that needs neither the
//! machine's types nor the format's stands in plain functions, above all where it has chains of iterators.

mod buffered;
mod excerpt;
mod held;
mod kept;
mod load;
mod mode;
mod older;
mod save;
mod sequences;
mod shape;
mod time;
mod timers;

pub use core::result::Result::{Err, Ok};

pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use held::Component;
pub use kept::{KeptField, Moves};
pub use load::{Draft, Loaded, Place, load_machine, put};
pub use save::{Save, save_machine};
pub use sequences::{Arm, Local, SavedSequence, Stop, StopKind};
pub use shape::{Saved, SavedPart, Shape};
pub use timers::SavedTimer;

pub use crate::engine::buffer::Events;
pub use crate::engine::time::Exact;

/// 32-bit FNV-1a of some pieces of text. Spacing does not count.
fn hash<'a>(pieces: impl IntoIterator<Item = &'a str>) -> u32 {
    let bytes = pieces.into_iter().flat_map(str::bytes).filter(|byte| !byte.is_ascii_whitespace());
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
