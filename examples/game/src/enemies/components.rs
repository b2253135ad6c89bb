//! All that the rest of the game knows of an enemy. No system asks a machine for its state.

use serde::{Deserialize, Serialize};

use crate::geometry::Vec2;

/// What the systems tell an enemy's machine.
#[derive(Debug, Clone, Copy)]
pub enum Stimulus {
    /// The player is near, at this point.
    Sees(Vec2),
    /// It has met a wall or a ledge, or has arrived where it was flying.
    Stopped,
    /// It has been hit with this much power.
    Struck(u8),
}

/// Stimuli wait here for the machine. It is empty between frames.
#[derive(Default)]
pub struct Inbox(pub Vec<Stimulus>);

/// Gives enemies an order. The order of a query is not the same after loading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Serial(pub usize);

// The machines add and remove all that follows.

/// Notices the player within a box of this size, and turns to face them.
pub struct Watches(pub Vec2);

/// Walks at this speed, and turns at walls and ledges.
pub struct Walks(pub f32);

pub struct Flies {
    pub to: Vec2,
    pub speed: f32,
}

/// Hurts the player on touch.
pub struct Harmful;

/// Can be shot or jumped on.
pub struct Vulnerable;

/// Has a warning drawn over it.
pub struct Alarmed;

/// Bursts, and leaves the world.
pub struct Slain;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Beetle,
    AngryBeetle,
    FlippedBeetle,
    Bat,
    AngryBat,
}
