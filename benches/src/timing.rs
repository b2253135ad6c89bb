//! Times contenders against each other with criterion, on a machine that may be busy.
//!
//! They take turns, so that all meet the same noise. Noise only adds time, so each one's lowest median counts.

use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

use crate::report::Time;

const ROUNDS: usize = 5;
const WARM_UP: Duration = Duration::from_millis(30);
const MEASUREMENT: Duration = Duration::from_millis(150);

/// A name, and one turn of work.
pub type Contender<'a> = (&'static str, Box<dyn FnMut() + 'a>);

pub fn contender<'a, R>(name: &'static str, mut work: impl FnMut() -> R + 'a) -> Contender<'a> {
    (name, Box::new(move || drop(std::hint::black_box(work()))))
}

/// The time of each contender, for one of the `items` that a turn works through.
pub fn race<const N: usize>(title: &str, items: usize, mut contenders: [Contender; N]) -> [Time; N] {
    let mut times = contenders.each_ref().map(|(name, _)| Time { name, seconds: f64::INFINITY });
    for _ in 0..ROUNDS {
        for ((name, work), time) in contenders.iter_mut().zip(&mut times) {
            time.seconds = time.seconds.min(median_seconds(title, name, work) / items as f64);
        }
    }
    eprintln!("{title}");
    for Time { name, seconds } in times {
        eprintln!("    {name:<18} {:>8.3} ns", seconds * 1e9);
    }
    times
}

fn median_seconds(title: &str, name: &str, work: &mut dyn FnMut()) -> f64 {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/criterion");
    // With only this measurement in the folder, it is easy to find, and is not compared with another round's.
    let _ = std::fs::remove_dir_all(&folder);
    let mut criterion = Criterion::default().output_directory(&folder).without_plots();
    let mut group = criterion.benchmark_group(title);
    group.sampling_mode(SamplingMode::Flat).sample_size(10).nresamples(1001);
    group.warm_up_time(WARM_UP).measurement_time(MEASUREMENT);
    group.bench_function(name, |bencher| bencher.iter(&mut *work));
    group.finish();

    let only_entry = |folder: &Path| Some(folder.read_dir().ok()?.next()?.ok()?.path());
    let results = only_entry(&folder).and_then(|group| only_entry(&group)).expect("criterion saves its results");
    let estimates = std::fs::read(results.join("new/estimates.json")).expect("criterion saves its estimates");
    let estimates: serde_json::Value = serde_json::from_slice(&estimates).expect("the estimates are JSON");
    estimates["median"]["point_estimate"].as_f64().expect("the estimates have a median") / 1e9
}

/// `count` seeded choices from `options`. A million are too many for a branch predictor to learn.
pub fn random<T: Copy>(seed: u64, options: &[T], count: usize) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| options[rng.usize(..options.len())]).collect()
}

pub fn cycle<T: Copy>(pattern: &[T], count: usize) -> Vec<T> {
    pattern.iter().copied().cycle().take(count).collect()
}
