//! A save that does not fit is an error that names the cause, and whatever loads is a sound machine.

use serde::Deserialize;
use serde_json::{Value, json};

use super::fixtures::samples;
use super::knight::{Game, Knight};

/// Asserts that a knight with this `state` fails to load, with an error that has `cause` in it.
#[track_caller]
fn assert_refused(state: &Value, cause: &str) {
    let save = json!({ "hp": 1, "heartbeats": 0, "state": state }).to_string();
    let error = serde_json::from_str::<Knight>(&save).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

fn paused_with(part: &str, value: Value) -> Value {
    json!({ "active": { "Paused": {} }, part: value })
}

#[test]
fn active_states_must_be_known_in_their_places_and_alone() {
    assert_refused(&json!({ "active": { "Dancing": {} } }), "unknown variant `Dancing`");
    assert_refused(&json!({ "active": { "Ready": {} } }), "`Ready` directly in `Knight`, but its place is in `Arms`");
    let in_a_leaf = json!({ "active": { "Paused": { "active": { "Dead": {} } } } });
    assert_refused(&in_a_leaf, "`Dead` directly in `Paused`, but its place is in `Knight`");
    assert_refused(&json!({ "active": { "Alive": {}, "Paused": {} } }), "`Paused` is one active state too many");
    assert_refused(&json!({ "active": {} }), "no active state in `Knight`");
    assert_refused(&json!({}), "missing field `active`");
}

#[test]
fn parts_and_fields_must_be_spelled_right() {
    assert_refused(&json!({ "active": { "Alive": { "actve": {} } } }), "unknown field `actve`");
    assert_refused(&json!({ "active": { "Dead": {} } }), "missing field `mourning`");
    assert_refused(&json!({ "active": { "Paused": 3 } }), "the saved parts of `Paused`");
}

#[test]
fn history_must_name_a_child() {
    let history = |records| paused_with("history", records);
    assert_refused(&history(json!({ "Legs": "Ready" })), "history of `Legs` names `Ready`, whose place is in `Arms`");
    assert_refused(&history(json!({ "Arms": "Strike" })), "whose place is in `Attacking`");
    assert_refused(&history(json!({ "Legs": "Flying" })), "unknown variant `Flying`");
}

#[test]
fn clocks_and_delays_must_be_times() {
    assert_refused(&paused_with("state_time", json!("NaN")), "the clock of `Knight` is NaN");
    assert_refused(&paused_with("state_time", json!(null)), "expected a clock");
    assert_refused(&paused_with("state_time", json!("0,5")), "expected a clock");
    assert_refused(&paused_with("state_time", json!({ "secs": 1 })), "expected a clock");
    assert_refused(&paused_with("timers", json!([{ "after": "2.5", "delay": -1 }])), "a delay of `Knight` is -1.0");
    assert_refused(&paused_with("timers", json!([{ "after": "2.5", "delay": "NaN" }])), "a delay of `Knight` is NaN");
}

#[test]
fn a_waiting_start_must_be_possible() {
    let waiting = |started, target| json!({ "active": { "Paused": {} }, "started": started, "start_in": target });
    assert_refused(&waiting(false, json!({ "Dead": null })), "`start_in` lacks the arguments of `Dead`");
    assert_refused(&waiting(true, json!({ "Ready": null })), "`Knight` is not waiting to start");
    assert_refused(&waiting(false, json!({ "Ready": null, "Paused": null })), "more than one state");
    let mut twice = waiting(false, json!({ "Ready": null }));
    twice["start_at"] = json!("Paused");
    assert_refused(&twice, "`start_in` and `start_at` name different states");
}

fsm_runtime::stateful! {
    #[derive(Debug, Deserialize)]
    struct Shop { stock: u8 = 1 }
    clock u32;
    state Open { state Selling { field left: u8 = self.stock; } state Haggling(price: u8); }
    state Shut { after 8 => Open; }
    #[serde(skip)]
    state Burning;
}

#[test]
fn what_cannot_be_made_up_is_named() {
    let cases = [
        (r#"(active: {Shut: ()}, history: {Open: Haggling})"#, "`Haggling`, which cannot be entered without arguments"),
        (r#"(active: {Open: ()})"#, "the save lacks `Selling`"),
        (r#"(active: {Burning: ()})"#, "`Burning`, which serde is told to skip"),
        (r#"(active: {Shut: (state_time: -1)})"#, "a clock or delay"),
        (r#"(active: {Shut: (state_time: 1, state_time: 2)})"#, "duplicate field"),
    ];
    for (state, cause) in cases {
        let error = ron::from_str::<Shop>(&format!("(stock: 1, state: {state})")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_cut_off_save_is_an_error() {
    for knight in samples() {
        let (json, ron) = (serde_json::to_string(&knight).unwrap(), ron::to_string(&knight).unwrap());
        let bytes = postcard::to_allocvec(&knight).unwrap();
        assert!((0..json.len()).all(|end| serde_json::from_str::<Knight>(&json[..end]).unwrap_err().is_eof()));
        assert!((0..ron.len()).all(|end| ron::from_str::<Knight>(&ron[..end]).is_err()));
        assert!((0..bytes.len()).all(|end| postcard::from_bytes::<Knight>(&bytes[..end]).is_err()));
    }
}

#[test]
fn whatever_loads_from_damaged_bytes_can_be_played_and_saved() {
    let mut loaded = 0;
    for bytes in samples().map(|knight| postcard::to_allocvec(&knight).unwrap()) {
        for (at, value) in (0..bytes.len()).flat_map(|at| (0..16).map(move |value| (at, value))) {
            let mut damaged = bytes.clone();
            damaged[at] = value;
            let Ok(knight) = postcard::from_bytes(&damaged) else { continue };
            let mut game = Game { knight, ..Game::default() };
            (0..12).for_each(|frame| game.play(frame));
            assert_eq!(super::formats::through_postcard::<Knight>(&game.knight), game.knight);
            loaded += 1;
        }
    }
    assert!(loaded > 500, "only {loaded} damaged saves loaded, which tests too little");
}

#[test]
fn a_no_break_space_in_a_timer_is_named() {
    let saves = samples().map(|knight| serde_json::to_string(&knight).unwrap());
    let save = saves.iter().find(|save| save.contains(" => ")).unwrap().replace(" => ", "\u{a0}=> ");
    let error = serde_json::from_str::<Knight>(&save).unwrap_err().to_string();
    assert!(error.contains("in place of a plain space"), "{error}");
}
