//! The boss, and the bar that shows its health.

use lanternwood::geometry::Vec2;
use lanternwood::toad::{FULL_HEALTH, Toad, ToadState};

use super::canvas::{Canvas, snap};
use super::menus::panel;
use super::palette::{CREAM, FROST, GOLD, LIME, MIST, RED, SLATE, mix, rgb};
use super::sprites::{self, ink};
use super::{HEIGHT, WIDTH, font};

pub fn draw(canvas: &mut Canvas, toad: &Toad, time: u32) {
    if toad.is_done() {
        return;
    }
    let body = &toad.body;
    let (is_asleep, is_staggered) = (toad.is(ToadState::Asleep), toad.is(ToadState::Staggered));
    let is_winding_up = !is_staggered && toad.as_attacking().is_some_and(|attack| attack.is_winding_up);
    let flashes = toad.is(ToadState::Bursting) && time % 8 < 4;
    let frosted = |colour| if is_staggered { mix(colour, FROST, 0.45) } else { colour };

    canvas.glow(body.centre(), 40, if is_winding_up { RED } else { frosted(LIME) }, 0.3);
    let legs = if body.is_on_ground() { sprites::TOAD_SITTING } else { sprites::TOAD_LEAPING };
    let crouch = if is_winding_up || is_asleep { 2.0 } else { 0.0 };
    for (sprite, foot) in [(legs, body.feet), (sprites::TOAD, body.feet - Vec2::new(0.0, 5.0 - crouch))] {
        sprites::draw(canvas, sprite, foot, Vec2::new(body.facing, 1.0), 1.0, |letter| match letter {
            _ if flashes => CREAM,
            b'g' if is_asleep => ink(b't'),
            b'g' if is_winding_up => RED,
            _ => frosted(ink(letter)),
        });
    }

    if is_winding_up && toad.is(ToadState::Swelling) {
        draw_throat(canvas, toad.mouth() + Vec2::new(-body.facing, 6.0), time);
    }
    if let Some((middle, size)) = toad.tongue() {
        let pink = frosted(rgb(0xff7a9c));
        canvas.fill(snap(middle - size * 0.5), snap(size), pink, 1.0);
        canvas.fill(snap(middle + Vec2::new(body.facing * size.x / 2.0 - 2.0, -2.0)), (5, 4), pink, 1.0);
    }

    let (x, y) = snap(body.feet - Vec2::new(0.0, 32.0));
    if is_asleep {
        font::write(canvas, x - 4, y - (time / 20 % 3) as i32, "z z", MIST);
    } else if is_winding_up {
        font::write(canvas, x - 1, y, "!!", GOLD);
    } else if is_staggered {
        for star in [0.0, 2.1, 4.2] {
            let angle = time as f32 * 0.12 + star;
            canvas.glow(body.feet + Vec2::new(angle.cos() * 12.0, angle.sin() * 3.0 - 29.0), 4, GOLD, 2.0);
        }
    }
}

fn draw_throat(canvas: &mut Canvas, centre: Vec2, time: u32) {
    let radius = 5 + (time / 6 % 2) as i32;
    let (x, y) = snap(centre);
    for row in -radius..=radius {
        let half = (radius * radius + radius - row * row).isqrt();
        let shade = (row + radius) as f32 / (2 * radius) as f32;
        canvas.fill((x - half, y + row), (2 * half + 1, 1), mix(CREAM, LIME, shade), 1.0);
    }
}

pub fn draw_health(canvas: &mut Canvas, toad: &Toad) {
    const NOTCH: i32 = 5;
    const LEFT: i32 = WIDTH / 2 - 88;
    const TOP: i32 = HEIGHT - 14;
    if !toad.is(ToadState::Awake) {
        return;
    }
    panel(canvas, (LEFT, TOP), (176, 11));
    let bar = font::write(canvas, LEFT + 4, TOP + 3, "Old Snuffer", CREAM);
    for notch in 0..FULL_HEALTH {
        let colour = if notch < toad.health { LIME } else { SLATE };
        canvas.fill((bar + i32::from(notch) * NOTCH, TOP + 3), (NOTCH - 1, 5), colour, 1.0);
    }
}
