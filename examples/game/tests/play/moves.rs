//! The rules that make the controls forgiving.

use lanternwood::input::Key::{Dash, Jump, Load, Right, Save};
use lanternwood::player::FULL_HEARTS;
use lanternwood::player::PlayerState::{Coyote, Dashing, Falling, Grounded, Hurt, Jumping};

use crate::pilot::Pilot;
use crate::script;

fn started(name: &str) -> Pilot<'static> {
    let mut pilot = Pilot::new(name);
    pilot.start();
    pilot
}

#[test]
fn a_jump_works_just_after_a_ledge_and_no_later() {
    for (frames_late, state) in [(4, Jumping), (7, Falling)] {
        let mut pilot = started("coyote");
        script::light_the_first_lantern(&mut pilot);
        pilot.hold_until_in(&[Right], Coyote);
        pilot.hold(&[Right], frames_late);
        pilot.tap(Jump);
        assert_eq!(pilot.player().state(), state);
    }
}

#[test]
fn a_jump_just_before_landing_is_remembered() {
    for (height, jumps_again) in [(10.0, true), (40.0, false)] {
        let mut pilot = started("early-jump");
        let ground = pilot.player().body.feet.y;
        pilot.hold_until_in(&[Jump], Falling);
        pilot.hold_until(&[], |pilot| ground - pilot.player().body.feet.y < height);
        pilot.hold_until(&[Jump], |pilot| !pilot.player().is(Falling));
        assert_eq!(pilot.player().is(Jumping), jumps_again);
    }
}

#[test]
fn a_remembered_jump_is_in_the_quick_save() {
    let mut pilot = started("saved-jump");
    let ground = pilot.player().body.feet.y;
    pilot.hold_until_in(&[Jump], Falling);
    pilot.hold_until(&[], |pilot| ground - pilot.player().body.feet.y < 16.0);
    pilot.tap(Jump);
    pilot.tap(Save);
    pilot.hold_until_in(&[], Grounded);
    pilot.tap(Load);
    assert_eq!(pilot.player().state(), Falling);
    pilot.hold_until(&[], |pilot| !pilot.player().is(Falling));
    assert_eq!(pilot.player().state(), Jumping);
}

#[test]
fn there_is_one_dash_for_each_jump() {
    let mut pilot = started("dash");
    pilot.hold(&[Jump], 15);
    pilot.hold_until_in(&[Dash], Falling);
    pilot.tap(Dash);
    assert_eq!(pilot.player().state(), Falling);
    pilot.hold_until_in(&[], Grounded);
    pilot.tap(Dash);
    assert_eq!(pilot.player().state(), Dashing);
}

#[test]
fn water_costs_one_heart_and_leads_back_to_the_last_lantern() {
    let mut pilot = started("water");
    script::light_the_first_lantern(&mut pilot);
    pilot.hold_until_in(&[Right], Hurt);
    pilot.hold_until_in(&[], Grounded);
    assert_eq!(pilot.player().hearts, FULL_HEARTS - 1);
    assert_eq!(pilot.player().body.feet.x, pilot.scene().lanterns[0].foot.x);
}
