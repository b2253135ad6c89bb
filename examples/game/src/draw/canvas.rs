//! An image to paint on. Whatever falls outside it is dropped.

use lanternwood::geometry::Vec2;

use super::palette::{Colour, NIGHT, mix};
use super::{HEIGHT, WIDTH};

pub struct Canvas {
    pub pixels: Vec<Colour>,
    /// The x that lands on the left edge.
    pub scroll: i32,
}

impl Canvas {
    pub fn new() -> Self {
        Self { pixels: vec![NIGHT; (WIDTH * HEIGHT) as usize], scroll: 0 }
    }

    fn pixel(&mut self, x: i32, y: i32) -> Option<&mut Colour> {
        let x = x.wrapping_sub(self.scroll);
        ((0..WIDTH).contains(&x) && (0..HEIGHT).contains(&y)).then(|| &mut self.pixels[(y * WIDTH + x) as usize])
    }

    pub fn set(&mut self, x: i32, y: i32, colour: Colour) {
        if let Some(pixel) = self.pixel(x, y) {
            *pixel = colour;
        }
    }

    pub fn blend(&mut self, x: i32, y: i32, colour: Colour, opacity: f32) {
        if let Some(pixel) = self.pixel(x, y) {
            *pixel = mix(*pixel, colour, opacity);
        }
    }

    /// Adds light, so that many faint points make a bright one.
    pub fn shine(&mut self, x: i32, y: i32, colour: Colour, strength: u8) {
        if let Some(pixel) = self.pixel(x, y) {
            for (part, added) in pixel.iter_mut().zip(colour) {
                *part = part.saturating_add(((u16::from(added) * u16::from(strength)) >> 8) as u8);
            }
        }
    }

    pub fn fill(&mut self, (left, top): (i32, i32), (width, height): (i32, i32), colour: Colour, opacity: f32) {
        for y in top..top + height {
            for x in left..left + width {
                self.blend(x, y, colour, opacity);
            }
        }
    }

    pub fn glow(&mut self, centre: Vec2, radius: i32, colour: Colour, strength: f32) {
        let (middle_x, middle_y) = snap(centre);
        for y in -radius..=radius {
            for x in -radius..=radius {
                let nearness = (1.0 - ((x * x + y * y) as f32).sqrt() / radius as f32).max(0.0);
                // Light falls off in bands, as suits large pixels.
                let band = (nearness * nearness * strength * 32.0) as u8;
                self.shine(middle_x + x, middle_y + y, colour, band.saturating_mul(8));
            }
        }
    }
}

pub fn snap(point: Vec2) -> (i32, i32) {
    (point.x.round() as i32, point.y.round() as i32)
}
