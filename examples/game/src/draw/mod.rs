//! Paints the game, pixel by pixel, into one small image. Nothing here changes the game.

mod actors;
mod backdrop;
mod canvas;
mod fireflies;
mod font;
mod menus;
mod overlay;
mod palette;
mod sprites;
mod terrain;

use lanternwood::app::App;
use lanternwood::level;
use lanternwood::random::Random;
use lanternwood::scene::Scene;

use self::backdrop::Backdrop;
use self::canvas::Canvas;
use self::terrain::Terrain;

pub const WIDTH: i32 = 480;
pub const HEIGHT: i32 = 270;
const LAST_SCROLL: i32 = level::WIDTH - WIDTH;

pub struct Painter {
    canvas: Canvas,
    backdrop: Backdrop,
    terrain: Terrain,
}

impl Painter {
    pub fn new() -> Self {
        Self { canvas: Canvas::new(), backdrop: Backdrop::new(), terrain: Terrain::new() }
    }

    /// The picture, as rows of RGBA.
    pub fn paint(&mut self, app: &App) -> &[u8] {
        let (canvas, game) = (&mut self.canvas, &app.game);
        let scene = game.as_attempt().map(|attempt| &attempt.scene);
        let time = game.swarm.age;
        let scroll = scene.map_or_else(|| drift(time), follow);

        canvas.scroll = 0;
        self.backdrop.draw(canvas, scroll);
        canvas.scroll = scroll;
        fireflies::draw(canvas, &game.swarm);
        self.terrain.draw(canvas);
        if let Some(scene) = scene {
            actors::draw(canvas, scene, time);
        }
        canvas.scroll = 0;
        terrain::draw_water(canvas, scroll, time);

        menus::draw(canvas, app);
        if let Some(scene) = scene.filter(|_| app.shows_overlay) {
            overlay::draw(canvas, &scene.player, &game.swarm);
        }
        canvas.pixels.as_flattened()
    }
}

fn follow(scene: &Scene) -> i32 {
    let shake = i32::from(scene.effects.shake);
    let jolt = (noise(shake, 0) - 0.5) * shake as f32 * 0.6;
    ((scene.focus + jolt) as i32 - WIDTH / 2).clamp(0, LAST_SCROLL)
}

/// Behind the title, the view goes to and fro through the level.
fn drift(time: u32) -> i32 {
    LAST_SCROLL - ((time / 3) as i32 % (2 * LAST_SCROLL) - LAST_SCROLL).abs()
}

/// A number from 0 up to 1 that is always the same for the same place.
fn noise(x: i32, y: i32) -> f32 {
    Random((x as u64) << 32 ^ u64::from(y as u32)).unit()
}
