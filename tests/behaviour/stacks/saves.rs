//! Saves of suspended states.
#![cfg(feature = "serde")]

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

stateful! {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    #[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
    struct Game;
    context _frame: u32;
    clock u32;
    stack;

    state Title;
    state Playing(level: u8 = 1) {
        stack;
        state Walk { after 10 => push Talk; }
        state Talk {
            sequence { let words: u8 = 3; wait 8; assert_eq!(words, 3); }
            every 2 => {}
            after 10 => pop;
        }
    }
    state Paused;
}

fn paused() -> Game {
    let mut game = Game::new();
    game.push(Game::Playing(4), 0);
    game.tick(13, 0);
    game.push(Game::Paused, 0);
    game
}

fn complaint(state: Value) -> String {
    serde_json::from_value::<Game>(json!({ "state": state })).unwrap_err().to_string()
}

#[test]
fn a_stack_is_a_list_from_the_bottom() {
    let saved = serde_json::to_value(paused()).unwrap();
    assert_eq!(saved["state"]["suspended"][0], json!({ "Title": {} }));
    let playing = &saved["state"]["suspended"][1]["Playing"];
    assert_eq!((&playing["fields"]["level"], &playing["active"]["Talk"]["state_time"]), (&json!(4), &json!(3)));
    assert_eq!(playing["suspended"][0]["Walk"]["state_time"], 10);
    assert_eq!(serde_json::from_value::<Game>(saved).unwrap(), paused());
}

#[test]
fn stacks_come_back_from_every_kind_of_format() {
    let game = paused();
    assert_eq!(serde_json::from_str::<Game>(&serde_json::to_string(&game).unwrap()).unwrap(), game);
    assert_eq!(ron::from_str::<Game>(&ron::to_string(&game).unwrap()).unwrap(), game);
    assert_eq!(postcard::from_bytes::<Game>(&postcard::to_allocvec(&game).unwrap()).unwrap(), game);
}

#[test]
fn a_save_from_before_the_stack_has_nothing_suspended() {
    let game: Game = serde_json::from_value(json!({ "state": { "active": { "Paused": {} } } })).unwrap();
    assert_eq!(format!("{:?}", game.state), "Paused");
}

#[test]
fn a_stack_that_could_not_have_come_about_is_refused() {
    let (title, paused, playing) =
        (json!({ "Title": {} }), json!({ "Paused": {} }), json!({ "Playing": { "fields": { "level": 1 } } }));
    let cases = [
        (json!({ "active": title, "suspended": [title] }), "`Title` is on the stack of `Game` twice"),
        (json!({ "active": title, "suspended": [paused, paused] }), "`Paused` is on the stack of `Game` twice"),
        (json!({ "active": title, "suspended": [{ "Walk": {} }] }), "its place is in `Playing`"),
        (json!({ "active": title, "suspended": [{}] }), "one state at each height"),
        (json!({ "active": title, "suspended": [paused], "started": false }), "has not started"),
        (json!({ "active": { "Title": { "suspended": [paused] } } }), "`Title`, which has no stack"),
        (json!({ "suspended": [title, paused, playing] }), "all states of `Game` are suspended"),
        (
            json!({ "active": { "Playing": { "fields": { "level": 1 }, "suspended": [{ "Walk": {} }] } } }),
            "`Walk` is on the stack of `Playing` twice",
        ),
    ];
    for (state, cause) in cases {
        let complaint = complaint(state);
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[cfg(feature = "bevy")]
#[test]
fn reflection_copies_a_stack() {
    use bevy_reflect::{FromReflect, PartialReflect};
    assert_eq!(Game::from_reflect(&*paused().to_dynamic().unwrap()), Some(paused()));
    assert_eq!(paused().reflect_clone().unwrap().take::<Game>().ok(), Some(paused()));
}
