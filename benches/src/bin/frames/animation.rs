//! `tick` on a machine of 1,000 states that each wait a few frames. By hand that would be data, and no `match`.

use std::hint::black_box;

use fsm_benches::timing::{Contender, contender};

use crate::judge::{OURS, Targets, check_that_they_agree, compare};

const SPRITES: usize = 10_000;
const FRAMES: usize = 4;

struct Row {
    frames: u32,
    next: u16,
}

// `build.rs` writes the same poses as the machine `Animation` and as the table `ROWS`.
include!(concat!(env!("OUT_DIR"), "/animation.rs"));

#[derive(Clone)]
struct ByRows {
    pose: u16,
    elapsed: u32,
}

impl ByRows {
    fn tick(&mut self, frames: u32) {
        self.elapsed += frames;
        loop {
            let row = &ROWS[usize::from(self.pose)];
            if self.elapsed < row.frames {
                return;
            }
            (self.pose, self.elapsed) = (row.next, self.elapsed - row.frames);
        }
    }
}

pub fn measure() {
    let ours = sprites(Animation::new, Animation::tick);
    let by_rows = sprites(|| ByRows { pose: 0, elapsed: 0 }, ByRows::tick);
    let our_poses: Vec<_> = ours.iter().map(|sprite| sprite.state().index()).collect();
    let poses: Vec<_> = by_rows.iter().map(|sprite| usize::from(sprite.pose)).collect();
    check_that_they_agree("the table", &our_poses, &poses);

    let contenders = [playing(OURS, ours, Animation::tick), playing("table of rows", by_rows, ByRows::tick)];
    compare("`tick`, 1,000 timed states", SPRITES * FRAMES, Targets { optimised: 3.0, unoptimised: None }, contenders);
}

/// Sprites all over the animation.
fn sprites<S: Clone>(new: impl Fn() -> S, tick: impl Fn(&mut S, u32)) -> Vec<S> {
    let (mut sprite, mut rng) = (new(), fastrand::Rng::with_seed(10));
    let later = |_| {
        tick(&mut sprite, rng.u32(..100));
        sprite.clone()
    };
    let mut sprites: Vec<S> = (0..SPRITES).map(later).collect();
    rng.shuffle(&mut sprites);
    sprites
}

fn playing<S: 'static>(
    name: &'static str,
    mut sprites: Vec<S>,
    tick: impl Fn(&mut S, u32) + 'static,
) -> Contender<'static> {
    contender(name, move || {
        for _ in 0..FRAMES {
            let frames = black_box(1);
            for sprite in black_box(&mut sprites) {
                tick(sprite, frames);
            }
        }
    })
}
