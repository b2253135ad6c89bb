//! Saves in each format, which every later release must load. Never write these files again.

use super::bard::{self, Bard};
use super::knight::KnightEvent::{Guard, Hit, Jump, Pause, Swing};
use super::knight::{Game, Knight};

const JSON_1: &str = include_str!("../../fixtures/save-format-1/knights.json");
const RON_1: &str = include_str!("../../fixtures/save-format-1/knights.ron");
const POSTCARD: &[u8] = include_bytes!("../../fixtures/save-format-1/knights.postcard");
const JSON_2: &str = include_str!("../../fixtures/save-format-2/knights.json");
const RON_2: &str = include_str!("../../fixtures/save-format-2/knights.ron");
const JSON_3: &str = include_str!("../../fixtures/save-format-3/knights.json");
const RON_3: &str = include_str!("../../fixtures/save-format-3/knights.ron");
const POSTCARD_3: &[u8] = include_bytes!("../../fixtures/save-format-3/knights.postcard");

/// The machines in each fixture: waiting to start, in the thick of it, and paused.
pub fn samples() -> [Knight; 3] {
    let waiting = Knight::builder().start_in(Knight::Airborne(3.5)).build();
    let Game { mut knight, mut arm, mut log } = Game::default();
    for event in [Jump, Hit(3), Guard] {
        knight.send(event, &mut log);
        knight.sync(&mut arm);
        knight.tick(0.1, &mut log);
    }
    let guarding = knight;
    for event in [Guard, Swing, Pause] {
        knight.send(event, &mut log);
        knight.sync(&mut arm);
        knight.tick(0.3, &mut log);
    }
    [waiting, guarding, knight]
}

/// Format 2 adds one that waits to start in a state without arguments.
fn samples_2() -> Vec<Knight> {
    samples().into_iter().chain([Knight::builder().start_in(Knight::Paused).build()]).collect()
}

#[test]
fn format_1_loads() {
    assert_eq!(serde_json::from_str::<Vec<Knight>>(JSON_1).unwrap(), samples());
    assert_eq!(ron::from_str::<Vec<Knight>>(RON_1).unwrap(), samples());
    assert_eq!(postcard::from_bytes::<Vec<Knight>>(POSTCARD).unwrap(), samples());
}

#[test]
fn format_2_loads() {
    assert_eq!(serde_json::from_str::<Vec<Knight>>(JSON_2).unwrap(), samples_2());
    assert_eq!(ron::from_str::<Vec<Knight>>(RON_2).unwrap(), samples_2());
}

#[test]
fn format_3_loads() {
    assert_eq!(serde_json::from_str::<Vec<Knight>>(JSON_3).unwrap(), samples_2());
    assert_eq!(ron::from_str::<Vec<Knight>>(RON_3).unwrap(), samples_2());
    assert_eq!(postcard::from_bytes::<Vec<Knight>>(POSTCARD_3).unwrap(), samples_2());
}

#[test]
fn saves_are_written_in_format_3() {
    let knights = samples_2();
    assert!(serde_json::to_string_pretty(&knights).unwrap().lines().eq(JSON_3.lines()));
    assert!(ron::ser::to_string_pretty(&knights, ron::ser::PrettyConfig::new()).unwrap().lines().eq(RON_3.lines()));
    assert_eq!(postcard::to_allocvec(&knights).unwrap(), POSTCARD_3);
}

/// `tests/formats` loads their binary fixtures.
#[test]
fn sequences_stacks_and_rounds_load_from_text() {
    let json = [
        include_str!("../../fixtures/save-format-2/bards.json"),
        include_str!("../../fixtures/save-format-3/bards.json"),
    ];
    let ron = [
        include_str!("../../fixtures/save-format-2/bards.ron"),
        include_str!("../../fixtures/save-format-3/bards.ron"),
    ];
    for (json, ron) in json.into_iter().zip(ron) {
        assert_eq!(serde_json::from_str::<Vec<Bard>>(json).unwrap(), bard::samples());
        assert_eq!(ron::from_str::<Vec<Bard>>(ron).unwrap(), bard::samples());
    }
    assert_eq!(serde_json::to_string(&bard::samples()).unwrap(), json[1].trim_end());
}
