//! Quick save and quick load.

use std::collections::BTreeSet;
use std::fs;

use lanternwood::app::App;
use lanternwood::input::{Input, Key};
use lanternwood::saves;
use lanternwood::screens::{GameState, Layer};
use lanternwood::toad::ToadState;
use serde_json::Value;

use crate::pilot::{Pilot, fresh_save_file};
use crate::script;

fn snapshot(app: &App) -> String {
    serde_json::to_string(&app.game).unwrap()
}

/// All that the screens show but the swarm, which is too large to compare in every frame.
fn shown(app: &App) -> Vec<String> {
    let mut shown = vec![app.game.state().to_string()];
    app.game.draw(&mut |layer| match layer {
        Layer::Wood(scene) => shown.push(serde_json::to_string(&scene).unwrap()),
        Layer::Caption(text) => shown.push(text.to_owned()),
        Layer::Ending { frames, .. } => shown.push(frames.to_string()),
        Layer::Options(chosen) => shown.push(format!("{chosen:?}")),
        Layer::Title | Layer::Counters(_) | Layer::Paused => {}
    });
    shown
}

/// The screen and the toad's state, while there is something to save.
fn situation(app: &App) -> Option<String> {
    let toad = &app.game.as_attempt().filter(|_| !app.game.is(GameState::GameOver))?.scene.toad;
    let is_midway = toad.is(ToadState::Attacking) && (!toad.body.is_on_ground() || toad.tongue().is_some());
    Some(format!("{}, {}{}", app.game.state(), toad.state(), if is_midway { " midway" } else { "" }))
}

fn saved_at_the_first_lantern(name: &str) -> Pilot<'static> {
    let mut pilot = Pilot::new(name);
    pilot.start();
    script::light_the_first_lantern(&mut pilot);
    // While paused, only a load can change the game.
    pilot.tap(Key::Pause);
    pilot.tap(Key::Save);
    assert_eq!(pilot.notice(), "Saved");
    pilot
}

#[test]
fn a_loaded_game_goes_on_exactly_as_the_uninterrupted_one() {
    let save_file = fresh_save_file("interrupted");
    let mut interrupted = App::new(7, save_file.clone());
    let (mut frame, mut loads) = (0, 0);
    let mut saved_in = BTreeSet::new();
    let (mut last, mut since) = (None, 0);

    let mut pilot = Pilot::watched("uninterrupted", |uninterrupted, input| {
        frame += 1;
        let mut pressed = input.pressed.clone();
        let now = situation(&interrupted);
        if now != last {
            (last, since) = (now.clone(), frame);
        }
        // Every so often, and a few frames into each new situation.
        if let Some(now) = now
            && (frame == since + 4 && saved_in.insert(now) || frame % 251 == 0)
        {
            interrupted.update(&Input { held: Vec::new(), pressed: vec![Key::Save] });
            assert_eq!(interrupted.notice.as_shown().unwrap().text, "Saved");
            // Another seed, so that nothing but the file can carry the game over.
            interrupted = App::new(frame, save_file.clone());
            pressed.insert(0, Key::Load);
            loads += 1;
        }
        interrupted.update(&Input { held: input.held.clone(), pressed });
        assert_eq!(shown(&interrupted), shown(uninterrupted), "in frame {frame}");
    });
    script::play_everything(&mut pilot);
    let end = snapshot(&pilot.app);
    drop(pilot);

    assert!(snapshot(&interrupted) == end, "the swarms differ");
    assert!(loads > 15, "only {loads} loads");
    for situation in [
        "Opening, Asleep",
        "Paused, Asleep",
        "Options, Asleep",
        "Playing, Hopping midway",
        "Playing, Lashing midway",
        "Playing, Spitting",
        "Playing, Swelling",
        "Playing, Staggered",
        "Paused, Staggered",
        "Options, Staggered",
        "Playing, Bursting",
    ] {
        assert!(saved_in.contains(situation), "no save in {situation}, only in {saved_in:?}");
    }
}

#[test]
fn a_missing_save_changes_nothing() {
    let mut pilot = saved_at_the_first_lantern("missing");
    let before = snapshot(&pilot.app);
    fs::remove_file(&pilot.save_file).unwrap();
    pilot.tap(Key::Load);
    assert_eq!(pilot.notice(), "No quick save yet");
    assert!(snapshot(&pilot.app) == before);
}

#[test]
fn a_bad_save_changes_nothing() {
    let mut pilot = saved_at_the_first_lantern("bad");
    let good = fs::read_to_string(&pilot.save_file).unwrap();
    let mut small_swarm: Value = serde_json::from_str(&good).unwrap();
    small_swarm["swarm"]["fireflies"].as_array_mut().unwrap().pop();

    pilot.tap(Key::Pause);
    pilot.hold(&[Key::Left], 10);
    pilot.tap(Key::Pause);
    let before = snapshot(&pilot.app);
    for (bad, cause) in [
        (String::new(), "EOF"),
        (good[..good.len() / 2].to_owned(), "EOF"),
        (good.replace("Paused", "Napping"), "Napping"),
        (small_swarm.to_string(), "a whole swarm"),
    ] {
        fs::write(&pilot.save_file, bad).unwrap();
        pilot.tap(Key::Load);
        assert_eq!(pilot.notice(), "Not loaded: the save is damaged, or from another version");
        let error = saves::load(&pilot.save_file).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
        assert!(snapshot(&pilot.app) == before);
    }
}

#[test]
fn a_save_that_fails_leaves_the_old_one() {
    let mut pilot = saved_at_the_first_lantern("blocked");
    let old = fs::read(&pilot.save_file).unwrap();
    fs::create_dir(pilot.save_file.with_added_extension("tmp")).unwrap();
    pilot.tap(Key::Pause);
    pilot.tap(Key::Save);
    assert!(pilot.notice().starts_with("Not saved"), "{}", pilot.notice());
    assert!(fs::read(&pilot.save_file).unwrap() == old);
}

#[test]
fn the_title_screen_does_not_replace_a_save() {
    let mut pilot = saved_at_the_first_lantern("title");
    pilot.tap(Key::GiveUp);
    pilot.tap(Key::Save);
    assert_eq!(pilot.notice(), "Nothing to save");
    pilot.tap(Key::Load);
    assert_eq!(pilot.scene().lanterns_lit(), 1);
}
