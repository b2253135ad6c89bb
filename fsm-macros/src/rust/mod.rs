//! The parts of Rust's own syntax that a machine contains, taken apart only as far as needed and kept as tokens.
//!
//! syn checks types, paths and generics. Its parsers for functions, patterns and expressions, and its printers, would
//! more than double its build time, which every user pays.

mod attribute;
mod expression;
mod generics;
mod pattern;
mod signature;
mod types;

pub use attribute::{Attribute, Meta, leading_attributes};
pub use expression::{expression_length, is_complete, needs_parentheses};
pub use generics::{Generics, Kind};
pub use pattern::{check_pattern, check_patterns};
pub use signature::{Input, Passing, Signature};
pub use types::{check, check_type, split, without_arguments};
