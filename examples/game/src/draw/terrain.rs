//! Rock, grass and water.

use lanternwood::level::{self, TILE, WATER_LINE};

use super::canvas::Canvas;
use super::palette::{Colour, FROST, GOLD, NIGHT, mix, rgb};
use super::{HEIGHT, WIDTH, noise};

const GRASS: [Colour; 3] = [rgb(0x7fdc8a), rgb(0x3a9e76), rgb(0x1f6060)];
const FLOWERS: [Colour; 3] = [GOLD, FROST, rgb(0xff8ac0)];
const STONE: Colour = rgb(0x363a62);
const WATER: Colour = rgb(0x14306a);

/// The whole level, painted once.
pub struct Terrain(Vec<Option<Colour>>);

impl Terrain {
    pub fn new() -> Self {
        let places = (0..WATER_LINE).flat_map(|y| (0..level::WIDTH).map(move |x| (x, y)));
        Self(places.map(|(x, y)| if is_rock(x, y) { Some(rock(x, y)) } else { plant(x, y) }).collect())
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let rows = canvas.pixels.chunks_mut(WIDTH as usize).zip(self.0.chunks(level::WIDTH as usize));
        for (row, painted) in rows {
            for (pixel, colour) in row.iter_mut().zip(&painted[canvas.scroll as usize..]) {
                *pixel = colour.unwrap_or(*pixel);
            }
        }
    }
}

fn is_rock(x: i32, y: i32) -> bool {
    level::is_rock(x.div_euclid(TILE), y.div_euclid(TILE))
}

/// How far it is, in this direction, to where rock begins or ends. `None` if further than `limit`.
fn edge(x: i32, y: i32, (across, down): (i32, i32), limit: i32) -> Option<i32> {
    (1..=limit).find(|far| is_rock(x + across * far, y + down * far) != is_rock(x, y))
}

fn rock(x: i32, y: i32) -> Colour {
    let depth = edge(x, y, (0, -1), 40).unwrap_or(40);
    let turf = 4 + (noise(x / 2, 0) * 3.5) as i32;
    match depth {
        1 => return GRASS[0],
        _ if depth < turf - 1 => return GRASS[1],
        _ if depth <= turf => return GRASS[2],
        _ => {}
    }
    let course = y / 6;
    let along = x + (noise(course, 3) * 12.0) as i32;
    let stone = mix(STONE, NIGHT, depth as f32 / 90.0 + noise(along / 12, course) * 0.3);
    if !is_rock(x - 1, y) || !is_rock(x + 1, y) {
        mix(stone, FROST, 0.2)
    } else if y % 6 == 5 || along % 12 == 0 {
        mix(stone, NIGHT, 0.5)
    } else {
        mix(stone, FROST, if y % 6 == 0 { 0.06 } else { 0.0 })
    }
}

/// Blades and flowers grow on rock, and vines hang under it.
fn plant(x: i32, y: i32) -> Option<Colour> {
    let luck = noise(x, 7);
    if let Some(height) = edge(x, y, (0, 1), 5) {
        return match height {
            5 if luck < 0.035 => Some(FLOWERS[x as usize % FLOWERS.len()]),
            _ if luck < 0.035 => Some(GRASS[2]),
            _ => (luck * 7.0 - 3.0 > height as f32).then_some(GRASS[1]),
        };
    }
    let vine = if luck > 0.78 { (noise(x, 8) * 15.0) as i32 } else { 0 };
    edge(x, y, (0, -1), vine).map(|hang| if hang == vine { GRASS[1] } else { GRASS[2] })
}

/// Mirrors all that has been painted above the water line.
pub fn draw_water(canvas: &mut Canvas, scroll: i32, time: u32) {
    for depth in 0..HEIGHT - WATER_LINE {
        let sway = ((depth as f32 * 0.9 + time as f32 * 0.06).sin() * (1.0 + depth as f32 / 12.0)) as i32;
        let mirrored_row = (WATER_LINE - 1 - depth * 5) * WIDTH;
        for x in 0..WIDTH {
            let mirrored = canvas.pixels[(mirrored_row + (x + sway).clamp(0, WIDTH - 1)) as usize];
            let glints = noise((x + scroll + sway * 2) / 9, depth) < 0.03;
            let sheen = if depth == 0 { 0.45 } else { f32::from(glints) * 0.14 };
            canvas.set(x, WATER_LINE + depth, mix(mix(mirrored, WATER, 0.5), FROST, sheen));
        }
    }
}
