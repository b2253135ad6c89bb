//! What the options screen switches. Settings change only the picture, and a load leaves them alone.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    Overlay,
    Fireflies,
    Shake,
}

impl Setting {
    pub const ALL: [Self; 3] = [Self::Overlay, Self::Fireflies, Self::Shake];

    /// The setting this many places further down the list, which wraps around.
    pub fn step(self, places: isize) -> Self {
        Self::ALL[(self as isize + places).rem_euclid(Self::ALL.len() as isize) as usize]
    }
}

#[derive(Default)]
pub struct Settings {
    is_off: [bool; Setting::ALL.len()],
}

impl Settings {
    pub fn is_on(&self, setting: Setting) -> bool {
        !self.is_off[setting as usize]
    }

    pub fn toggle(&mut self, setting: Setting) {
        self.is_off[setting as usize] ^= true;
    }
}
