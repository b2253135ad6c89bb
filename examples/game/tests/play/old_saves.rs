//! Quick saves that players already have.
//!
//! `tests/saves` holds saves that commit eda004e wrote, in gzip. The text beside each is how that commit played on from
//! it with no keys: a line for every twelfth frame. Neither is ever recorded again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use lanternwood::enemies::components::Look;
use lanternwood::input::Key;
use lanternwood::screens::GameState::{Opening, Options, Paused, Playing};

use crate::pilot::Pilot;

const FRAMES_PER_LINE: u32 = 12;

fn fixture(name: &str, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves").join(name).with_extension(extension)
}

fn loaded(name: &str) -> Pilot<'static> {
    let mut pilot = Pilot::new(&format!("old-{name}"));
    let mut save = GzDecoder::new(File::open(fixture(name, "json.gz")).unwrap());
    io::copy(&mut save, &mut File::create(&pilot.save_file).unwrap()).unwrap();
    pilot.tap(Key::Load);
    assert_eq!(pilot.notice(), "Loaded", "{name}");
    pilot
}

fn describe(pilot: &Pilot) -> String {
    let player = pilot.player();
    let feet = player.body.feet;
    let player = format!("{} {:.1},{:.1} hearts {}", player.state(), feet.x, feet.y, player.hearts);

    let toad = pilot.toad();
    let feet = toad.body.feet;
    let reach = toad.as_lashing().map_or(0.0, |lashing| lashing.reach);
    let toad = format!("{} {:.1},{:.1} health {} tongue {reach}", toad.state(), feet.x, feet.y, toad.health);

    let scene = pilot.scene();
    let mut looks: Vec<_> = scene.enemies.world.query::<&Look>().iter().map(|look| format!("{look:?}")).collect();
    looks.sort();
    let screen = pilot.app.game.state();
    format!("{screen} | {player} | {toad} gobs {} | {}", scene.effects.gobs.len(), looks.join(" "))
}

#[test]
fn an_old_save_plays_on_as_it_did_in_the_game_that_wrote_it() {
    for name in [
        "hunted",
        "hopping",
        "lashing-wind-up",
        "lashing",
        "spitting-wind-up",
        "spitting",
        "staggered",
        "staggered-under-menus",
        "bursting",
    ] {
        let mut pilot = loaded(name);
        while matches!(pilot.app.game.state(), Options | Paused) {
            pilot.tap(Key::Pause);
        }
        let played = fs::read_to_string(fixture(name, "txt")).unwrap();
        assert_eq!(played.lines().count(), 20);
        for (number, line) in (1..).zip(played.lines()) {
            assert_eq!(describe(&pilot), line, "{name}.txt, line {number}");
            pilot.hold(&[], FRAMES_PER_LINE);
        }
    }
}

#[test]
fn an_old_save_in_the_opening_starts_the_new_one_over() {
    let mut pilot = loaded("opening");
    assert_eq!(pilot.app.game.state(), Opening);
    assert_eq!(pilot.scene().focus, pilot.toad().body.feet.x);
    pilot.hold_until(&[], |pilot| pilot.app.game.is(Playing));
    assert!(pilot.is_in_view());
}
