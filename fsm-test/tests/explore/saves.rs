use std::fs;
use std::path::{Path, PathBuf};

use fsm_runtime::stateful;
use fsm_test::Explorer;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::assert_says;
use crate::worlds::{Gate, GateEvent};

stateful! {
    #[derive(Debug, Clone, Serialize, Deserialize)]
    struct Shipped { score: u8 = 0 }
    events { Talk, Score }
    clock u32;

    on Score => { self.score = 1; }
    state Walking { on Talk => Talking; after 5 => {} }
    state Talking {
        sequence { wait 10; wait on Talk; }
        done => Shop;
    }
    state Shop { on Talk => Walking; }
}

fn shipped() -> Explorer<Shipped> {
    Explorer::new(Shipped::new()).events(ShippedEvent::ALL).ticks([1])
}

fn record() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/1.0.json");
    assert!(shipped().record_saves(&path).unwrap().is_exhaustive());
    (folder, path)
}

fn column(path: &Path, key: &str) -> Vec<String> {
    let file: serde_json::Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    file["saves"].as_array().unwrap().iter().map(|entry| entry[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_state_wait_and_phase_of_a_timer_has_one_line() {
    let (_folder, path) = record();
    assert_eq!(column(&path, "states"), ["Shop", "Talking", "Talking", "Walking", "Walking"]);
    assert_eq!(
        column(&path, "moves"),
        ["Talk, tick 1 (10 times), Talk", "Talk", "Talk, tick 1 (10 times)", "", "tick 1 (5 times)"]
    );
    let text = fs::read_to_string(&path).unwrap();
    assert_eq!(text.lines().count(), 5 + 2);

    assert!(shipped().record_saves(&path).is_ok());
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    let report = shipped().also_from_saves(&path).can_always_reach(ShippedState::Shop).run().unwrap();
    assert_eq!(report.situations(), shipped().run().unwrap().situations() + 5);
}

#[test]
fn each_state_of_a_table_has_one() {
    let (_folder, path) = record();
    assert!(Explorer::new(Gate::Shut).events(GateEvent::ALL).record_saves(&path).is_ok());
    assert_eq!(column(&path, "states"), ["Bent", "Open", "Shut"]);
}

#[test]
fn random_play_records_the_places_that_the_search_did_not_reach() {
    let (_folder, path) = record();
    assert!(!shipped().limit(2).random_moves(5_000).record_saves(&path).unwrap().is_exhaustive());
    assert_eq!(column(&path, "states"), ["Shop", "Talking", "Talking", "Walking", "Walking"]);
}

#[test]
fn the_rules_must_hold_from_each_save() {
    stateful! {
        #[derive(Debug, Clone, Serialize, Deserialize)]
        struct Patched { score: u8 = 0 }
        events { Talk }
        clock u32;
        stack;

        state Walking { on Talk => push Shop; after 5 => {} }
        #[allow(unreachable_state)]
        state Talking { sequence { wait 10; wait on Talk; } done => Walking; }
        state Shop { on Talk => pop; }
    }
    let (_folder, path) = record();
    let explorer = Explorer::new(Patched::new()).events(PatchedEvent::ALL).ticks([1]);
    let explorer = explorer.can_always_reach(PatchedState::Walking);
    assert!(explorer.run().is_ok());
    let failure = explorer.also_from_saves(&path).run().unwrap_err();
    assert!(failure.moves().is_empty());
    assert_says(failure, &["no way to reach Walking", "1.0.json:2, made in Shop"]);
}

#[test]
fn every_save_that_does_not_load_is_listed_with_its_reason() {
    stateful! {
        #[derive(Debug, Clone, Serialize, Deserialize)]
        struct Cut { score: u8 = 0 }
        clock u32;
        state Walking { after 5 => {} }
    }
    let (_folder, path) = record();
    let failure = Explorer::new(Cut::new()).also_from_saves(&path).also_from_saves("gone.json").run().unwrap_err();
    let message = failure.to_string();
    let lines: Vec<_> = message.lines().collect();
    assert_eq!(lines.len(), 5, "{message}");
    assert_says(lines[0], &["1.0.json", "3 of 5"]);
    assert_says(lines[1], &["1.0.json:2, made in Shop: ", "`Shop`"]);
    assert_says(lines[2], &["1.0.json:3, made in Talking: ", "`Talking`"]);
    assert_says(lines[3], &["1.0.json:4, made in Talking: ", "`Talking`"]);
    assert_says(lines[4], &["gone.json"]);
}

#[test]
fn a_file_that_is_empty_or_garbled_is_an_error_that_names_it() {
    let (_folder, path) = record();
    let text = fs::read_to_string(&path).unwrap();
    let garbled: [(Vec<u8>, &str); 8] = [
        (Vec::new(), "it is empty"),
        (b" \r\n".into(), "it is empty"),
        (b"[]".into(), "not a file of recorded saves"),
        (br#"{"format":"fsm-test saves 1","saves":[]}"#.into(), "list of saves is empty"),
        (text.replace("saves 1", "saves 2").into(), "its format is"),
        (text[..text.len() / 2].into(), "EOF"),
        (text.replacen('\n', "\n<<<<<<< HEAD\n", 1).into(), "line 2"),
        (format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-8"),
    ];
    for (bytes, reason) in garbled {
        fs::write(&path, bytes).unwrap();
        assert_says(shipped().also_from_saves(&path).run().unwrap_err(), &["1.0.json", reason]);
    }
}

#[test]
fn a_file_outlives_editors_and_checkouts() {
    let (_folder, path) = record();
    let text = fs::read_to_string(&path).unwrap();
    let expected = shipped().also_from_saves(&path).run().unwrap().situations();
    let indented = format!("{:#}", serde_json::from_str::<serde_json::Value>(&text).unwrap());
    for changed in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), indented] {
        fs::write(&path, changed).unwrap();
        assert_eq!(shipped().also_from_saves(&path).run().unwrap().situations(), expected);
    }
}

#[test]
fn a_failure_leaves_the_file_as_it_was() {
    let (folder, path) = record();
    let text = fs::read_to_string(&path).unwrap();
    assert!(shipped().always("no score", |it| it.score == 0).record_saves(&path).is_err());
    let with_odd_keys = std::collections::BTreeMap::from([((1, 2), 3)]);
    assert_says(Explorer::new(with_odd_keys).record_saves(&path).unwrap_err(), &["1.0.json", "key must be a string"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), text);

    assert_says(shipped().record_saves(folder.path()).unwrap_err(), &["cannot be written"]);
}
