//! One view of a running machine.
