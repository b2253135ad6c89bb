//! What the passes know of Rust itself.

pub mod expressions;
pub mod macros;
pub mod patterns;
pub mod scopes;
