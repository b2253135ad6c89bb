//! Runs a machine with states of its own fields. The macro supplies the pieces, through [`machine::Machine`].

mod budget;
pub(crate) mod clock;
pub(crate) mod faults;
pub(crate) mod machine;
pub(crate) mod priority;
pub(crate) mod queue;
pub(crate) mod regions;
pub(crate) mod requests;
pub(crate) mod route;
pub(crate) mod states;
pub(crate) mod step;
pub(crate) mod timers;
#[cfg(feature = "tracing")]
pub(crate) mod trace;
mod transition;
