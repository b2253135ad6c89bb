//! The opening scene, and the menus on their stack.

use lanternwood::input::Key::{Jump, Menu, Pause, Start, Up};
use lanternwood::screens::GameState::{Opening, Options, Paused, Playing, Title};
use lanternwood::screens::Layer;
use lanternwood::settings::Setting;

use crate::pilot::Pilot;

#[test]
fn the_view_goes_back_to_the_player_whenever_the_opening_is_skipped() {
    // In the first line, in the pan, and in the last line.
    for (frames, was_in_view) in [(10, false), (220, false), (400, true)] {
        let mut pilot = Pilot::new("skip");
        pilot.tap(Start);
        pilot.hold(&[], frames);
        assert_eq!(pilot.app.game.state(), Opening);
        assert_eq!(pilot.is_in_view(), was_in_view, "after {frames} frames");
        pilot.tap(Start);
        assert_eq!(pilot.app.game.state(), Playing);
        assert!(pilot.is_in_view(), "after {frames} frames");
    }
}

#[test]
fn the_options_lead_back_to_where_they_were_opened() {
    let mut pilot = Pilot::new("options");
    for (key, screen) in [
        (Menu, Options),
        (Pause, Title),
        (Start, Opening),
        (Pause, Paused),
        (Menu, Options),
        (Pause, Paused),
        (Pause, Opening),
    ] {
        pilot.tap(key);
        assert_eq!(pilot.app.game.state(), screen);
    }
}

#[test]
fn the_play_stands_still_and_shows_under_the_options() {
    let mut pilot = Pilot::new("under");
    pilot.start();
    pilot.hold(&[Jump], 5);
    let feet = pilot.player().body.feet;
    for key in [Pause, Menu, Up, Start] {
        pilot.tap(key);
    }
    assert_eq!(pilot.player().body.feet, feet);
    assert_eq!(Setting::ALL.map(|setting| pilot.app.settings.is_on(setting)), [true, true, false]);

    let mut layers = Vec::new();
    pilot.app.game.draw(&mut |layer| {
        layers.push(match layer {
            Layer::Wood(Some(_)) => "wood",
            Layer::Counters(_) => "counters",
            Layer::Paused => "paused",
            Layer::Options(Setting::Shake) => "options",
            _ => "other",
        });
    });
    assert_eq!(layers, ["wood", "counters", "paused", "options"]);
}
