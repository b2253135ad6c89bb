//! Large machines: release builds with saves, and the most states that a machine can have. Each is built once.

use fsm_benches::report::{self, Figure};

use crate::project::{OURS, Project, Usage};
use crate::sources::{our_class_with_methods, our_saved_class, plain_saved_enum};

pub fn measure() {
    let work = "release build with serde, 200 states";
    let (ours, our_size) = release_build(OURS, our_saved_class(200));
    let (plain, plain_size) = release_build("plain serde enum", plain_saved_enum(200));
    report::cost(&format!("{work}: time"), ours.time, plain.time, Some(1.5));
    report::cost(&format!("{work}: binary"), our_size, plain_size, Some(1.5));

    let work = "release build with serde, 500 states";
    let (small, _) = release_build("50 states", our_saved_class(50));
    let (large, _) = release_build("500 states", our_saved_class(500));
    report::cost(&format!("{work}: time"), large.time, small.time, Some(10.0));
    report::cost(&format!("{work}: memory"), large.memory, small.memory, Some(10.0));

    let work = "`cargo check`, 4,096 states with a field and methods";
    // This builds the dependencies.
    Project::library(OURS, our_class_with_methods(2)).check_after_an_edit();
    report::amount(work, Project::library(OURS, our_class_with_methods(4096)).first_check().time, None, 120.0);
}

/// What the program's own crate takes, and the size of the binary.
fn release_build(name: &'static str, source: String) -> (Usage, Figure) {
    // This builds the dependencies.
    Project::program_with_serde(name, "fn main() {}".to_owned()).release_build();
    let mut project = Project::program_with_serde(name, source);
    (project.release_build(), project.release_size())
}
