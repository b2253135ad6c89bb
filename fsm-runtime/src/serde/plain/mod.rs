//! Reads the generated types that have none of serde's attributes.
//!
//! It asks of a format what the derive would, and gives the same errors. But the derive writes two visitors for each
//! type, for which the format's code is compiled anew, and that is much of the time that an edit takes to build.

mod fields;
mod missing;
mod states;

pub use fields::{load_fields, unread};
pub use states::load_state;
