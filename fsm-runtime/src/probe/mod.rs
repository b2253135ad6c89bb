//! Tells tools what a machine does.
