//! The words and counters in front of each screen.

use lanternwood::FRAMES_PER_SECOND;
use lanternwood::app::App;
use lanternwood::geometry::Vec2;
use lanternwood::player::FULL_HEARTS;
use lanternwood::scene::Scene;
use lanternwood::screens::GameState;

use super::actors::lantern_ink;
use super::canvas::Canvas;
use super::palette::{CREAM, Colour, FLAME, FROST, GOLD, LIME, MIST, NIGHT, RED, SLATE, mix};
use super::{HEIGHT, WIDTH, font, sprites};

const KEYS: [(&str, &str); 8] = [
    ("Arrows", "run"),
    ("Space", "jump, kick off walls"),
    ("C", "dash"),
    ("X", "shoot, hold to charge"),
    ("Esc", "pause"),
    ("F5", "quick save"),
    ("F9", "quick load"),
    ("Tab", "show states"),
];

pub fn draw(canvas: &mut Canvas, app: &App) {
    match app.game.as_attempt() {
        None => {
            banner(canvas, "Lanternwood", FLAME, "Light all five lanterns, and wake 50,000 fireflies");
            draw_keys(canvas, "Enter to start");
        }
        Some(attempt) => {
            draw_counters(canvas, &attempt.scene);
            let (lit, seconds) = (attempt.scene.lanterns_lit(), attempt.frames / FRAMES_PER_SECOND);
            let result = format!("Lanterns: {lit} of {}    Time: {seconds} s", attempt.scene.lanterns.len());
            match app.game.state() {
                GameState::Paused => {
                    banner(canvas, "Paused", FROST, &result);
                    draw_keys(canvas, "Esc to go on, Q to give up");
                }
                GameState::Lost => draw_ending(canvas, "Game over", RED, &result),
                GameState::Won => draw_ending(canvas, "All alight!", LIME, &result),
                _ => {}
            }
        }
    }
    if let Some(shown) = app.notice.as_shown() {
        let width = font::width(&shown.text) + 12;
        panel(canvas, ((WIDTH - width) / 2, HEIGHT - 22), (width, 13));
        font::write_centred(canvas, HEIGHT - 18, &shown.text, GOLD);
    }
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

fn draw_counters(canvas: &mut Canvas, scene: &Scene) {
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

fn draw_keys(canvas: &mut Canvas, prompt: &str) {
    const LEFT: i32 = WIDTH / 2 - 104;
    panel(canvas, (LEFT, 148), (208, 58));
    for (index, (key, deed)) in (0..).zip(KEYS) {
        let (x, y) = (LEFT + 40 + index / 4 * 114, 154 + index % 4 * 8);
        font::write(canvas, x - 5 - font::width(key), y, key, GOLD);
        font::write(canvas, x, y, deed, MIST);
    }
    font::write_centred(canvas, 194, prompt, CREAM);
}

fn draw_ending(canvas: &mut Canvas, heading: &str, colour: Colour, result: &str) {
    banner(canvas, heading, colour, result);
    panel(canvas, (WIDTH / 2 - 112, 148), (224, 15));
    font::write_centred(canvas, 153, "Enter to play again, F9 to load, Q for the title", GOLD);
}
