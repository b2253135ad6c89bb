//! Large machines: release builds with saves, and the most states that a machine can have. Each is built once.

use fsm_benches::report::{self, Figure};

use crate::project::{OURS, Project};
use crate::sources::{our_class_with_methods, our_saved_class, plain_saved_enum};

pub fn measure() {
    let work = "release build with serde, 200 states";
    let (ours, our_size) = release_build(OURS, our_saved_class(200));
    let (plain, plain_size) = release_build("plain serde enum", plain_saved_enum(200));
    report::cost(&format!("{work}: time"), ours, plain, Some(1.5));
    report::cost(&format!("{work}: binary"), our_size, plain_size, Some(1.5));

    let work = "`cargo check`, 4,096 states with a field and methods";
    // This builds the dependencies.
    Project::library(OURS, our_class_with_methods(2)).check_after_an_edit();
    report::amount(work, Project::library(OURS, our_class_with_methods(4096)).first_check(), None, 120.0);
}

/// What the program's own crate takes, and the size of the binary.
fn release_build(name: &'static str, source: String) -> (Figure, Figure) {
    // This builds the dependencies.
    Project::program_with_serde(name, "fn main() {}".to_owned()).release_build();
    let mut project = Project::program_with_serde(name, source);
    (project.release_build(), project.release_size())
}
