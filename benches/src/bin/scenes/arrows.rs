//! Arrows fly in a `wait tick` loop until they land or are out of range, lie for a moment, and are shot again.

use std::convert::Infallible;

use fastrand::Rng;
use fsm_benches::judge::Targets;
use fsm_benches::scene::{Actor, DT, Scene};

const GRAVITY: f32 = 10.0;
const DRAG: f32 = 0.3;
const RANGE: f32 = 2.5;
const LIE: f32 = 0.125;

#[derive(Debug, PartialEq)]
pub struct Field {
    dt: f32,
}

impl Default for Field {
    fn default() -> Self {
        Self { dt: DT }
    }
}

impl Scene for Field {
    const NAME: &str = "arrows";
    const WORK: &str = "arrows: a `wait tick` loop";
    const TARGETS: Targets = Targets { optimised: 1.4, unoptimised: Some(6.0) };

    type Ours = Arrow;
    type ByHand = ByHand;
    type Event = Infallible;
    type Summary = (bool, Shaft);
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shaft {
    loft: f32,
    x: f32,
    height: f32,
    speed: f32,
    climb: f32,
}

impl Shaft {
    fn random(rng: &mut Rng) -> Self {
        Self::shot(3.0 + 11.0 * rng.f32())
    }

    fn shot(loft: f32) -> Self {
        Self { loft, x: 0.0, height: 1.5, speed: 30.0, climb: loft }
    }
}

fsm_runtime::stateful! {
    pub struct Arrow { shaft: Shaft }

    state Flying {
        sequence {
            while self.shaft.height > 0.0 {
                let dt = wait tick;
                self.shaft.speed -= self.shaft.speed * DRAG * dt;
                self.shaft.climb -= GRAVITY * dt;
                self.shaft.x += self.shaft.speed * dt;
                self.shaft.height += self.shaft.climb * dt;
            }
        }
        after RANGE => Lying;
        done => Lying;
    }
    state Lying { after LIE => Flying { self.shaft = Shaft::shot(self.shaft.loft); } }
}

impl Actor<Field> for Arrow {
    fn spawn(rng: &mut Rng, _: &mut Field) -> Self {
        Self::new(Shaft::random(rng))
    }

    #[inline(always)]
    fn advance(&mut self, field: &mut Field) {
        self.tick(field.dt);
    }

    fn summary(&self) -> (bool, Shaft) {
        (self.is(ArrowState::Flying), self.shaft)
    }
}

pub struct ByHand {
    shaft: Shaft,
    is_flying: bool,
    left: f32,
}

impl ByHand {
    fn tick(&mut self, dt: f32) {
        self.left -= dt;
        if self.is_flying {
            self.shaft.speed -= self.shaft.speed * DRAG * dt;
            self.shaft.climb -= GRAVITY * dt;
            self.shaft.x += self.shaft.speed * dt;
            self.shaft.height += self.shaft.climb * dt;
            if self.shaft.height <= 0.0 || self.left <= 0.0 {
                self.is_flying = false;
                self.left = LIE;
            }
        } else if self.left <= 0.0 {
            *self = Self { shaft: Shaft::shot(self.shaft.loft), is_flying: true, left: RANGE };
        }
    }
}

impl Actor<Field> for ByHand {
    fn spawn(rng: &mut Rng, _: &mut Field) -> Self {
        Self { shaft: Shaft::random(rng), is_flying: true, left: RANGE }
    }

    #[inline(always)]
    fn advance(&mut self, field: &mut Field) {
        self.tick(field.dt);
    }

    fn summary(&self) -> (bool, Shaft) {
        (self.is_flying, self.shaft)
    }
}
