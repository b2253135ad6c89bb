//! Stand-ins for the standard library's largest generic code.
//!
//! Every user's first build compiles this crate, with a copy of each generic function for each type and closure that it
//! is used with. A copy of `collect`, `filter`, `extend`, `sort` or `BTreeMap` is many times the size of its stand-in.

mod append;
mod gather;
mod ordered;

pub use append::Append;
pub use gather::{Convert, Gather};
pub use ordered::{Numbers, Set, sorted};
