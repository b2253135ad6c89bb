//! A whole evening's play: a game lost, a game given up, and a game won.

use lanternwood::enemies::components::Look;
use lanternwood::input::Key::{Dash, Down, Fire, GiveUp, Jump, Left, Load, Menu, Parry, Pause, Right, Start};
use lanternwood::player::PlayerState::{Charged, Coyote, Falling, Grounded, Hurt, WallSlide};
use lanternwood::screens::GameState;
use lanternwood::toad::ToadState;

use crate::pilot::Pilot;

pub fn play_everything(pilot: &mut Pilot) {
    pilot.hold(&[], 5);
    pilot.tap(Load);
    pilot.tap(Start);
    pilot.hold(&[], 40);
    visit_the_options(pilot);
    pilot.hold_until(&[], |pilot| pilot.app.game.is(GameState::Playing));
    lose(pilot);
    pilot.tap(Start);
    pilot.tap(Pause);
    pilot.tap(GiveUp);
    assert_eq!(pilot.app.game.state(), GameState::Title);
    pilot.start();
    cross_the_wood(pilot);
    beat_the_toad(pilot);
}

fn visit_the_options(pilot: &mut Pilot) {
    for key in [Pause, Menu, Down, Pause, Pause] {
        pilot.tap(key);
        pilot.hold(&[], 8);
    }
}

pub fn light_the_first_lantern(pilot: &mut Pilot) {
    pilot.run_to(10.0);
    pilot.jump_to(13.0);
    pilot.run_to(16.0);
    assert_eq!(pilot.scene().lanterns_lit(), 1);
}

fn lose(pilot: &mut Pilot) {
    light_the_first_lantern(pilot);
    pilot.hold_until(&[Right], |pilot| pilot.app.game.is(GameState::Lost));
}

pub fn cross_the_wood(pilot: &mut Pilot) {
    light_the_first_lantern(pilot);
    pilot.hold_until_in(&[Right], Falling);
    pilot.hold_until_in(&[], Grounded);
    pilot.hold_until_in(&[Right], Coyote);
    pilot.jump_to(25.5);

    // The beetle runs the player down, flips over at the shore, and is shot.
    pilot.run_to(30.0);
    pilot.hold_until_in(&[], Hurt);
    pilot.hold_until(&[], |pilot| sees(pilot, Look::FlippedBeetle));
    pilot.hold_until(&[Left], |pilot| pilot.player().body.facing < 0.0);
    shoot(pilot);
    pilot.hold_until(&[Left], |pilot| pilot.column() < 26.3);

    // Over the islands to the second lantern.
    pilot.jump_to(28.5);
    pilot.run_to(31.8);
    pilot.jump_to(35.5);
    pilot.run_to(38.5);
    assert_eq!(pilot.scene().lanterns_lit(), 2);

    // The bat swoops, and is shot as it leaves.
    pilot.run_to(40.0);
    pilot.hold_until_in(&[Fire], Hurt);
    pilot.hold(&[], 1);
    pilot.hold_until(&[], |pilot| !sees(pilot, Look::AngryBat));
    pilot.hold_until_in(&[], Grounded);
    pilot.tap(Fire);
    pilot.hold(&[], 30);

    // A jump and a dash across the wide water.
    pilot.run_to(42.0);
    pilot.hold_until(&[Right], |pilot| pilot.column() >= 44.5);
    pilot.hold_until_in(&[], Grounded);
    pilot.run_to(45.8);
    pilot.hold(&[Right, Jump], 22);
    pilot.hold_until_in(&[Right, Dash], Grounded);
    pilot.run_to(56.5);
    assert_eq!(pilot.scene().lanterns_lit(), 3);
    shoot(pilot);

    pilot.run_to(70.0);
    climb_onto(pilot, 72.0);
    pilot.run_to(77.8);
    assert_eq!(pilot.scene().lanterns_lit(), 4);

    pilot.jump_to(82.0);
    pilot.run_to(85.8);
    pilot.jump_to(90.0);
    pilot.run_to(93.8);
    pilot.jump_to(98.0);
    pilot.hold(&[Right, Dash], 12);
    pilot.run_to(104.0);
    pilot.jump_to(107.0);
    pilot.run_to(110.0);
    assert_eq!(pilot.scene().lanterns_lit(), 5);
}

/// Lets the toad hop near, and parries its tongue.
pub fn stagger_the_toad(pilot: &mut Pilot) {
    pilot.hold_until(&[Right], |pilot| pilot.toad().is(ToadState::Awake));
    pilot.hold_until(&[], |pilot| pilot.toad().tongue().is_some());
    pilot.tap(Parry);
    pilot.hold_until(&[], |pilot| pilot.toad().is(ToadState::Staggered));
}

fn beat_the_toad(pilot: &mut Pilot) {
    stagger_the_toad(pilot);
    pilot.hold(&[], 12);
    visit_the_options(pilot);
    for _shot in 0..20 {
        if pilot.toad().is(ToadState::Awake) {
            let is_left = pilot.toad().body.feet.x < pilot.player().body.feet.x;
            pilot.tap(if is_left { Left } else { Right });
            pilot.tap(Fire);
            pilot.hold(&[Fire], 37);
            pilot.hold(&[], 13);
        }
    }
    pilot.hold_until(&[], |pilot| pilot.app.game.is(GameState::Won));
}

fn climb_onto(pilot: &mut Pilot, column: f32) {
    for _kick in 0..8 {
        pilot.hold(&[Right], 1);
        pilot.hold_until(&[Right, Jump], |pilot| pilot.player().is(WallSlide) || pilot.column() >= column);
        if pilot.column() >= column {
            return;
        }
    }
    panic!("the wall is too high");
}

fn shoot(pilot: &mut Pilot) {
    pilot.hold_until_in(&[Fire], Charged);
    pilot.hold(&[], 30);
}

fn sees(pilot: &Pilot, look: Look) -> bool {
    pilot.scene().enemies.world.query::<&Look>().iter().any(|other| *other == look)
}
