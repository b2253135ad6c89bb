//! Times contenders against each other with criterion, on a machine that may be busy.
//!
//! They take turns, so that all meet the same noise. Noise only adds time, so each one's lowest median counts.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

use crate::report::Figure;

const ROUNDS: usize = 5;
const WARM_UP: Duration = Duration::from_millis(5);
const MEASUREMENT: Duration = Duration::from_millis(30);

/// A name, and one turn of work, which gives the time that counts.
pub type Contender<'a> = (&'static str, Box<dyn FnMut() -> Duration + 'a>);

/// A contender whose whole turn counts.
pub fn contender<'a, R>(name: &'static str, mut work: impl FnMut() -> R + 'a) -> Contender<'a> {
    (name, Box::new(move || timed(&mut work)))
}

#[inline(never)]
pub fn timed<R>(work: impl FnOnce() -> R) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// The time of each contender, for one of the `items` that a turn works through.
pub fn race<const N: usize>(title: &str, items: usize, mut contenders: [Contender; N]) -> [Figure; N] {
    let mut times = contenders.each_ref().map(|(name, _)| Figure { name, value: f64::INFINITY, unit: "ns" });
    for _ in 0..ROUNDS {
        for ((name, turn), time) in contenders.iter_mut().zip(&mut times) {
            time.value = time.value.min(median_nanoseconds(title, name, turn) / items as f64);
        }
    }
    times
}

fn median_nanoseconds(title: &str, name: &str, turn: &mut dyn FnMut() -> Duration) -> f64 {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/criterion");
    // With only this measurement in the folder, it is easy to find, and is not compared with another round's.
    let _ = std::fs::remove_dir_all(&folder);
    let mut criterion = Criterion::default().output_directory(&folder).without_plots();
    let mut group = criterion.benchmark_group(title);
    group.sampling_mode(SamplingMode::Flat).sample_size(10).nresamples(1001);
    group.warm_up_time(WARM_UP).measurement_time(MEASUREMENT);
    group.bench_function(name, |bencher| bencher.iter_custom(|turns| (0..turns).map(|_| turn()).sum()));
    group.finish();

    let only_entry = |folder: &Path| Some(folder.read_dir().ok()?.next()?.ok()?.path());
    let results = only_entry(&folder).and_then(|group| only_entry(&group)).expect("criterion saves its results");
    let estimates = std::fs::read(results.join("new/estimates.json")).expect("criterion saves its estimates");
    let estimates: serde_json::Value = serde_json::from_slice(&estimates).expect("the estimates are JSON");
    estimates["median"]["point_estimate"].as_f64().expect("the estimates have a median")
}

/// `count` seeded choices from `options`. A million are too many for a branch predictor to learn.
pub fn random<T: Copy>(seed: u64, options: &[T], count: usize) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| options[rng.usize(..options.len())]).collect()
}

pub fn cycle<T: Copy>(pattern: &[T], count: usize) -> Vec<T> {
    pattern.iter().copied().cycle().take(count).collect()
}
