//! 50,000 fireflies. Each is a table machine of one byte, and one call steps them all.

use std::sync::LazyLock;

use fsm_runtime::StateMachine;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::geometry::Vec2;
use crate::level;
use crate::random::Random;

pub const FIREFLIES: usize = 50_000;
const FRAMES_PER_BEAT: u32 = 4;
const SCARE_DISTANCE: f32 = 22.0;

/// The output is how brightly the firefly shines until the next beat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, StateMachine, Serialize, Deserialize)]
#[machine(
    events { Wait, Tire, Spark, Scare, Flare }
    output u8 = 24;
    on Scare => Startled / 200;
    on Flare => Kindling;
)]
pub enum Firefly {
    #[on(Spark => Kindling / 70)]
    Dark,
    #[on(Wait | Tire | Spark => Glowing / 190)]
    Kindling,
    #[on(Wait | Spark => Glowing / 150, Tire => Fading / 90)]
    Glowing,
    #[on(Wait | Spark => Fading / 50, Tire => Dark / 30)]
    Fading,
    #[on(Wait | Spark => Startled / 140, Tire => Fading / 70)]
    Startled,
}

/// Where each firefly hovers: most in three ribbons across the sky, a few anywhere.
pub static HOMES: LazyLock<Vec<Vec2>> = LazyLock::new(|| {
    let mut random = Random(0);
    let home = |index: usize| {
        let x = random.unit() * level::WIDTH as f32;
        if index.is_multiple_of(40) {
            return Vec2::new(x, level::WATER_LINE as f32 * random.unit().sqrt());
        }
        let ribbon = (index % 3) as f32;
        let middle = 100.0 + 30.0 * (x / 105.0 + 0.4).sin() + 19.0 * (x / 47.0 + ribbon * 2.1).sin();
        let width = 13.0 + 9.0 * (x / 71.0 + ribbon).sin();
        Vec2::new(x, middle + width * random.signed() * random.unit() * (0.4 + random.unit()))
    };
    (0..FIREFLIES).map(home).collect()
});

#[derive(Serialize, Deserialize)]
pub struct Swarm {
    #[serde(deserialize_with = "one_for_each_home")]
    pub fireflies: Vec<Firefly>,
    #[serde(deserialize_with = "one_for_each_home")]
    pub brightness: Vec<u8>,
    /// In frames.
    pub age: u32,
    random: Random,
}

impl Swarm {
    pub fn new(seed: u64) -> Self {
        let fireflies = vec![Firefly::INITIAL; FIREFLIES];
        Self { fireflies, brightness: vec![0; FIREFLIES], age: 0, random: Random(seed) }
    }

    pub fn update(&mut self, intruder: Option<Vec2>) {
        if self.age.is_multiple_of(FRAMES_PER_BEAT) {
            let events: Vec<_> = HOMES.iter().map(|&home| self.event_at(home, intruder)).collect();
            Firefly::step_all_into(&mut self.fireflies, &events, &mut self.brightness);
        }
        self.age = self.age.wrapping_add(1);
    }

    pub fn flare(&mut self) {
        Firefly::broadcast(&mut self.fireflies, FireflyEvent::Flare);
    }

    fn event_at(&mut self, home: Vec2, intruder: Option<Vec2>) -> FireflyEvent {
        // Sparks are likeliest on the crests of a wave that rolls through the wood.
        let crest = (((home.x + home.y - self.age as f32 * 0.8) / 260.0).fract().abs() * 2.0 - 1.0).powi(4);
        match self.random.unit() {
            _ if intruder.is_some_and(|at| (at - home).length() < SCARE_DISTANCE) => FireflyEvent::Scare,
            roll if roll < 0.005 + 0.06 * crest => FireflyEvent::Spark,
            roll if roll > 0.75 => FireflyEvent::Tire,
            _ => FireflyEvent::Wait,
        }
    }
}

/// A save with another number of fireflies would make `step_all_into` panic.
fn one_for_each_home<'de, D: Deserializer<'de>, T: Deserialize<'de>>(saved: D) -> Result<Vec<T>, D::Error> {
    let list = Vec::deserialize(saved)?;
    match list.len() {
        FIREFLIES => Ok(list),
        length => Err(D::Error::invalid_length(length, &"a whole swarm")),
    }
}
