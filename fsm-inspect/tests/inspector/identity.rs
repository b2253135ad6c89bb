//! A name stays one row, and gets the steps that led to its machine and no others.

use fsm_inspect::Inspector;
use fsm_runtime::stateful;

use crate::reading::Recording;

stateful! {
    #[derive(Debug, Clone, Copy, PartialEq)]
    struct Ear;
    events { Say(u32) }
    state Deaf;
}

fn say(ear: &mut Ear, word: u32) {
    ear.send(EarEvent::Say(word));
}

fn frame(inspector: &mut Inspector, ear: &mut Ear) {
    inspector.watch("ear", ear);
    inspector.end_frame();
}

fn heard(inspector: &Inspector, name: &str) -> Vec<String> {
    let story = Recording::of(inspector).story(name);
    let short = story.iter().map(|note| note.trim_start_matches("Say(").trim_end_matches(") ignored").to_owned());
    short.filter(|note| note != "entered Deaf").collect()
}

#[test]
fn steps_before_the_first_watch_and_on_both_sides_of_a_move_are_kept() {
    let mut ear = Ear::new();
    let mut inspector = Inspector::new();
    say(&mut ear, 1);
    frame(&mut inspector, &mut ear);
    say(&mut ear, 2);
    let mut moved = Box::new(ear);
    say(&mut moved, 3);
    frame(&mut inspector, &mut moved);
    assert_eq!(heard(&inspector, "ear"), ["1", "2", "3"]);
}

#[test]
fn a_copy_that_looks_ahead_is_not_mixed_in() {
    let mut inspector = Inspector::new();
    let mut ear = Ear::new();
    frame(&mut inspector, &mut ear);
    say(&mut ear, 1);
    let mut copy = ear;
    say(&mut copy, 99);
    say(&mut ear, 2);
    frame(&mut inspector, &mut ear);
    assert_eq!(heard(&inspector, "ear"), ["1", "2"]);
    assert_eq!(ear, Ear::new());
}

#[test]
fn a_rollback_or_a_load_is_the_same_row() {
    let mut inspector = Inspector::new();
    let mut ear = Ear::new();
    frame(&mut inspector, &mut ear);
    let saved = ear;
    (0..9).for_each(|_| frame(&mut inspector, &mut ear));
    for (word, replacement) in [(1, saved), (2, Ear::new())] {
        ear = replacement;
        say(&mut ear, word);
        frame(&mut inspector, &mut ear);
    }
    assert_eq!(heard(&inspector, "ear"), ["replaced", "1", "replaced", "2"]);
}

#[test]
fn a_watch_may_come_before_the_update_or_on_both_sides_of_it() {
    let mut inspector = Inspector::new();
    let mut ear = Ear::new();
    for word in 0..4 {
        inspector.watch("ear", &mut ear);
        say(&mut ear, word);
        if word > 1 {
            inspector.watch("ear", &mut ear);
        }
        inspector.end_frame();
    }
    assert_eq!(Recording::of(&inspector).names(), ["ear"]);
    assert_eq!(heard(&inspector, "ear"), ["0", "1", "2", "3"]);
}

#[test]
fn namesakes_are_numbered_and_may_step_on_other_threads() {
    let mut inspector = Inspector::new();
    let mut ears = [Ear::new(); 2];
    for round in 0..2 {
        std::thread::scope(|scope| {
            for (word, ear) in (1..).zip(&mut ears).filter(|_| round > 0) {
                scope.spawn(move || say(ear, word));
            }
        });
        ears.iter_mut().for_each(|ear| inspector.watch("ear", ear));
        inspector.end_frame();
    }
    assert_eq!([heard(&inspector, "ear"), heard(&inspector, "ear (2)")], [["1"], ["2"]]);
}

#[test]
fn a_machine_that_is_not_watched_has_gone() {
    let mut inspector = Inspector::new();
    frame(&mut inspector, &mut Ear::new());
    inspector.end_frame();
    assert_eq!(Recording::of(&inspector).0["rows"][0]["goneAt"], 2);
}
