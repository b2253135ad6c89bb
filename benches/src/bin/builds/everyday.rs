//! `cargo check` after an edit, and a cold build, against the peers.

use fsm_benches::report::{self, Figure};

use crate::project::{OURS, Project, Usage};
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
    report::cost(work, ours, statig, Some(2.0));
}

/// The projects take turns, and each one's fastest counts.
fn race(rounds: usize, mut projects: [Project; 2], work: fn(&mut Project) -> Usage) -> [Figure; 2] {
    let times: Vec<[Figure; 2]> = (0..rounds).map(|_| projects.each_mut().map(|project| work(project).time)).collect();
    [0, 1].map(|project| report::fastest(&times.iter().map(|round| round[project]).collect::<Vec<_>>()))
}
