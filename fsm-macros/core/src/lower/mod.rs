//! The checked model to plain data that says what to generate. Every decision is made here, once.

pub mod class;
mod names;

pub use names::Names;
