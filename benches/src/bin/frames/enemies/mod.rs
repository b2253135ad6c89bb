//! `tick` on a crowd of enemies, of which about 2% change state in each frame.

mod sentry;
mod turret;
mod wolf;

use std::hint::black_box;

use fsm_benches::timing::{Contender, timed};

use fsm_benches::judge::{Targets, check_that_they_agree, compare};

const CROWD: usize = 10_000;
const FRAMES: usize = 4;

/// A power of two, of which every delay is a multiple, so that no contender's clock rounds.
const DT: f32 = 1.0 / 64.0;

#[derive(Clone, Copy)]
pub struct Prey {
    x: i32,
}

impl Prey {
    fn is_within(&self, distance: i32, x: i32) -> bool {
        (self.x - x).abs() < distance
    }

    fn wander(&mut self) {
        self.x = (self.x + 7) % 1000;
    }
}

/// What is the same in every contender, and sets one enemy apart from the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stats {
    x: i32,
    pause: f32,
    health: u32,
    attacks: u32,
}

trait Enemy: 'static {
    const NAME: &str;

    fn spawn(stats: Stats) -> Self;
    fn advance(&mut self, dt: f32, prey: &Prey);
    /// The position of the state among all, and the stats.
    fn summary(&self) -> (usize, Stats);
}

pub fn measure() {
    compare_all::<turret::Turret, turret::ByHand, turret::Statig>("`tick`, enemies on timers", 1.0);
    compare_all::<wolf::Wolf, wolf::ByHand, wolf::Statig>("`tick`, enemies with `when` and a context", 1.0);
    compare_all::<sentry::Sentry, sentry::ByHand, sentry::Boxed>("`tick`, enemies in a sequence", 1.4);
}

fn compare_all<Ours: Enemy, ByHand: Enemy, Peer: Enemy>(work: &str, target: f64) {
    let ours = trace::<Ours>();
    check_that_they_agree(ByHand::NAME, &ours, &trace::<ByHand>());
    check_that_they_agree(Peer::NAME, &ours, &trace::<Peer>());
    let targets = Targets { optimised: target, unoptimised: Some(4.0) };
    compare::<Ours, ByHand, _>(
        work,
        CROWD * FRAMES,
        targets,
        [playing::<Ours>(), playing::<ByHand>(), playing::<Peer>()],
    );
}

/// Enemies that have lived long enough to be out of step.
fn crowd<E: Enemy>(size: usize, prey: &Prey) -> Vec<E> {
    let mut rng = fastrand::Rng::with_seed(5);
    let enemy = |_| {
        let stats =
            Stats { x: rng.i32(0..1000), pause: f32::from(rng.u8(40..120)) * DT, health: rng.u32(..25), attacks: 0 };
        let mut enemy = E::spawn(stats);
        (0..rng.usize(1..200)).for_each(|_| enemy.advance(DT, prey));
        enemy
    };
    (0..size).map(enemy).collect()
}

#[inline(never)]
fn frame<E: Enemy>(crowd: &mut [E], dt: f32, prey: &Prey) {
    for enemy in crowd {
        enemy.advance(dt, prey);
    }
}

fn trace<E: Enemy>() -> Vec<(usize, Stats)> {
    let (mut prey, mut trace) = (Prey { x: 0 }, Vec::new());
    let mut crowd = crowd::<E>(200, &prey);
    for _ in 0..600 {
        prey.wander();
        frame(&mut crowd, DT, &prey);
        trace.extend(crowd.iter().map(E::summary));
    }
    trace
}

fn playing<E: Enemy>() -> Contender<'static> {
    let mut prey = Prey { x: 0 };
    let mut crowd = crowd::<E>(CROWD, &prey);
    let turn = move || {
        prey.wander();
        timed(|| (0..FRAMES).for_each(|_| frame(&mut crowd, black_box(DT), black_box(&prey))))
    };
    (E::NAME, Box::new(turn))
}
