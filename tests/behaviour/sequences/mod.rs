//! Sequences, `final`, `done` and `every`.
#![deny(warnings)]

mod arms;
mod copies;
mod defers;
mod every;
mod finishing;
mod locals;
mod loops;
mod plain_rust;
#[cfg(feature = "serde")]
mod saved_arms;
#[cfg(feature = "serde")]
mod saves;
mod waits;
