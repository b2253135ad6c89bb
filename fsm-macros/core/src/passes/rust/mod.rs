//! What the passes know of Rust itself.
