//! The checked model to plain data that says what to generate. Every decision is made here, once.

pub mod chart;
pub mod class;
pub mod clock_uses;
mod names;
pub mod source;
pub mod table;

pub use names::Names;
