//! What `fsm-inspect` and `fsm-test` learn of running machines. Nothing here is covered by the crate's version number.
//!
//! A step begins by asking whether anybody listens, and notes the answer in the machine's [`Tag`]. For a machine that
//! nobody watches, each later report point only tests that.

pub(crate) mod class;
mod guards;
mod hearing;
pub mod situation;
mod source;
pub(crate) mod table;
mod tally;

use core::fmt::{Debug, Display};

pub use class::polled;
use guards::take_reached;
pub use guards::{Reached, reaches};
pub use hearing::{Everyone, Listener, Place, Tag, set_listener};
use hearing::{begin_step, tell};
pub use source::{ClockUse, Excerpt, Sequence, Site, Source, Wait, Written};
pub use tally::{Passage, Tally};

use crate::Change;
use crate::view::Entry;

/// A machine of any form that can be watched. The macros implement it.
pub trait Inspect {
    #[doc(hidden)]
    fn fsm_source(&self) -> &'static Source;

    /// Gives all that the machine stores.
    #[doc(hidden)]
    fn fsm_entries(&self, visit: &mut dyn FnMut(Entry<'_>));

    /// `None` for a table, which has no room for one.
    #[doc(hidden)]
    fn fsm_tag(&mut self) -> Option<&mut Tag>;
}

/// Something that a machine has done. States and rows are positions in its chart.
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Report<'a> {
    /// The active states were offered the event `name`, which ran `guards`. If it `is_taken`, by a transition, a
    /// `buffer` or a sequence, reports of that follow.
    Offered { name: &'static str, event: &'a dyn Debug, guards: &'a [Reached], is_taken: bool },
    /// The guards of `when`s or `done`s have run.
    Polled { guards: &'a [Reached] },
    /// The timer in `row` was due, but its `guards` kept it from firing.
    Refused { row: usize, guards: &'a [Reached] },
    /// A transition is about to run. It has no `row` if it is a `goto` from outside the macro.
    Taken { row: Option<usize> },
    /// A state has come or gone.
    Changed(Change<usize>),
    /// The sequence of `state` has run up to `wait`, or else to its end.
    Ran { state: Option<usize>, wait: Option<&'a dyn Display> },
}
