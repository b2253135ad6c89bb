//! What `scripts/inspector` looks at in a browser, besides the example.
//!
//! `inspect_scenes pages FOLDER` writes recordings, and `inspect_scenes swarm PORT` serves 10,000 machines.
#![allow(dead_code, reason = "the player needs only a part of the game")]

#[path = "../../examples/game/src/body.rs"]
mod body;
#[path = "../../examples/game/src/effects.rs"]
mod effects;
#[path = "../../examples/game/src/geometry.rs"]
mod geometry;
#[path = "../../examples/game/src/input.rs"]
mod input;
#[path = "../../examples/game/src/level.rs"]
mod level;
#[path = "../../examples/game/src/player.rs"]
mod player;
#[path = "../../examples/game/src/random.rs"]
mod random;

use std::io;
use std::path::Path;
use std::time::Duration;

use fsm_inspect::Inspector;
use fsm_runtime::{StateMachine, stateful};
use input::{Input, Key};
use seq_macro::seq;

const HOSTILE: &str = "</script><img src=x onerror=\"document.title='owned'\"><!--";

stateful! {
    struct Brawler {
        has_landed: bool = false,
        meter: u32 = 50,
    }
    events { Jab, Special(u8) }
    clock u32;

    state Idle { on Jab => Jabbing { self.has_landed = true; } }
    state Jabbing {
        on Special(0) => Idle;
        // The bug: the window should end at 12, not begin there.
        on Special(_) if self.has_landed && self.state_time >= 12 && self.meter >= 30 => Flurry;
        after 10 => Idle;
    }
    state Flurry { after 30 => Idle; }
}

stateful! {
    struct Screens {
        motto: String = HOSTILE.to_owned(),
    }
    events { Pause, Back, Flash, Pick(u8) }
    stack;

    sequence walk(goal: f32) {
        let mut x: f32 = 0.0;
        while x < goal {
            let dt = wait tick;
            x += dt;
        }
    }

    state Playing {
        field score: u32 = 7;
        on Pause => push Paused;
        on Flash => Flashing;
        sequence {
            wait walk(1.0);
            wait on Pick(answer) if answer > 0 && answer < 4;
            wait 5.0;
        }
    }
    state Flashing { when true => Playing; }
    state Paused {
        on Back => pop;
        buffer Pick(2);
        buffer Pick(_) for 0.03;
    }
    #[allow(unreachable_state)]
    state Credits;
}

stateful! {
    struct Bat { naps: u32 }
    clock u32;
    state Sleeping { after 40 + self.naps % 50 => Flying; }
    state Flying { after 20 => Sleeping { self.naps += 1; } }
}

stateful! {
    struct Owl;
    state Staring;
}

seq!(N in 0..80 {
    #[derive(Clone, Copy, StateMachine)]
    #[machine(events { North, East, South })]
    #[allow(dead_code)]
    enum Maze {
        #(#[on(North => Room0, East => Room1, South => Room2)] Room~N,)*
    }
});

fn main() -> io::Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [scene, folder] if scene == "pages" => {
            play_player().write_page(Path::new(folder).join("player.html"))?;
            play_others().write_page(Path::new(folder).join("others.html"))
        }
        [scene, port] if scene == "swarm" => serve_swarm(port.parse().map_err(io::Error::other)?),
        _ => Err(io::Error::other("give `pages FOLDER` or `swarm PORT`")),
    }
}

fn play_player() -> Inspector {
    let mut inspector = Inspector::new();
    let mut player = player::Player::new(geometry::Vec2::new(60.0, 60.0));
    let mut effects = effects::Effects::new(1);
    for frame in 0..400 {
        let every = |period: u32, key| (frame % period == period - 1).then_some(key);
        let pressed = [every(47, Key::Jump), every(110, Key::Dash), every(95, Key::Fire)];
        let held = vec![Key::Jump, if frame % 60 < 30 { Key::Right } else { Key::Left }];
        let fire = (frame % 95 < 50 || frame % 95 == 94).then_some(Key::Fire);
        let input =
            Input { held: held.into_iter().chain(fire).collect(), pressed: pressed.into_iter().flatten().collect() };
        player.update(&input, &mut effects);
        inspector.watch("player", &mut player);
        inspector.end_frame();
    }
    inspector
}

fn play_others() -> Inspector {
    let mut inspector = Inspector::new();
    let mut brawler = Brawler::new();
    let mut screens = Screens::new();
    let mut maze = Maze::INITIAL;
    for frame in 1..=100 {
        match frame {
            10 => _ = brawler.send(BrawlerEvent::Jab),
            15 | 40 => _ = brawler.send(BrawlerEvent::Special(2)),
            20 => _ = screens.send(ScreensEvent::Flash),
            85 => _ = screens.send(ScreensEvent::Pick(9)),
            90 => _ = screens.send(ScreensEvent::Pause),
            95 => _ = screens.send(ScreensEvent::Pick(2)),
            92 => _ = screens.send(ScreensEvent::Pick(3)),
            50 => inspector.caption(HOSTILE),
            _ => {}
        }
        brawler.tick(1);
        screens.tick(1.0 / 60.0);
        maze.send(MazeEvent::ALL[frame / 10 % 3]);
        inspector.watch("brawler", &mut brawler);
        inspector.watch(HOSTILE, &mut screens);
        inspector.watch("maze", &mut maze);
        inspector.end_frame();
    }
    inspector
}

fn serve_swarm(port: u16) -> io::Result<()> {
    let mut inspector = Inspector::new();
    println!("{}", inspector.serve(port)?);
    let mut bats: Vec<_> = (0..9999).map(Bat::new).collect();
    let mut owl = Owl::new();
    loop {
        for (number, bat) in bats.iter_mut().enumerate() {
            bat.tick(1);
            inspector.watch(format_args!("bat {number}"), bat);
        }
        inspector.watch("hoot", &mut owl);
        inspector.end_frame();
        std::thread::sleep(Duration::from_millis(30));
    }
}
