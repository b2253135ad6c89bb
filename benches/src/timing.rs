//! Times contenders against each other on a machine that may be busy.
//!
//! They take turns, so that all meet the same noise. Noise only adds time, so each one's fastest turn counts.

use std::time::Duration;

use cpu_time::ThreadTime;

use crate::report::Time;

const ROUNDS: usize = 30;

/// Each contender repeats its turn for this long. The first turn finds the caches full of the others' data.
const ROUND: Duration = Duration::from_millis(20);

/// A name, and one turn of work.
pub type Contender<'a> = (&'static str, Box<dyn FnMut() + 'a>);

pub fn contender<'a, R>(name: &'static str, mut work: impl FnMut() -> R + 'a) -> Contender<'a> {
    (name, Box::new(move || drop(std::hint::black_box(work()))))
}

/// The processor time of each contender, for one of the `items` that a turn works through.
pub fn race<const N: usize>(title: &str, items: usize, mut contenders: [Contender; N]) -> [Time; N] {
    let mut times = contenders.each_ref().map(|(name, _)| Time { name, seconds: f64::INFINITY });
    for _ in 0..ROUNDS {
        for ((_, work), time) in contenders.iter_mut().zip(&mut times) {
            let round = ThreadTime::now();
            while round.elapsed() < ROUND {
                let start = ThreadTime::now();
                work();
                time.seconds = time.seconds.min(start.elapsed().as_secs_f64() / items as f64);
            }
        }
    }
    eprintln!("{title}");
    for Time { name, seconds } in times {
        eprintln!("    {name:<18} {:>8.3} ns", seconds * 1e9);
    }
    times
}

/// `count` seeded choices from `options`. A million are too many for a branch predictor to learn.
pub fn random<T: Copy>(seed: u64, options: &[T], count: usize) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| options[rng.usize(..options.len())]).collect()
}

pub fn cycle<T: Copy>(pattern: &[T], count: usize) -> Vec<T> {
    pattern.iter().copied().cycle().take(count).collect()
}
