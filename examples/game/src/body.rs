//! A box that moves through the level and stops at rock.

use serde::{Deserialize, Serialize};

use crate::geometry::Vec2;
use crate::level;

pub const GRAVITY: f32 = 0.24;
const FASTEST_FALL: f32 = 5.0;
/// Keeps a box that rests against a tile out of that tile.
const SKIN: f32 = 0.01;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Body {
    /// The middle of the bottom edge.
    pub feet: Vec2,
    pub size: Vec2,
    pub velocity: Vec2,
    /// -1 for left, 1 for right.
    pub facing: f32,
}

impl Body {
    pub fn new(feet: Vec2, size: Vec2, facing: f32) -> Self {
        Self { feet, size, velocity: Vec2::ZERO, facing }
    }

    pub fn centre(&self) -> Vec2 {
        self.feet - Vec2::new(0.0, self.size.y / 2.0)
    }

    /// Whether it overlaps a box of this size around `centre`.
    pub fn touches(&self, centre: Vec2, size: Vec2) -> bool {
        let (gap, reach) = (self.centre() - centre, (self.size + size) * 0.5);
        gap.x.abs() < reach.x && gap.y.abs() < reach.y
    }

    pub fn is_on_ground(&self) -> bool {
        self.velocity.y >= 0.0 && self.is_blocked(Vec2::new(0.0, 1.0))
    }

    pub fn is_at_wall(&self, side: f32) -> bool {
        self.is_blocked(Vec2::new(side, 0.0))
    }

    pub fn is_at_ledge(&self) -> bool {
        !level::is_rock_at(self.feet + Vec2::new(self.facing * self.size.x / 2.0, 1.0))
    }

    pub fn is_under_water(&self) -> bool {
        self.centre().y > level::WATER_LINE as f32
    }

    pub fn fall(&mut self) {
        self.velocity.y = (self.velocity.y + GRAVITY).min(FASTEST_FALL);
    }

    /// Moves by the velocity, one axis at a time so as to slide along rock.
    pub fn advance(&mut self) {
        if !self.slide(Vec2::new(self.velocity.x, 0.0)) {
            self.velocity.x = 0.0;
            self.feet.x = self.feet.x.round();
        }
        if !self.slide(Vec2::new(0.0, self.velocity.y)) {
            self.velocity.y = 0.0;
            self.feet.y = self.feet.y.round();
        }
    }

    /// Whether it went all the way. If not, it is within half a pixel of the rock.
    fn slide(&mut self, way: Vec2) -> bool {
        const PARTS: u8 = 16;
        let part = way * (1.0 / f32::from(PARTS));
        for _ in 0..PARTS {
            if self.is_blocked(part) {
                return false;
            }
            self.feet += part;
        }
        true
    }

    fn is_blocked(&self, offset: Vec2) -> bool {
        let (centre, reach) = (self.centre() + offset, self.size * 0.5 - Vec2::new(SKIN, SKIN));
        // A body may be taller than a tile, so its corners alone could straddle one.
        [-reach.y, 0.0, reach.y]
            .into_iter()
            .any(|y| [-reach.x, reach.x].into_iter().any(|x| level::is_rock_at(centre + Vec2::new(x, y))))
    }
}
