//! Which key does what.

use lanternwood::input::{Input, Key};
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};

const BINDINGS: [(Key, &[KeyCode]); 15] = [
    (Key::Left, &[KeyCode::Left, KeyCode::A]),
    (Key::Right, &[KeyCode::Right, KeyCode::D]),
    (Key::Up, &[KeyCode::Up, KeyCode::W]),
    (Key::Down, &[KeyCode::Down, KeyCode::S]),
    (Key::Jump, &[KeyCode::Space, KeyCode::Up, KeyCode::W]),
    (Key::Dash, &[KeyCode::C, KeyCode::K]),
    (Key::Fire, &[KeyCode::X, KeyCode::J]),
    (Key::Parry, &[KeyCode::V, KeyCode::L]),
    (Key::Start, &[KeyCode::Enter]),
    (Key::Pause, &[KeyCode::Escape, KeyCode::P]),
    (Key::Menu, &[KeyCode::O]),
    (Key::GiveUp, &[KeyCode::Q]),
    (Key::Save, &[KeyCode::F5]),
    (Key::Load, &[KeyCode::F9]),
    (Key::Overlay, &[KeyCode::Tab]),
];

/// Presses add up, because a fast display may be drawn several times before the next frame takes them.
pub fn read(input: &mut Input) {
    input.held.clear();
    for (key, codes) in BINDINGS {
        if codes.iter().copied().any(is_key_down) {
            input.held.push(key);
        }
        if codes.iter().copied().any(is_key_pressed) {
            input.pressed.push(key);
        }
    }
}
