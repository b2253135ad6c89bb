//! `cargo check` after an edit, and a cold build, against the peers.

use fsm_benches::report;

use crate::project::{OURS, Project, race};
use crate::sources::{our_class, our_table, rust_fsm_table, statig_class};

pub fn measure() {
    let work = "`cargo check`, enum of 1,000 x 20";
    let projects = [Project::library(OURS, our_table(1000)), Project::library("rust-fsm", rust_fsm_table(1000))];
    let [ours, rust_fsm] = race(5, projects, Project::check_after_an_edit);
    report::cost(work, ours, rust_fsm, Some(1.0));

    let work = "`cargo check`, `stateful!` of 200 states";
    let projects = [Project::library(OURS, our_class(200)), Project::library("statig", statig_class(200))];
    let [ours, statig] = race(10, projects, Project::check_after_an_edit);
    report::cost(work, ours, statig, Some(1.5));

    let work = "cold build of a crate with 5 states";
    let projects = [Project::library(OURS, our_class(5)), Project::library("statig", statig_class(5))];
    let [ours, statig] = race(3, projects, Project::cold_build);
    report::cost(work, ours, statig, Some(3.0));
}
