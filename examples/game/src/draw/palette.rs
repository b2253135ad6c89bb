//! Colours.

pub type Colour = [u8; 4];

pub const fn rgb(hex: u32) -> Colour {
    (hex << 8 | 0xff).to_be_bytes()
}

pub const NIGHT: Colour = rgb(0x090b1e);
pub const CREAM: Colour = rgb(0xfff4d6);
pub const GOLD: Colour = rgb(0xffc857);
pub const FLAME: Colour = rgb(0xff8a30);
pub const RED: Colour = rgb(0xf0475c);
pub const FROST: Colour = rgb(0x7fe7ff);
pub const LIME: Colour = rgb(0xb8f060);
pub const MIST: Colour = rgb(0x93a0cc);
pub const SLATE: Colour = rgb(0x454d7a);

/// `from` at 0, `to` at 1.
pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    let share = (share.clamp(0.0, 1.0) * 256.0) as u16;
    std::array::from_fn(|part| ((u16::from(from[part]) * (256 - share) + u16::from(to[part]) * share) >> 8) as u8)
}
