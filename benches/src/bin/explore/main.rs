//! `fsm-test` against a plain breadth-first search over `Clone + Hash`.
//!
//! Each search is a run of this program, so that its processor time and its peak of memory are its own.

mod searches;

use std::process::Command;

use fsm_benches::report::{self, Figure};
use wait4::Wait4;

const TURNS: usize = 3;

struct Usage {
    time: Figure,
    memory: Figure,
}

fn main() {
    if let [_, search, situations] = &std::env::args().collect::<Vec<_>>()[..] {
        let situations = situations.parse().expect("the size is a number");
        return assert_eq!(searches::run(search, situations), situations);
    }
    let [plain_few, few, goal_few] = measure(100_000);
    let [plain_many, many, goal_many] = measure(1_000_000);
    report::cost("explore 100,000 situations, time for each", few.time, plain_few.time, Some(5.0));
    report::cost("explore 1,000,000 situations, time for each", many.time, plain_many.time, Some(5.0));
    report::cost("the same with a search for dead ends", goal_many.time, plain_many.time, Some(5.0));
    report::cost("explore 1,000,000 situations, memory for each", many.memory, plain_many.memory, None);

    // Tables double as they grow, and the larger ones miss the cache more often.
    let of_fewer = |figure| Figure { name: "of 100,000", ..figure };
    let work = "with dead ends, each of 1,000,000 situations";
    report::cost(&format!("{work}: time"), goal_many.time, of_fewer(goal_few.time), Some(1.5));
    report::cost(&format!("{work}: memory"), goal_many.memory, of_fewer(goal_few.memory), Some(1.5));
}

/// What each of the searches takes for one situation. They take turns, and the least counts.
fn measure(situations: usize) -> [Usage; 3] {
    let mut usages = searches::NAMES.map(|name| Usage {
        time: Figure { name, value: f64::INFINITY, unit: "ns" },
        memory: Figure { name, value: f64::INFINITY, unit: "bytes" },
    });
    for _ in 0..TURNS {
        for Usage { time, memory } in &mut usages {
            let mut search = Command::new(std::env::current_exe().expect("this program has a path"));
            let run = search.args([time.name, &situations.to_string()]).spawn().and_then(Wait4::wait4);
            let run = run.expect("this program runs");
            assert!(run.status.success(), "the search `{}` failed", time.name);
            let nanoseconds = (run.rusage.utime + run.rusage.stime).as_nanos() as f64;
            time.value = time.value.min((nanoseconds / situations as f64).round());
            memory.value = memory.value.min((run.rusage.maxrss as f64 / situations as f64).round());
        }
    }
    usages
}
