//! What generated code needs. Nothing here is covered by the crate's version number.

pub use core::borrow::Borrow;
pub use core::clone::Clone;
pub use core::convert::{From, Infallible as Never, Into};
pub use core::default::Default;
pub use core::iter::{IntoIterator, Iterator};
pub use core::marker::{Copy, PhantomData, Sized};
pub use core::ops::{Deref, DerefMut, FnMut, Index, IndexMut};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, str, usize};
pub use core::result::Result;
pub use core::{compile_error as missing_feature, fmt, mem};

pub use crate::__fsm_display_by_name as display_by_name;
#[cfg(not(feature = "bevy"))]
pub use crate::__fsm_feature_off as with_bevy;
#[cfg(not(feature = "serde"))]
pub use crate::__fsm_feature_off as with_serde;
#[cfg(feature = "bevy")]
pub use crate::__fsm_feature_on as with_bevy;
#[cfg(feature = "serde")]
pub use crate::__fsm_feature_on as with_serde;
pub use fsm_macros::{resume, resume_with_conditions, stateful};

pub mod rows {
    //! Constructors for the rows of a chart.
    pub use crate::chart::rows::*;
}
pub mod table {
    //! What the derive on an enum needs.
    pub use crate::table::*;
}
#[cfg(feature = "serde")]
pub mod saves {
    //! What the generated `Serialize` and `Deserialize` are made of.
    pub use crate::serde::*;
}
pub use crate::__fsm_unparsed as unparsed;
pub use crate::borrows::*;
pub use crate::chart::{History, StackMove, State as Node};
pub use crate::ecs::private::*;
pub use crate::engine::active::is;
#[cfg(feature = "alloc")]
pub use crate::engine::buffer::GrowingBuffer;
pub use crate::engine::buffer::{Events, FixedBuffer};
pub use crate::engine::calls::{can, goto, pop, push, queue_try_goto, send, send_and_tell, try_goto};
pub use crate::engine::change::start_in;
pub use crate::engine::clock::{AnyClock, ClockId, ClockWith};
pub use crate::engine::faults::{not_active, unfinished};
pub use crate::engine::history::LastChildren;
#[cfg(feature = "alloc")]
pub use crate::engine::journal::{Change, Journal};
pub use crate::engine::machine::Machine;
pub use crate::engine::picks::Choices;
pub use crate::engine::pieces::*;
pub use crate::engine::priority::{highest, highest_copied};
pub use crate::engine::queue::{Queue, queue_event, queue_goto, queue_pop, queue_push};
#[cfg(feature = "alloc")]
pub use crate::engine::room::GrowingRoom;
pub use crate::engine::room::{FixedRoom, NoRoom};
pub use crate::engine::rule::{Reads, Rule};
pub use crate::engine::sequence::{Awaited, Frame, Progress, Sequence};
pub use crate::engine::stack::Stack;
pub use crate::engine::stacking::{can_pop, exit_suspended};
pub use crate::engine::states::{Slot, States, contains};
pub use crate::engine::step::{finish_step, open_step, prepare_step, start, step, step_without_context};
pub use crate::engine::target::{NoArguments, Origin, PopFrom, Route, Target};
pub use crate::engine::tick::{queue_tick, tick};
pub use crate::engine::time::{Exact, NoTime, Time};
pub use crate::engine::usage::{Unused, Used};
#[cfg(feature = "inspect")]
pub use crate::probe;
pub use crate::support::{ClockOf, FieldsOf, IntoTarget, copy_of, find_name, into, kept_or_fresh, nth, take};
pub use crate::traits::StateMachine;
pub use crate::{Chart, Control, GotoError, Outcome, Receive, Tick, view};

/// Gives the items that need a feature.
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_feature_on {
    ({ $($items:tt)* } else { $($error:tt)* }) => { $($items)* };
}

/// Gives its input, which is not parsed if the call is switched off.
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_unparsed {
    ($($items:tt)*) => { $($items)* };
}

/// Gives the error that names the feature.
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_feature_off {
    ({ $($items:tt)* } else { $($error:tt)* }) => { $($error)* };
}
