//! `update` on many objects with fields in their states, of which 2% change state in each frame.

use std::hint::black_box;

use fsm_benches::judge::{BY_HAND, OURS, Targets, compare};
use fsm_benches::timing::contender;
use fsm_runtime::stateful;

const FROGS: usize = 10_000;
const FRAMES: usize = 20;
const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 9.81;

stateful! {
    struct Frog {
        patience: f32,
        x: f32 = 0.0,
        hops: u32 = 0,
    }

    state Crouching {
        field wait: f32 = self.patience;

        fn update(&mut self, dt: f32) {
            self.wait -= dt;
            if self.wait <= 0.0 { self.goto(Jumping) }
        }
    }
    state Jumping {
        field height: f32 = 0.0;
        field speed: f32 = 4.0;

        fn on_enter(&mut self) { self.hops += 1; }
        fn update(&mut self, dt: f32) {
            self.height += self.speed * dt;
            self.speed -= GRAVITY * dt;
            if self.height <= 0.0 { self.goto(Sliding) }
        }
    }
    state Sliding {
        field speed: f32 = 1.0;

        fn update(&mut self, dt: f32) {
            self.x += self.speed * dt;
            self.speed -= 1.2 * dt;
            if self.speed <= 0.0 { self.goto(Crouching) }
        }
    }
}

enum Pose {
    Crouching { wait: f32 },
    Jumping { height: f32, speed: f32 },
    Sliding { speed: f32 },
}

struct ByHand {
    patience: f32,
    x: f32,
    hops: u32,
    pose: Pose,
}

impl ByHand {
    fn new(patience: f32) -> Self {
        Self { patience, x: 0.0, hops: 0, pose: Pose::Crouching { wait: patience } }
    }

    fn update(&mut self, dt: f32) {
        match &mut self.pose {
            Pose::Crouching { wait } => {
                *wait -= dt;
                if *wait <= 0.0 {
                    self.pose = Pose::Jumping { height: 0.0, speed: 4.0 };
                    self.hops += 1;
                }
            }
            Pose::Jumping { height, speed } => {
                *height += *speed * dt;
                *speed -= GRAVITY * dt;
                if *height <= 0.0 {
                    self.pose = Pose::Sliding { speed: 1.0 };
                }
            }
            Pose::Sliding { speed } => {
                self.x += *speed * dt;
                *speed -= 1.2 * dt;
                if *speed <= 0.0 {
                    self.pose = Pose::Crouching { wait: self.patience };
                }
            }
        }
    }
}

/// Frogs that stay in a state for 50 frames on average, and have lived long enough to be out of step.
fn pond<F>(new: impl Fn(f32) -> F, update: impl Fn(&mut F, f32)) -> Vec<F> {
    let mut rng = fastrand::Rng::with_seed(4);
    let frog = |_| {
        let mut frog = new(0.5 + 0.6 * rng.f32());
        (0..rng.usize(..600)).for_each(|_| update(&mut frog, DT));
        frog
    };
    (0..FROGS).map(frog).collect()
}

fn play<F>(frogs: &mut [F], update: impl Fn(&mut F, f32)) {
    for _ in 0..FRAMES {
        let dt = black_box(DT);
        black_box(&mut *frogs).iter_mut().for_each(|frog| update(frog, dt));
    }
}

fn check_the_share_of_changes(frogs: &mut [Frog]) {
    let mut changes = 0;
    for frog in frogs {
        for _ in 0..FRAMES {
            let before = frog.state();
            frog.update(DT);
            changes += usize::from(frog.state() != before);
        }
    }
    let share = changes as f64 / (FROGS * FRAMES) as f64;
    assert!((0.019..0.021).contains(&share), "{share} of the frogs change state in a frame");
}

pub fn measure() {
    let work = "`update`, a method that calls `goto`";
    let (mut ours, mut by_hand) = (pond(Frog::new, Frog::update), pond(ByHand::new, ByHand::update));
    check_the_share_of_changes(&mut ours);
    play(&mut by_hand, ByHand::update);
    assert!(ours.iter().zip(&by_hand).all(|(ours, by_hand)| (ours.x, ours.hops) == (by_hand.x, by_hand.hops)));

    let contenders =
        [contender(OURS, || play(&mut ours, Frog::update)), contender(BY_HAND, || play(&mut by_hand, ByHand::update))];
    compare::<Frog, ByHand, _>(work, FROGS * FRAMES, Targets { optimised: 1.15, unoptimised: None }, contenders);
}
