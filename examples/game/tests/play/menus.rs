//! The opening scene, and the menus on their stack.

use lanternwood::input::Key::{Jump, Menu, Pause, Start, Up};
use lanternwood::screens::GameState::{Opening, Options, Paused, Playing, Title};
use lanternwood::screens::Layer;
use lanternwood::settings::Setting;

use crate::pilot::Pilot;

#[test]
fn the_opening_can_be_skipped() {
    let mut pilot = Pilot::new("skip");
    pilot.tap(Start);
    pilot.hold(&[], 10);
    assert_eq!((pilot.app.game.state(), pilot.scene().focus), (Opening, pilot.toad().body.feet.x));
    pilot.tap(Start);
    assert_eq!(pilot.app.game.state(), Playing);
    assert!((pilot.scene().focus - pilot.player().body.feet.x).abs() < 16.0);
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
