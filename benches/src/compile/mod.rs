//! What the macros cost at compile time.

mod project;
mod sources;

use project::Project;
use sources::{our_class, our_table, rust_fsm_table, statig_class};

use crate::report::{Ratio, Time};

const OURS: &str = "fsm-runtime";

pub fn measure() -> Vec<Ratio> {
    let mut rows = Vec::new();

    let work = "`cargo check`, enum of 1,000 x 20";
    let projects = [
        Project::new(OURS, OURS, our_table(1000)),
        Project::new("rust-fsm", "rust-fsm", rust_fsm_table(1000)),
        Project::new("100 states", OURS, our_table(100)),
    ];
    let [ours, rust_fsm, small] = race(work, 12, projects, Project::check_after_an_edit);
    rows.extend([Ratio::cost(work, ours, rust_fsm, Some(1.0)), Ratio::cost(work, ours, small, Some(10.0))]);

    let work = "`cargo check`, `stateful!` of 200 states";
    let projects = [Project::new(OURS, OURS, our_class(200)), Project::new("statig", "statig", statig_class(200))];
    let [ours, statig] = race(work, 12, projects, Project::check_after_an_edit);
    rows.push(Ratio::cost(work, ours, statig, Some(1.0)));

    let work = "`cargo check`, `stateful!` of 1,000 states";
    let projects = [Project::new(OURS, OURS, our_class(1000)), Project::new("100 states", OURS, our_class(100))];
    let [ours, small] = race(work, 4, projects, Project::check_after_an_edit);
    rows.push(Ratio::cost(work, ours, small, Some(10.0)));

    let work = "cold build of a crate with 5 states";
    let projects = [Project::new(OURS, OURS, our_class(5)), Project::new("statig", "statig", statig_class(5))];
    let [ours, statig] = race(work, 8, projects, Project::cold_build);
    rows.push(Ratio::cost(work, ours, statig, Some(1.0)));
    rows
}

/// The projects take turns, and each one's fastest counts.
fn race<const N: usize>(
    title: &str,
    rounds: usize,
    mut projects: [Project; N],
    work: fn(&mut Project) -> f64,
) -> [Time; N] {
    let mut times = projects.each_ref().map(|project| Time { name: project.name, seconds: f64::INFINITY });
    for _ in 0..rounds {
        for (project, time) in projects.iter_mut().zip(&mut times) {
            time.seconds = time.seconds.min(work(project));
        }
    }
    eprintln!("{title}");
    for Time { name, seconds } in times {
        eprintln!("    {name:<18} {seconds:>8.3} s");
    }
    times
}
