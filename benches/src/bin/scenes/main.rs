//! Whole scenes, whose machines use many features at once, against the fastest plain code that does the same.
//!
//! The code by hand has one flat enum and countdowns, and tests a condition only where it can have changed. It takes
//! one frame at a time, and every delay is a whole number of frames.

mod anglers;
mod arrows;
mod miners;
mod rollback;

use std::process::ExitCode;

use fsm_benches::scene::{self, entry};

fn main() -> ExitCode {
    scene::main(&[
        entry::<miners::Mine>(),
        entry::<anglers::Lake>(),
        entry::<arrows::Field>(),
        entry::<rollback::Match>(),
    ])
}
