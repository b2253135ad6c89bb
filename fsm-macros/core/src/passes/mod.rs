//! The passes over users' code.

pub mod borrows;
mod rust;
