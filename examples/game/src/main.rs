//! The window: keys in, pixels out.

mod draw;
#[cfg(feature = "inspect")]
mod inspect;
mod keyboard;

use lanternwood::FRAMES_PER_SECOND;
use lanternwood::app::App;
use lanternwood::input::Input;
use macroquad::prelude::*;

use crate::draw::{HEIGHT, Painter, WIDTH};

const SEED: u64 = 1;
const SAVE_FILE: &str = "lanternwood-save.json";
const FRAME: f32 = 1.0 / FRAMES_PER_SECOND as f32;
/// After a longer stall the game carries on, and does not race to catch up.
const LONGEST_LAG: f32 = 0.2;

fn window() -> Conf {
    Conf { window_title: "Lanternwood".into(), window_width: WIDTH * 3, window_height: HEIGHT * 3, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() {
    let mut app = App::new(SEED, SAVE_FILE.into());
    let mut painter = Painter::new();
    let texture = Texture2D::from_rgba8(WIDTH as u16, HEIGHT as u16, painter.paint(&app));
    texture.set_filter(FilterMode::Nearest);

    #[cfg(feature = "inspect")]
    let mut inspector = inspect::serve();

    let mut input = Input::default();
    // Half a frame ahead, so that jitter at 60 Hz does not skip and double frames.
    let mut lag = FRAME / 2.0;
    loop {
        keyboard::read(&mut input);
        lag = (lag + get_frame_time()).min(LONGEST_LAG);
        while lag >= FRAME {
            #[cfg(feature = "inspect")]
            inspect::run_frame(&mut inspector, &mut app, |app| run_frame(app, &mut input));
            #[cfg(not(feature = "inspect"))]
            run_frame(&mut app, &mut input);
            lag -= FRAME;
        }
        texture.update_from_bytes(WIDTH as u32, HEIGHT as u32, painter.paint(&app));
        show(&texture);
        next_frame().await;
    }
}

fn run_frame(app: &mut App, input: &mut Input) {
    app.update(input);
    input.pressed.clear();
}

fn show(texture: &Texture2D) {
    let screen = vec2(screen_width(), screen_height());
    let size = texture.size() * (screen / texture.size()).min_element();
    let corner = ((screen - size) / 2.0).floor();
    let fit = DrawTextureParams { dest_size: Some(size), ..DrawTextureParams::default() };
    draw_texture_ex(texture, corner.x, corner.y, WHITE, fit);
}
