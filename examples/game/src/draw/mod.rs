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
mod toad;

use lanternwood::app::App;
use lanternwood::level;
use lanternwood::random::Random;
use lanternwood::scene::Scene;
use lanternwood::screens::Layer;
use lanternwood::settings::Setting;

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
        app.game.draw(&mut |layer| match layer {
            Layer::Wood(scene) => self.paint_wood(app, scene),
            Layer::Title => menus::draw_title(&mut self.canvas),
            Layer::Caption(text) => menus::draw_caption(&mut self.canvas, text),
            Layer::Counters(scene) => {
                menus::draw_counters(&mut self.canvas, scene);
                if app.settings.is_on(Setting::Overlay) {
                    overlay::draw(&mut self.canvas, scene, &app.game.swarm, &app.log);
                }
            }
            Layer::Ending { scene, frames, is_won } => menus::draw_ending(&mut self.canvas, scene, frames, is_won),
            Layer::Paused => menus::draw_paused(&mut self.canvas),
            Layer::Options(chosen) => menus::draw_options(&mut self.canvas, &app.settings, chosen),
        });
        if let Some(shown) = app.notice.as_shown() {
            menus::draw_notice(&mut self.canvas, shown.text);
        }
        self.canvas.pixels.as_flattened()
    }

    fn paint_wood(&mut self, app: &App, scene: Option<&Scene>) {
        let (canvas, swarm) = (&mut self.canvas, &app.game.swarm);
        let time = swarm.age;
        let scroll = scene.map_or_else(|| drift(time), |scene| follow(scene, app.settings.is_on(Setting::Shake)));

        self.backdrop.draw(canvas, scroll);
        canvas.scroll = scroll;
        if app.settings.is_on(Setting::Fireflies) {
            fireflies::draw(canvas, swarm);
        }
        self.terrain.draw(canvas);
        if let Some(scene) = scene {
            actors::draw(canvas, scene, time);
        }
        canvas.scroll = 0;
        terrain::draw_water(canvas, scroll, time);
    }
}

fn follow(scene: &Scene, shakes: bool) -> i32 {
    let shake = if shakes { i32::from(scene.effects.shake) } else { 0 };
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
