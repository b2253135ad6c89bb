//! Runs a class: a machine whose states have fields and code. The macro supplies the pieces, as a [`machine`].
//!
//! A call from outside ([`calls`], [`tick`]) is a [`step`]. It picks [`rule`]s and runs each as a [`transition`]. What
//! the user's code asks for meanwhile waits in the [`queue`], until the machine [`settle`]s.

pub(crate) mod active;
mod budget;
pub(crate) mod buffer;
pub(crate) mod calls;
pub(crate) mod change;
pub(crate) mod clock;
mod due;
mod events;
pub(crate) mod faults;
#[cfg(feature = "alloc")]
mod growing;
pub(crate) mod history;
#[cfg(feature = "alloc")]
pub(crate) mod journal;
mod lanes;
pub(crate) mod list;
pub(crate) mod machine;
pub(crate) mod picks;
pub(crate) mod pieces;
pub(crate) mod priority;
pub(crate) mod queue;
mod quiet;
mod regions;
pub(crate) mod request;
pub(crate) mod room;
pub(crate) mod rounds;
pub(crate) mod rule;
pub(crate) mod sequence;
mod settle;
pub(crate) mod stack;
pub(crate) mod stacking;
pub(crate) mod states;
pub(crate) mod step;
pub(crate) mod stretch;
pub(crate) mod target;
pub(crate) mod tick;
pub(crate) mod time;
mod timers;
#[cfg(feature = "tracing")]
pub(crate) mod trace;
mod transition;
pub(crate) mod usage;
