//! The sky, the hills and the far trees.

use lanternwood::geometry::Vec2;
use lanternwood::level::{self, WATER_LINE};

use super::canvas::Canvas;
use super::palette::{CREAM, Colour, MIST, mix, rgb};
use super::{WIDTH, noise};

const SKY: [Colour; 5] = [rgb(0x070920), rgb(0x0d1236), rgb(0x1a1c50), rgb(0x4a2f74), rgb(0xc8627e)];
const MOON: (i32, i32) = (168, 44);
const MOON_RADIUS: i32 = 16;

pub struct Backdrop {
    sky: Canvas,
    layers: [Layer; 4],
}

/// A silhouette that sinks into mist. The further away it is, the slower it scrolls.
struct Layer {
    skyline: Vec<i32>,
    /// For each row of the picture.
    colours: Vec<Colour>,
    distance: i32,
}

impl Backdrop {
    pub fn new() -> Self {
        let layers = [
            Layer::new(12, 0x37296a, 0x7a4880, |x| 192.0 - peaks(x, 0.0) * 60.0),
            Layer::new(7, 0x282358, 0x56397a, |x| 208.0 - peaks(x * 1.3, 400.0) * 44.0),
            Layer::new(4, 0x1b1f4a, 0x3a3468, |x| 214.0 + (x / 53.0).sin() * 7.0 - pines(x, 9.0, 24.0)),
            Layer::new(2, 0x0f1534, 0x222c58, |x| 236.0 + (x / 71.0).sin() * 6.0 - pines(x, 23.0, 62.0)),
        ];
        Self { sky: sky(), layers }
    }

    pub fn draw(&self, canvas: &mut Canvas, scroll: i32) {
        canvas.pixels.copy_from_slice(&self.sky.pixels);
        for layer in &self.layers {
            for (x, &top) in (0..WIDTH).zip(&layer.skyline[(scroll / layer.distance) as usize..]) {
                for y in top..WATER_LINE {
                    canvas.set(x, y, layer.colours[y as usize]);
                }
            }
        }
    }
}

impl Layer {
    fn new(distance: i32, top: u32, mist: u32, skyline: impl Fn(f32) -> f32) -> Self {
        let skyline: Vec<_> = (0..level::WIDTH).map(|x| skyline(x as f32) as i32).collect();
        let highest = skyline.iter().copied().min().unwrap_or(0);
        let colours = (0..WATER_LINE).map(|y| mix(rgb(top), rgb(mist), ((y - highest) / 4) as f32 / 20.0)).collect();
        Self { skyline, colours, distance }
    }
}

fn peaks(x: f32, shift: f32) -> f32 {
    let ridge = |period: f32| (((x + shift) / period).fract() * 2.0 - 1.0).abs();
    ridge(190.0) * 0.55 + ridge(83.0) * 0.3 + ridge(31.0) * 0.1 + ridge(11.0) * 0.03
}

/// The height of a row of pines at `x`.
fn pines(x: f32, spacing: f32, tallest: f32) -> f32 {
    let nearest = (x / spacing) as i32;
    let height_of = |tree: i32| {
        let away = (x - ((tree as f32 + noise(tree, 1)) * spacing).round()).abs();
        let upturned_bough = if away as i32 % 3 == 2 { tallest / 14.0 } else { 0.0 };
        tallest * (0.45 + 0.55 * noise(tree, 2)) - away * 3.0 + upturned_bough
    };
    (nearest - 2..=nearest + 2).map(height_of).fold(0.0, f32::max)
}

fn sky() -> Canvas {
    let mut sky = Canvas::new();
    for y in 0..WATER_LINE {
        for x in 0..WIDTH {
            // Bands, whose edges are dithered.
            let depth = (((y + (x + y) % 2 * 2) / 6) as f32 / 7.5).min(3.99);
            sky.set(x, y, mix(SKY[depth as usize], SKY[depth as usize + 1], depth.fract()));
            if noise(x, y) < 0.003 {
                sky.blend(x, y, CREAM, noise(y, x) * (1.0 - y as f32 / 150.0));
            }
        }
    }
    sky.glow(Vec2::new(MOON.0 as f32, MOON.1 as f32), 64, MIST, 0.55);
    let is_within = |x: i32, y: i32, radius: i32| x * x + y * y < radius * radius + radius;
    for y in -MOON_RADIUS..=MOON_RADIUS {
        for x in (-MOON_RADIUS..=MOON_RADIUS).filter(|&x| is_within(x, y, MOON_RADIUS)) {
            let craters = [(-5, -5, 3), (6, 2, 4), (-3, 8, 2), (4, -9, 1), (-10, 2, 1)];
            let in_crater = craters.into_iter().any(|(left, top, radius)| is_within(x - left, y - top, radius));
            let is_shaded = in_crater || !is_within(x + 3, y + 2, MOON_RADIUS);
            sky.set(MOON.0 + x, MOON.1 + y, if is_shaded { rgb(0xd5cfd0) } else { CREAM });
        }
    }
    sky
}
