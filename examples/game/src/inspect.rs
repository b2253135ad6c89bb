//! Shows the machines in a browser, which can also pause the game and step it.

use fsm_inspect::Inspector;
use lanternwood::app::App;
use lanternwood::enemies::bat::Bat;
use lanternwood::enemies::beetle::Beetle;
use lanternwood::enemies::components::Serial;
use lanternwood::scene::Scene;

const PORT: u16 = 7070;

pub fn serve() -> Inspector {
    let mut inspector = Inspector::new();
    match inspector.serve(PORT) {
        Ok(url) => println!("The inspector is at {url}"),
        Err(error) => eprintln!("The inspector cannot listen on port {PORT}: {error}"),
    }
    inspector
}

/// Runs a frame, unless the page has paused the game, and records it.
pub fn run_frame(inspector: &mut Inspector, app: &mut App, run: impl FnOnce(&mut App)) {
    if !inspector.is_paused() {
        run(app);
    }
    inspector.watch("screens", &mut app.game);
    if let Some(attempt) = app.game.as_attempt_mut() {
        watch_scene(inspector, &mut attempt.scene);
    }
    inspector.end_frame();
}

fn watch_scene(inspector: &mut Inspector, scene: &mut Scene) {
    inspector.watch("player", &mut scene.player);
    inspector.watch("toad", &mut scene.toad);
    for (index, lantern) in scene.lanterns.iter_mut().enumerate() {
        inspector.watch(format_args!("lantern {index}"), lantern);
    }
    for (Serial(serial), beetle) in scene.enemies.world.query_mut::<(&Serial, &mut Beetle)>() {
        inspector.watch(format_args!("beetle {serial}"), beetle);
    }
    for (Serial(serial), bat) in scene.enemies.world.query_mut::<(&Serial, &mut Bat)>() {
        inspector.watch(format_args!("bat {serial}"), bat);
    }
}
