//! Saves of sequences and of `every`, and which edits they outlive.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// Versions of one machine, each in a module.
macro_rules! versions {
    ($($name:ident { $($items:tt)* })*) => {$(
        mod $name {
            use super::*;
            stateful! {
                #[derive(Debug, PartialEq, Serialize, Deserialize)]
                pub struct Play { pub log: Vec<u32> = Vec::new() }
                clock u32;
                state Acting { $($items)* }
            }
        }
    )*};
}

/// The log of `$new` once it has loaded `$old` at the time 3 and played on to 5, or else the error.
macro_rules! upgrade {
    ($old:ident => $new:ident) => {{
        let mut old = $old::Play::new();
        old.tick(3);
        let loaded = serde_json::from_str::<$new::Play>(&serde_json::to_string(&old).unwrap());
        loaded.map_err(|error| error.to_string()).map(|mut new| {
            new.tick(2);
            new.log
        })
    }};
}

versions! {
    none {}
    first { sequence { let n: u32 = 7; wait 1; wait 4; self.log.push(n); wait until n > 9; } }
    retuned { sequence { let n: u32 = 0; wait 2; wait 40; self.log.push(n); wait until n > 99; } }
    recoded { sequence { let n: u32 = 0; wait 1; wait 4; self.log.push(n + 1); wait until n > 9; } }
    rewritten { sequence { let n: u32 = 0; wait 2; wait 40; self.log.push(n + 1); wait until n > 99; } }
    other_condition { sequence { let n: u32 = 7; wait 1; wait 4; self.log.push(n); wait until self.log.len() > 9; } }
    swapped { sequence { let n: u32 = 7; wait until n > 9; wait 4; self.log.push(n); wait 1; } }
    labelled { sequence { let n: u32 = 7; wait 1; 'bow: wait 4; self.log.push(n); } }
    moved { sequence { 'bow: wait 4; self.log.push(8); wait tick; wait 1; } }
    raced {
        sequence {
            let n: u32 = 0;
            #[serde(alias = "#2 of 72399c4e/d5e60655")]
            'bow: wait first { 40 => self.log.push(n), until n > 9 => {} }
        }
    }
    new_local { sequence { let m: u32 = 2; 'bow: wait 4; self.log.push(m); } }
    new_default { sequence { #[serde(default = "three")] let m: u32 = 2; 'bow: wait 4; self.log.push(m); } }
    forgiving { #[serde(default)] sequence { let m: u32 = 2; self.log.push(m); 'bow: wait 4; self.log.push(m); } }
    new_kind { sequence { 'bow: wait tick; self.log.push(9); } }
    calling { sequence { wait act(7); } sequence act(n: u32) { 'bow: wait 5; self.log.push(n); } }
    other_callee { sequence { 'call: wait mime(7); } sequence mime(n: u32) { 'bow: wait 5; self.log.push(n); } }
    renamed_callee { sequence { 'call: wait act(7); } sequence act(n: u32) { 'bow: wait 5; self.log.push(n); } }
    ticking { every 2 => { self.log.push(2); } every 5 => { self.log.push(5); } }
    reordered { every 9 => { self.log.push(5); } every 1 => { self.log.push(1); } }
    optioned {
        sequence {
            #[serde(skip)]
            let cache: u32 = 5;
            #[serde(with = "negated")]
            let sign: i32 = 1;
            let target: Option<u32> = None;
            'bow: wait 4;
            self.log.push(cache + sign.unsigned_abs() + target.unwrap_or(10));
        }
    }
}

fn three() -> u32 {
    3
}

mod negated {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<W: Serializer>(value: &i32, to: W) -> Result<W::Ok, W::Error> {
        to.serialize_i32(-value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<i32, D::Error> {
        i32::deserialize(from).map(|value| -value)
    }
}

#[test]
fn text_names_the_wait_and_its_locals() {
    let mut play = renamed_callee::Play::new();
    play.tick(3);
    let inner = json!({ "bow": { "n": 7, "(delay)": { "length": 5, "elapsed": 3 } } });
    let saved = serde_json::to_value(&play).unwrap();
    assert_eq!(saved["state"]["active"]["Acting"], json!({ "sequence": { "call": { "act()": inner } } }));
}

#[test]
fn the_key_of_a_wait_without_a_label_never_changes() {
    let saved = serde_json::to_value(first::Play::new()).unwrap();
    let keys: Vec<_> = saved["state"]["active"]["Acting"]["sequence"].as_object().unwrap().keys().collect();
    assert_eq!(keys, ["#1 of 72399c4e/d5e60655"]);
}

#[test]
fn every_format_comes_back_equal_at_any_time() {
    macro_rules! check {
        ($($version:ident)*) => {$(
            let mut play = $version::Play::new();
            for _ in 0..7 {
                assert_eq!(ron::from_str(&ron::to_string(&play).unwrap()).as_ref(), Ok(&play));
                assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&play).unwrap()).as_ref(), Ok(&play));
                play.tick(1);
            }
        )*};
    }
    check!(first calling moved ticking);
}

#[test]
fn a_save_outlives_new_operands_or_new_code_and_keeps_the_pending_delay() {
    assert_eq!(upgrade!(first => retuned), Ok(vec![7]));
    assert_eq!(upgrade!(first => other_condition), Ok(vec![7]));
    assert_eq!(upgrade!(first => recoded), Ok(vec![8]));
}

#[test]
fn a_labelled_wait_outlives_moves_and_locals_that_go_or_have_defaults() {
    assert_eq!(upgrade!(labelled => moved), Ok(vec![8]));
    assert_eq!(upgrade!(labelled => new_default), Ok(vec![3]));
    assert_eq!(upgrade!(labelled => new_kind), Ok(vec![9]));
}

#[test]
fn an_alias_names_a_wait_that_had_no_label_by_the_key_that_the_error_gives() {
    let error = upgrade!(first => labelled).unwrap_err();
    assert!(error.contains(r##"#[serde(alias = "#2 of 72399c4e/d5e60655")]"##), "{error}");
    assert_eq!(upgrade!(first => raced), Ok(vec![7]));
}

#[test]
fn a_save_that_does_not_fit_names_the_state() {
    let errors = [
        (upgrade!(first => swapped), "its waits have changed"),
        (upgrade!(first => rewritten), "its waits have changed"),
        (upgrade!(first => labelled), "its waits have changed"),
        (upgrade!(labelled => new_local), "lacks `m`"),
        (upgrade!(other_callee => renamed_callee), "lacks `act()`"),
    ];
    for (result, reason) in errors {
        let error = result.unwrap_err();
        assert!(error.starts_with("the sequence of `Acting`") && error.contains(reason), "{error}");
    }
    let bytes = postcard::to_allocvec(&first::Play::new()).unwrap();
    assert!(postcard::from_bytes::<swapped::Play>(&bytes).is_err());
}

#[test]
fn a_sequence_that_is_new_or_may_start_over_does() {
    assert_eq!(upgrade!(first => forgiving), Ok(vec![2]));
    assert_eq!(upgrade!(labelled => forgiving), Ok(vec![2]));
    assert_eq!(upgrade!(none => forgiving), Ok(vec![2]));
    assert_eq!(upgrade!(first => none), Ok(vec![]));
}

#[test]
fn a_local_takes_serde_options_and_an_option_may_be_absent() {
    let mut saved = serde_json::to_value(optioned::Play::new()).unwrap();
    let locals = saved["state"]["active"]["Acting"]["sequence"]["bow"].as_object_mut().unwrap();
    assert_eq!((locals.get("cache"), &locals["sign"]), (None, &json!(-1)));
    locals.remove("target").unwrap();
    let mut play: optioned::Play = serde_json::from_value(saved).unwrap();
    play.tick(4);
    assert_eq!(play.log, [11]);
}

#[test]
fn an_every_keeps_its_round_and_a_new_one_begins_one() {
    assert_eq!(upgrade!(ticking => ticking), Ok(vec![2, 2, 5]));
    assert_eq!(upgrade!(ticking => reordered), Ok(vec![2, 1, 5, 1]));
}
