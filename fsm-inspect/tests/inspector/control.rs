//! Pausing, stepping and breakpoints.

use fsm_inspect::Inspector;
use fsm_runtime::stateful;
use serde_json::json;

use crate::server::Client;

stateful! {
    struct Fuse;
    clock u32;
    state Lit { after 5 => Flash; }
    state Flash { when true => Spent; }
    state Spent;
}

struct Game {
    inspector: Inspector,
    client: Client,
    fuse: Fuse,
}

impl Game {
    fn new() -> Self {
        let mut inspector = Inspector::new();
        Self { client: Client::of(&mut inspector), inspector, fuse: Fuse::new() }
    }

    /// Loops twenty times, and says how many of those updated the game.
    fn play(&mut self) -> usize {
        let frame = |_: &u8| {
            let runs = !self.inspector.is_paused();
            if runs {
                self.fuse.tick(1);
            }
            self.inspector.watch("fuse", &mut self.fuse);
            self.inspector.end_frame();
            runs
        };
        (0..20).filter(frame).count()
    }
}

#[test]
fn each_step_is_one_frame_and_a_pause_records_none() {
    let mut game = Game::new();
    game.play();
    game.client.command(json!({ "command": "pause" }));
    assert_eq!(game.play(), 0);
    (0..2).for_each(|_| game.client.command(json!({ "command": "step" })));
    assert_eq!(game.play(), 2);
    assert_eq!(game.client.update()["last"], 22);
    game.client.command(json!({ "command": "resume" }));
    assert_eq!(game.play(), 20);
}

#[test]
fn a_pause_waits_for_the_end_of_the_frame() {
    let mut game = Game::new();
    assert!(!game.inspector.is_paused());
    game.client.command(json!({ "command": "pause" }));
    assert!(!game.inspector.is_paused());
    game.inspector.end_frame();
    assert!(game.inspector.is_paused());
}

#[test]
fn a_breakpoint_stops_the_game_after_its_frame() {
    for (name, on, position, frames) in [
        ("fuse", "enter", 1, 5),
        ("fuse", "leave", 0, 5),
        ("fuse", "take", 1, 5),
        ("fuse", "leave", 2, 20),
        ("other", "enter", 1, 20),
    ] {
        let mut game = Game::new();
        let breakpoint = json!({ "kind": 0, "name": name, "on": on, "positions": [position] });
        game.client.command(json!({ "command": "setBreakpoints", "breakpoints": [breakpoint] }));
        assert_eq!(game.play(), frames, "{breakpoint}");
    }
}
