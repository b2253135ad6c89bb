//! What the keys do in one frame.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    Jump,
    Dash,
    Fire,
    Parry,
    Start,
    Pause,
    Menu,
    GiveUp,
    Save,
    Load,
    Overlay,
}

#[derive(Debug, Default)]
pub struct Input {
    pub held: Vec<Key>,
    /// The keys that went down since the last frame. After a quick tap, a key is here but not in `held`.
    pub pressed: Vec<Key>,
}

impl Input {
    pub fn holds(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    /// -1 for left, 1 for right, 0 for neither or both.
    pub fn direction(&self) -> f32 {
        f32::from(self.holds(Key::Right)) - f32::from(self.holds(Key::Left))
    }
}
