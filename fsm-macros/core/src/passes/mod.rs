//! The passes over users' code.

pub mod borrows;
pub mod rust;
pub mod sequences;
