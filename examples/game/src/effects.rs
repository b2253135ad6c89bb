//! Short-lived things in flight: the player's bolts, the toad's spit, and sparks that are only for show.

use serde::{Deserialize, Serialize};

use crate::body::GRAVITY;
use crate::geometry::Vec2;
use crate::level;
use crate::random::Random;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Stuff {
    Dust,
    Ember,
    Frost,
    Blood,
    Slime,
}

#[derive(Serialize, Deserialize)]
pub struct Spark {
    pub at: Vec2,
    velocity: Vec2,
    pub stuff: Stuff,
    pub life: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Bolt {
    pub at: Vec2,
    pub direction: f32,
    pub power: u8,
    pub life: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Gob {
    pub at: Vec2,
    velocity: Vec2,
    pub is_spent: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Effects {
    pub sparks: Vec<Spark>,
    pub bolts: Vec<Bolt>,
    pub gobs: Vec<Gob>,
    /// For how many more frames the view shakes.
    pub shake: u8,
    random: Random,
}

impl Effects {
    pub fn new(seed: u64) -> Self {
        Self { sparks: Vec::new(), bolts: Vec::new(), gobs: Vec::new(), shake: 0, random: Random(seed) }
    }

    /// A larger burst also flies further.
    pub fn burst(&mut self, stuff: Stuff, at: Vec2, count: u8) {
        let speed = 0.5 + f32::from(count) / 16.0;
        for _ in 0..count {
            let velocity = Vec2::new(self.random.signed(), self.random.signed() - 0.3).at_most(1.0) * speed;
            self.sparks.push(Spark { at, velocity, stuff, life: 14 + (self.random.unit() * 22.0) as u8 });
        }
    }

    pub fn shoot(&mut self, at: Vec2, direction: f32, power: u8) {
        self.bolts.push(Bolt { at, direction, power, life: 36 });
    }

    pub fn spit(&mut self, at: Vec2, velocity: Vec2) {
        self.gobs.push(Gob { at, velocity, is_spent: false });
    }

    pub fn update(&mut self) {
        self.shake = self.shake.saturating_sub(1);
        for spark in &mut self.sparks {
            spark.at += spark.velocity;
            spark.velocity = spark.velocity * 0.93;
            spark.life = spark.life.saturating_sub(1);
        }
        self.sparks.retain(|spark| spark.life > 0);

        for bolt in &mut self.bolts {
            bolt.at.x += bolt.direction * 4.0;
            bolt.life = bolt.life.saturating_sub(1);
        }
        let spent: Vec<_> = self.bolts.extract_if(.., |bolt| bolt.life == 0 || level::is_rock_at(bolt.at)).collect();
        for bolt in spent {
            self.burst(Stuff::Ember, bolt.at, 5);
        }

        for gob in &mut self.gobs {
            gob.velocity.y += GRAVITY;
            gob.at += gob.velocity;
        }
        let landed: Vec<_> = self
            .gobs
            .extract_if(.., |gob| gob.is_spent || level::is_rock_at(gob.at) || gob.at.y > level::WATER_LINE as f32)
            .collect();
        for gob in landed {
            self.burst(Stuff::Slime, gob.at, 8);
        }
    }
}
