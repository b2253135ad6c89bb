//! Everything in a scene that moves or shines.

use hecs::{Satisfies, World};
use lanternwood::body::Body;
use lanternwood::effects::{Effects, Stuff};
use lanternwood::enemies::components::{Alarmed, Look};
use lanternwood::geometry::Vec2;
use lanternwood::lantern::{Lantern, LanternState};
use lanternwood::player::{Player, PlayerState};
use lanternwood::scene::Scene;

use super::canvas::{Canvas, snap};
use super::palette::{CREAM, Colour, FLAME, FROST, GOLD, LIME, MIST, NIGHT, RED, SLATE, mix};
use super::sprites::{self, ink};
use super::{font, toad};

pub fn draw(canvas: &mut Canvas, scene: &Scene, time: u32) {
    for lantern in &scene.lanterns {
        draw_lantern(canvas, lantern, time);
    }
    draw_enemies(canvas, &scene.enemies.world, time);
    toad::draw(canvas, &scene.toad, time);
    if scene.player.is(PlayerState::Alive) {
        draw_player(canvas, &scene.player, time);
    }
    draw_effects(canvas, &scene.effects);
}

fn draw_lantern(canvas: &mut Canvas, lantern: &Lantern, time: u32) {
    let (x, y) = snap(lantern.foot);
    canvas.fill((x - 1, y - 14), (3, 14), SLATE, 1.0);
    canvas.fill((x - 1, y - 14), (1, 14), MIST, 0.7);
    canvas.fill((x - 2, y - 2), (5, 2), SLATE, 1.0);
    let is_lit = lantern.is(LanternState::Lit);
    if is_lit {
        let radius = if lantern.is(LanternState::Flaring) { 76 } else { 54 };
        canvas.glow(lantern.flame(), radius + ((time as f32 * 0.17).sin() * 2.5) as i32, FLAME, 0.65);
    } else {
        canvas.glow(lantern.flame(), 20, FROST, 0.35);
    }
    sprites::draw_upright(canvas, sprites::LANTERN, lantern.foot - Vec2::new(0.0, 14.0), lantern_ink(is_lit));
}

pub fn lantern_ink(is_lit: bool) -> impl Fn(u8) -> Colour {
    move |letter| if is_lit || !b"fgw".contains(&letter) { ink(letter) } else { mix(NIGHT, FROST, 0.12) }
}

fn draw_enemies(canvas: &mut Canvas, world: &World, time: u32) {
    for (body, look, is_alarmed) in &mut world.query::<(&Body, &Look, Satisfies<&Alarmed>)>() {
        let is_angry = matches!(look, Look::AngryBeetle | Look::AngryBat);
        let frames = if matches!(look, Look::Bat | Look::AngryBat) { sprites::BAT } else { sprites::BEETLE };
        let frame = frames[(time / if is_angry { 4 } else { 10 }) as usize % frames.len()];
        let flip = Vec2::new(body.facing, if *look == Look::FlippedBeetle { -1.0 } else { 1.0 });
        if is_angry {
            canvas.glow(body.centre(), 20, RED, 0.5);
        }
        sprites::draw(canvas, frame, body.feet, flip, 1.0, |letter| match letter {
            b'l' if is_angry => GOLD,
            b'v' if is_angry => FLAME,
            b'p' if is_angry => RED,
            _ => ink(letter),
        });
        if is_alarmed {
            let (x, y) = snap(body.feet);
            font::write(canvas, x - 1, y - 19, "!!", GOLD);
        }
    }
}

fn draw_player(canvas: &mut Canvas, player: &Player, time: u32) {
    let body = &player.body;
    let legs = match player.state() {
        PlayerState::Standing => sprites::STANDING,
        PlayerState::Running if time % 12 < 6 => sprites::PASSING,
        PlayerState::Falling | PlayerState::Hurt => sprites::FLOATING,
        PlayerState::WallSlide => sprites::CLINGING,
        _ => sprites::STRIDING,
    };
    let figure = |canvas: &mut Canvas, feet: Vec2, opacity: f32, tint: Option<Colour>| {
        for (sprite, foot) in [(legs, feet), (sprites::HOOD, feet - Vec2::new(0.0, 6.0))] {
            let flip = Vec2::new(body.facing, 1.0);
            sprites::draw(canvas, sprite, foot, flip, opacity, |letter| tint.unwrap_or(ink(letter)));
        }
    };

    canvas.glow(body.centre(), 30, GOLD, 0.22);
    if player.is(PlayerState::Dashing) {
        for echo in [3.0, 2.0, 1.0] {
            figure(canvas, body.feet - body.velocity * (echo * 1.8), 0.7 - echo * 0.18, Some(FROST));
        }
    }
    // A dark outline keeps the figure clear in a lantern's light.
    for (x, y) in [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0)] {
        figure(canvas, body.feet + Vec2::new(x, y), 0.7, Some(NIGHT));
    }
    let blinks = player.is(PlayerState::Shielded) && time % 8 < 4;
    figure(canvas, body.feet, if blinks { 0.4 } else { 1.0 }, player.is(PlayerState::Hurt).then_some(CREAM));

    if player.is(PlayerState::Parrying) {
        draw_ward(canvas, body.centre());
    }
    if player.is(PlayerState::Drawn) {
        let hand = body.centre() + Vec2::new(body.facing * 8.0, 1.0);
        draw_orb(canvas, hand, player.is(PlayerState::Charged));
    }
}

fn draw_ward(canvas: &mut Canvas, centre: Vec2) {
    canvas.glow(centre, 22, FROST, 0.5);
    for angle in (0..72_u8).map(|point| (f32::from(point) * 5.0).to_radians()) {
        let (x, y) = snap(centre + Vec2::new(angle.cos(), angle.sin()) * 11.0);
        canvas.set(x, y, FROST);
    }
}

fn draw_orb(canvas: &mut Canvas, at: Vec2, is_charged: bool) {
    let (radius, colour) = if is_charged { (18, FROST) } else { (10, FLAME) };
    canvas.glow(at, radius, colour, 0.9);
    canvas.glow(at, radius / 4 + 2, CREAM, 2.0);
}

fn draw_effects(canvas: &mut Canvas, effects: &Effects) {
    for bolt in &effects.bolts {
        for behind in 1..6_u8 {
            canvas.glow(
                bolt.at - Vec2::new(bolt.direction * f32::from(behind) * 3.0, 0.0),
                3,
                GOLD,
                1.2 / f32::from(behind),
            );
        }
        draw_orb(canvas, bolt.at, bolt.power > 1);
    }
    for gob in &effects.gobs {
        canvas.glow(gob.at, 10, LIME, 0.7);
        canvas.fill(snap(gob.at - Vec2::new(2.0, 2.0)), (4, 4), LIME, 1.0);
    }
    for spark in &effects.sparks {
        let colour = match spark.stuff {
            Stuff::Dust => MIST,
            Stuff::Ember => GOLD,
            Stuff::Frost => FROST,
            Stuff::Blood => RED,
            Stuff::Slime => LIME,
        };
        let size = if spark.life > 18 { 2 } else { 1 };
        canvas.fill(snap(spark.at), (size, size), colour, f32::from(spark.life) / 14.0);
    }
}
