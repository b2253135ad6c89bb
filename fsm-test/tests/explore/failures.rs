use std::cell::Cell;
use std::error::Error;
use std::rc::Rc;

use fsm_runtime::stateful;
use fsm_test::Explorer;

use crate::{Lift, LiftState, assert_says, lift};

#[test]
fn a_failure_shows_its_cause_and_each_move_with_the_states_after_it() {
    let failure =
        lift().always("it is not up and jammed", |it| !(it.is_jammed && it.is(LiftState::Up))).run().unwrap_err();
    assert_eq!(failure.moves(), ["Call", "Jam", "tick 1", "tick 1", "tick 1"]);
    let expected = "\
a rule does not hold: it is not up and jammed
       start   Down
    1  Call    Rising
    2  Jam     Rising
  3-4  tick 1  Rising
    5  tick 1  Up
It ends as Lift { is_jammed: true, state: Up }";
    assert_eq!(failure.to_string(), expected);
    assert_eq!(format!("{failure:?}"), expected);
    let boxed: Box<dyn Error + Send + Sync> = failure.into();
    assert_eq!(boxed.to_string(), expected);
}

#[test]
fn a_rule_is_checked_at_the_start_too() {
    let failure = lift().always("it is up", |it| it.is(LiftState::Up)).run().unwrap_err();
    assert!(failure.moves().is_empty());
}

#[test]
fn a_panic_comes_with_its_message_and_place() {
    let failure = lift().with_move("board", |it| assert!(!it.is(LiftState::Rising), "mind the {}", "gap")).run();
    let failure = failure.unwrap_err();
    assert_eq!(failure.moves(), ["Call", "board"]);
    assert_says(failure, &["mind the gap", file!(), "board  (panics)"]);
}

#[test]
fn a_panic_in_a_rule_or_a_goal_is_a_failure_too() {
    let is_sound = |it: &Lift| !it.is_jammed || panic!("no power");
    for explorer in [lift().always("it is sound", is_sound), lift().can_always("be sound", is_sound)] {
        let failure = explorer.run().unwrap_err();
        assert_eq!(failure.moves(), ["Call", "Jam"]);
        assert!(failure.to_string().starts_with("a panic at"), "{failure}");
    }
}

#[test]
fn a_dead_end_begins_where_the_last_way_out_is_gone() {
    let failure = lift().can_always_reach(LiftState::Down).can_always_reach(LiftState::Up).run().unwrap_err();
    assert_eq!(failure.moves(), ["Call", "Jam", "tick 1", "tick 1", "tick 1", "Call"]);
    assert_says(failure, &["no way to reach Up"]);

    let mended = lift().with_move("oil", |it| it.is_jammed = false).can_always_reach(LiftState::Up);
    assert!(mended.run().unwrap().is_exhaustive());
}

#[test]
fn a_state_that_is_only_passed_through_is_within_reach() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Camera;
        events { Shoot }
        state Ready { on Shoot => Flash; }
        state Flash { when true => Ready; }
    }
    let explorer = Explorer::new(Camera::new()).events(CameraEvent::ALL).can_always_reach(CameraState::Flash);
    let report = explorer.run().unwrap();
    assert_eq!(report.situations(), 1);
    assert!(report.never_entered().is_empty());
}

#[test]
fn a_move_that_does_not_repeat_is_an_error() {
    let mut tosses = 0;
    let explorer = lift().with_move("toss", move |it| {
        tosses += 1;
        it.is_jammed = tosses % 2 == 0;
    });
    let failure = explorer.run().unwrap_err();
    assert_eq!(failure.moves(), ["toss"]);
    assert_says(failure, &["different results", "once: Lift { is_jammed: false", "then: Lift { is_jammed: true"]);
}

#[test]
fn so_is_a_failure_that_does_not_come_again() {
    let mut is_first = true;
    let explorer = lift().with_move("warm up", move |_| assert!(!std::mem::take(&mut is_first), "cold"));
    assert_says(explorer.run().unwrap_err(), &["different results", "cold"]);
}

#[test]
fn so_are_clones_that_share_something() {
    let explorer = Explorer::new(Rc::new(Cell::new(false))).with_move("set", |flag| flag.set(true));
    assert_says(explorer.run().unwrap_err(), &["different results", "changed the original"]);
}
