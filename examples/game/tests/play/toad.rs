//! The fight with the boss.

use lanternwood::input::Key::{Fire, Right};
use lanternwood::player::{CHARGED_POWER, FULL_HEARTS};
use lanternwood::toad::ToadState::{Asleep, Awake, Lashing, Staggered, Swelling};
use lanternwood::toad::{ANGRY_HEALTH, FULL_HEALTH};

use crate::pilot::Pilot;
use crate::script;

#[test]
fn a_parry_staggers_the_toad_and_its_attack_then_goes_on() {
    let mut pilot = Pilot::new("parry");
    pilot.start();
    script::cross_the_wood(&mut pilot);
    script::stagger_the_toad(&mut pilot);
    assert_eq!(pilot.player().hearts, FULL_HEARTS);
    assert!(pilot.app.log.lines.iter().any(|line| line == "Toad suspended Lashing"));

    let reach = |pilot: &Pilot| pilot.toad().as_lashing().unwrap().reach;
    let reach_at_the_parry = reach(&pilot);
    pilot.hold(&[], 25);
    pilot.tap(Fire);
    pilot.hold_until(&[], |pilot| !pilot.toad().is(Staggered));
    assert_eq!(pilot.toad().health, FULL_HEALTH - 2, "a bolt counts double");
    assert_eq!((pilot.toad().state(), reach(&pilot)), (Lashing, reach_at_the_parry));

    pilot.hold(&[], 1);
    assert!(reach(&pilot) > reach_at_the_parry);
}

#[test]
fn only_a_charged_bolt_keeps_the_swelling_toad_from_spraying() {
    for (frames_held, power, gobs) in [(1, 1, 9), (40, CHARGED_POWER, 0)] {
        let mut pilot = Pilot::new("swell");
        pilot.start();
        script::cross_the_wood(&mut pilot);
        script::stagger_the_toad(&mut pilot);
        pilot.app.game.as_attempt_mut().unwrap().scene.toad.health = ANGRY_HEALTH;
        pilot.hold_until(&[], |pilot| pilot.toad().is(Swelling));
        pilot.hold(&[Fire], frames_held);
        pilot.hold_until(&[], |pilot| !pilot.toad().as_attacking().unwrap().is_winding_up);
        assert_eq!(pilot.toad().health, ANGRY_HEALTH - power);
        assert_eq!(pilot.scene().effects.gobs.len(), gobs);
        assert_eq!(pilot.toad().is(Staggered), gobs == 0);
    }
}

#[test]
fn the_toad_goes_back_to_sleep_when_the_player_is_far_away() {
    let mut pilot = Pilot::new("retreat");
    pilot.start();
    script::cross_the_wood(&mut pilot);
    pilot.hold_until(&[Right], |pilot| pilot.toad().is(Awake));
    pilot.app.game.as_attempt_mut().unwrap().scene.player.body.feet = pilot.scene().lanterns[0].foot;
    pilot.hold_until(&[], |pilot| pilot.toad().is(Asleep));
}
