//! One side of a scene in play. Both sides get the same seed, and so the same crowd and events.

use std::hint::black_box;

use fastrand::Rng;

use super::{Actor, Scene};

/// The events repeat after this many frames. They are drawn beforehand, so that drawing them is not timed.
const SCRIPT: usize = 251;

/// Longer than any actor takes to go round its states once.
const WARM_UP: usize = 600;

pub struct Stage<S: Scene, A> {
    pub scene: S,
    pub crowd: Vec<A>,
    /// For each frame, who gets which event.
    script: Vec<Vec<(usize, S::Event)>>,
    frame: usize,
}

impl<S: Scene, A: Actor<S>> Stage<S, A> {
    pub fn new(size: usize) -> Self {
        let mut rng = Rng::with_seed(11);
        let mut scene = S::default();
        let crowd = (0..size).map(|_| A::spawn(&mut rng, &mut scene)).collect();
        let events = |_| (0..size).filter_map(|actor| Some((actor, S::event(&mut rng)?))).collect();
        Self { scene, crowd, script: (0..SCRIPT).map(events).collect(), frame: 0 }
    }

    /// A crowd that has lived long enough for neighbours to be in different states.
    pub fn out_of_step(size: usize) -> Self {
        let mut stage = Self::new(size);
        stage.play(WARM_UP);
        stage
    }

    #[inline(never)]
    pub fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            self.scene.change();
            let scene = black_box(&mut self.scene);
            for &(actor, event) in &self.script[self.frame % SCRIPT] {
                self.crowd[actor].take(event, scene);
            }
            advance_all(&mut self.crowd, scene);
            self.frame += 1;
        }
    }
}

/// A function of its own, as a game's system is, so that the optimiser knows that the two do not overlap.
#[inline(never)]
fn advance_all<S: Scene, A: Actor<S>>(crowd: &mut [A], scene: &mut S) {
    for actor in crowd {
        actor.advance(scene);
    }
}
