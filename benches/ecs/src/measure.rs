//! Times contenders in turn, so that whatever else the computer is doing weighs on them alike.

use cpu_time::ThreadTime;

pub const ENTITIES: usize = 100_000;

/// Whole cycles of both two and three states, so that every round makes the same edits.
const FRAMES_IN_A_ROUND: u32 = 6;

/// A world of agents, with the system that is timed.
pub trait Contender {
    /// Moves the agents at these positions to their next state. This is not timed.
    fn advance(&mut self, chosen: &[usize]);

    fn sync(&mut self);

    /// How many are fleeing, and the sums of the speeds and of the shields.
    fn census(&mut self) -> [u64; 3];
}

/// Microseconds for each frame, one figure for each round.
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn median(&self) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2]
    }

    /// The median of the ratios within each round.
    pub fn ratio_to(&self, baseline: &Self) -> f64 {
        Self(self.0.iter().zip(&baseline.0).map(|(own, baseline)| own / baseline).collect()).median()
    }
}

/// Runs frames in each of which `percent` of the agents change state.
pub fn race<const N: usize>(contenders: [&mut dyn Contender; N], percent: usize, rounds: usize) -> [Samples; N] {
    let mut samples = [const { Samples(Vec::new()) }; N];
    for round in 0..rounds {
        let chosen: Vec<usize> = (0..ENTITIES).filter(|index| (index + round) % 100 < percent).collect();
        for turn in (0..N).map(|turn| (turn + round) % N) {
            let frame = |_| {
                contenders[turn].advance(&chosen);
                let start = ThreadTime::now();
                contenders[turn].sync();
                start.elapsed().as_secs_f64() * 1e6
            };
            let total: f64 = (0..FRAMES_IN_A_ROUND).map(frame).sum();
            samples[turn].0.push(total / f64::from(FRAMES_IN_A_ROUND));
        }
    }
    samples
}

/// Spreads the agents over all their states, and returns the census after each step of that.
pub fn scatter(contender: &mut dyn Contender) -> Vec<[u64; 3]> {
    contender.sync();
    let step = |divisor: usize| {
        let chosen: Vec<usize> = (0..ENTITIES).filter(|index| index % divisor < divisor / 2).collect();
        contender.advance(&chosen);
        contender.sync();
        contender.census()
    };
    [3, 7, 11, 13].map(step).into()
}
