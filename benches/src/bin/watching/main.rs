//! What the inspector costs a machine that nobody watches, and one that is watched.

mod crowds;

use std::process::Command;

use crowds::{Fighter, WORKS};
use fsm_benches::report::{self, Figure};
use fsm_benches::timing::{contender, race};
use fsm_inspect::Inspector;

const WATCHED: usize = 100;
/// The two programs cannot take turns as closely as contenders do, so they need more of them to outlast noise.
const TURNS: usize = 12;
/// A twentieth of a frame at 60 Hz, in microseconds.
const BUDGET: f64 = 833.0;

fn main() {
    let mut inspector = Inspector::new();
    let mut fighters: Vec<_> = (0..WATCHED).map(|number| Fighter::new(number as f32)).collect();
    let mut beat = 0;
    let mut frame = || {
        beat += 1;
        for (number, fighter) in fighters.iter_mut().enumerate() {
            crowds::fight(fighter, beat + number);
            inspector.watch(number, fighter);
        }
        inspector.end_frame();
    };
    // By now the recording is full, so each frame drops another.
    (0..3000).for_each(|_| frame());
    let [watched] = race("watched", 1, [contender("watched", frame)]);

    // The hundred are still watched while the crowds run.
    let mut with = [f64::INFINITY; WORKS.len()];
    let mut without = with;
    for _ in 0..TURNS {
        without.iter_mut().zip(times_without()).for_each(|(best, time)| *best = best.min(time));
        with.iter_mut().zip(crowds::times()).for_each(|(best, time)| *best = best.min(time));
    }
    for ((work, with), without) in WORKS.into_iter().zip(with).zip(without) {
        let figure = |value| Figure { name: "not linked", value, unit: "ns" };
        report::cost(&format!("Inspector linked, 10,000 unwatched {work}"), figure(with), figure(without), Some(1.25));
    }
    let watched = Figure { value: (watched.value / 1000.0).round(), unit: "µs", ..watched };
    report::amount("A frame of 100 watched fighters", watched, None, BUDGET);
}

/// A feature holds for a whole program, so another one times the crowds without it.
fn times_without() -> Vec<f64> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--release", "--bin", "unwatched"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = cargo.output().expect("cargo starts");
    let text = String::from_utf8_lossy(&output.stdout);
    serde_json::from_str(text.lines().last().unwrap_or_default()).expect("`unwatched` ends in its times")
}
