//! A scene of 1,000 states that each show a picture for 2 to 12 frames. By hand that is a table and a countdown.
//!
//! It is a program of its own because it takes longer to build than all the other scenes.

use std::convert::Infallible;
use std::process::ExitCode;

use fastrand::Rng;
use fsm_benches::judge::Targets;
use fsm_benches::scene::{self, Actor, Scene};

struct Row {
    frames: u8,
    picture: u16,
    next: u16,
}

// `build.rs` writes the same poses as the machine `Sprite` and as the table `ROWS`.
include!(concat!(env!("OUT_DIR"), "/poses.rs"));

/// A sprite starts within this many frames of the first pose, which is about one round of all.
const HEAD_START: u32 = 7000;

#[derive(Debug, Default, PartialEq)]
struct Poses;

impl Scene for Poses {
    const NAME: &str = "poses";
    const WORK: &str = "poses: 1,000 timed states with a hook each";
    const TARGETS: Targets = Targets { optimised: 3.0, unoptimised: None };

    type Ours = Sprite;
    type ByHand = ByHand;
    type Event = Infallible;
    type Summary = (usize, u16);
}

impl Actor<Poses> for Sprite {
    fn spawn(rng: &mut Rng, _: &mut Poses) -> Self {
        let mut sprite = Self::new();
        sprite.tick(rng.u32(..HEAD_START));
        sprite
    }

    #[inline(always)]
    fn advance(&mut self, _: &mut Poses) {
        self.tick(1);
    }

    fn summary(&self) -> (usize, u16) {
        (self.state().index(), self.picture)
    }
}

struct ByHand {
    pose: u16,
    picture: u16,
    left: u8,
}

impl ByHand {
    fn in_pose(pose: u16) -> Self {
        let row = &ROWS[usize::from(pose)];
        Self { pose, picture: row.picture, left: row.frames }
    }

    fn tick(&mut self) {
        self.left -= 1;
        if self.left == 0 {
            *self = Self::in_pose(ROWS[usize::from(self.pose)].next);
        }
    }
}

impl Actor<Poses> for ByHand {
    fn spawn(rng: &mut Rng, _: &mut Poses) -> Self {
        let mut sprite = Self::in_pose(0);
        (0..rng.u32(..HEAD_START)).for_each(|_| sprite.tick());
        sprite
    }

    #[inline(always)]
    fn advance(&mut self, _: &mut Poses) {
        self.tick();
    }

    fn summary(&self) -> (usize, u16) {
        (self.pose.into(), self.picture)
    }
}

fn main() -> ExitCode {
    scene::main(&[scene::entry::<Poses>()])
}
