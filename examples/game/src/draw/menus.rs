//! The words and counters in front of each screen.

use lanternwood::FRAMES_PER_SECOND;
use lanternwood::geometry::Vec2;
use lanternwood::player::FULL_HEARTS;
use lanternwood::scene::Scene;
use lanternwood::settings::{Setting, Settings};

use super::actors::lantern_ink;
use super::canvas::Canvas;
use super::palette::{CREAM, Colour, FLAME, FROST, GOLD, LIME, MIST, NIGHT, RED, SLATE, mix};
use super::{HEIGHT, WIDTH, font, sprites, toad};

const KEYS: [(&str, &str); 10] = [
    ("Arrows", "run"),
    ("Space", "jump, kick off walls"),
    ("C", "dash"),
    ("X", "shoot, hold to charge"),
    ("V", "parry"),
    ("Esc", "pause"),
    ("O", "options"),
    ("F5", "quick save"),
    ("F9", "quick load"),
    ("Tab", "show states"),
];
const MENU_CORNER: (i32, i32) = (WIDTH / 2 - 104, 144);
const MENU_SIZE: (i32, i32) = (208, 64);

pub fn draw_title(canvas: &mut Canvas) {
    banner(canvas, "Lanternwood", FLAME, "Light all five lanterns, and wake 50,000 fireflies");
    draw_keys(canvas, "Enter to start");
}

pub fn draw_paused(canvas: &mut Canvas) {
    banner(canvas, "Paused", FROST, "The wood holds its breath");
    draw_keys(canvas, "Esc to go on, Q to give up");
}

pub fn draw_options(canvas: &mut Canvas, settings: &Settings, chosen: Setting) {
    let (left, top) = MENU_CORNER;
    // Opaque, since it covers the list of keys on the screen beneath.
    canvas.fill(MENU_CORNER, MENU_SIZE, NIGHT, 1.0);
    menu(canvas, "Enter to switch, Esc to go back");
    font::write_centred(canvas, top + 6, "Options", FROST);
    for (row, setting) in (0..).zip(Setting::ALL) {
        let name = match setting {
            Setting::Overlay => "Show states",
            Setting::Fireflies => "Fireflies",
            Setting::Shake => "Screen shake",
        };
        let (value, colour) = if settings.is_on(setting) { ("On", LIME) } else { ("Off", RED) };
        let y = top + 19 + row * 9;
        if setting == chosen {
            font::write(canvas, left + 58, y, ">", GOLD);
        }
        font::write(canvas, left + 66, y, name, if setting == chosen { GOLD } else { MIST });
        font::write(canvas, left + 132, y, value, colour);
    }
}

pub fn draw_caption(canvas: &mut Canvas, text: &str) {
    const BAR: i32 = 28;
    for top in [0, HEIGHT - BAR] {
        canvas.fill((0, top), (WIDTH, BAR), NIGHT, 1.0);
    }
    font::write_centred(canvas, HEIGHT - 17, text, CREAM);
    font::write(canvas, WIDTH - 60, 12, "Enter to skip", MIST);
}

pub fn draw_ending(canvas: &mut Canvas, scene: &Scene, frames: u32, is_won: bool) {
    let (heading, colour) = if is_won { ("All alight!", LIME) } else { ("Game over", RED) };
    let (lit, seconds) = (scene.lanterns_lit(), frames / FRAMES_PER_SECOND);
    banner(canvas, heading, colour, &format!("Lanterns: {lit} of {}    Time: {seconds} s", scene.lanterns.len()));
    panel(canvas, (WIDTH / 2 - 112, 148), (224, 15));
    font::write_centred(canvas, 153, "Enter to play again, F9 to load, Q for the title", GOLD);
}

pub fn draw_notice(canvas: &mut Canvas, text: &str) {
    const TOP: i32 = 66;
    let width = font::width(text) + 12;
    panel(canvas, ((WIDTH - width) / 2, TOP), (width, 13));
    font::write_centred(canvas, TOP + 4, text, GOLD);
}

pub fn panel(canvas: &mut Canvas, (left, top): (i32, i32), (width, height): (i32, i32)) {
    canvas.fill((left, top), (width, height), NIGHT, 0.82);
    for y in [top - 1, top + height] {
        canvas.fill((left, y), (width, 1), SLATE, 0.8);
    }
    for x in [left - 1, left + width] {
        canvas.fill((x, top), (1, height), SLATE, 0.8);
    }
}

pub fn draw_counters(canvas: &mut Canvas, scene: &Scene) {
    for heart in 0..FULL_HEARTS {
        let foot = Vec2::new(12.0 + f32::from(heart) * 10.0, 14.0);
        let is_full = heart < scene.player.hearts;
        sprites::draw_upright(
            canvas,
            sprites::HEART,
            foot,
            |letter| if is_full { sprites::ink(letter) } else { SLATE },
        );
    }
    for index in 0..scene.lanterns.len() {
        let foot = Vec2::new(12.0 + index as f32 * 11.0, 30.0);
        sprites::draw_upright(canvas, sprites::LANTERN, foot, lantern_ink(index < scene.lanterns_lit()));
    }
    toad::draw_health(canvas, &scene.toad);
}

fn banner(canvas: &mut Canvas, heading: &str, colour: Colour, line: &str) {
    const SCALE: i32 = 5;
    const TOP: i32 = 92;
    canvas.fill((0, 0), (WIDTH, HEIGHT), NIGHT, 0.2);
    canvas.fill((0, TOP - 10), (WIDTH, 56), NIGHT, 0.55);
    let left = (WIDTH - font::width(heading) * SCALE) / 2;
    font::trace(heading, |x, y| {
        canvas.fill((left + x * SCALE, TOP + y * SCALE + 2), (SCALE + 1, SCALE), mix(colour, NIGHT, 0.7), 1.0);
    });
    font::trace(heading, |x, y| {
        canvas.fill((left + x * SCALE, TOP + y * SCALE), (SCALE, SCALE), mix(CREAM, colour, y as f32 / 4.0), 1.0);
    });
    font::write_centred(canvas, TOP + 34, line, CREAM);
}

fn menu(canvas: &mut Canvas, prompt: &str) {
    panel(canvas, MENU_CORNER, MENU_SIZE);
    font::write_centred(canvas, MENU_CORNER.1 + MENU_SIZE.1 - 11, prompt, CREAM);
}

fn draw_keys(canvas: &mut Canvas, prompt: &str) {
    let (left, top) = MENU_CORNER;
    menu(canvas, prompt);
    for (index, (key, deed)) in (0..).zip(KEYS) {
        let (x, y) = (left + 40 + index / 5 * 114, top + 6 + index % 5 * 8);
        font::write(canvas, x - 5 - font::width(key), y, key, GOLD);
        font::write(canvas, x, y, deed, MIST);
    }
}
