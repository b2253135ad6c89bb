//! Every feature in unfriendly surroundings. Three crates compile this file, one for each edition, all with the
//! dependency renamed to `machines`.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, unused_results, unreachable_pub, clippy::pedantic)]
#![deny(elided_lifetimes_in_paths, trivial_casts, trivial_numeric_casts, unused_lifetimes, unused_import_braces)]

pub mod everything;
#[cfg(test)]
mod surroundings;
