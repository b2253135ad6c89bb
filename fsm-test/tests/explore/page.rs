use std::fs;
use std::path::Path;

use fsm_test::Explorer;
use serde_json::Value;

use crate::{Lift, LiftEvent, LiftState, assert_says, lift};

/// The recording in a page.
fn recording(path: &Path) -> Value {
    let page = fs::read_to_string(path).unwrap();
    let (_, rest) = page.split_once(r#"<script id="recording" type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_failure_has_a_frame_for_each_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pages/lift.html");
    let explorer = lift().with_move("board", |it| assert!(!it.is(LiftState::Rising), "</script>")).with_page(&path);
    assert_says(explorer.run().unwrap_err(), &["lift.html"]);
    let recording = recording(&path);
    assert_eq!(recording["last"], 3);
    assert_says(recording, &["\"start\"", "\"Call\"", "board; a panic at", "</script>"]);
}

#[test]
fn a_report_has_what_was_reached_of_each_machine_that_is_watched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tower.html");
    let explorer = Explorer::new([Lift::new(), Lift::new()])
        .with_moves(LiftEvent::ALL, |lifts, event| lifts[0].send(event))
        .with_page_of(&path, |lifts, inspector| inspector.watch("east", &mut lifts[0]));
    assert_eq!(explorer.run().unwrap().never_entered(), ["Up", "Roof"]);
    assert_says(recording(&path), &["east", r#""states":[true,true,false,false]"#]);
}

#[test]
fn a_page_that_cannot_be_written_is_an_error_and_hides_no_failure() {
    let folder = tempfile::tempdir().unwrap();
    let explorer = lift().with_page(folder.path());
    assert_says(explorer.run().unwrap_err(), &["no page"]);
    assert_says(explorer.always("never", |_| false).run().unwrap_err(), &["does not hold: never", "no page"]);
}
