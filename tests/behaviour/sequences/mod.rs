//! Sequences, `final`, `done` and `every`.
#![deny(warnings)]

mod copies;
mod every;
mod finishing;
mod locals;
#[cfg(feature = "serde")]
mod saves;
mod waits;
