//! Saves in format 1, which every release must load. Never write these files again.

use super::knight::KnightEvent::{Guard, Hit, Jump, Pause, Swing};
use super::knight::{Game, Knight};

const JSON: &str = include_str!("../../fixtures/save-format-1/knights.json");
const RON: &str = include_str!("../../fixtures/save-format-1/knights.ron");
const POSTCARD: &[u8] = include_bytes!("../../fixtures/save-format-1/knights.postcard");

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

#[test]
fn the_fixtures_load() {
    assert_eq!(serde_json::from_str::<Vec<Knight>>(JSON).unwrap(), samples());
    assert_eq!(ron::from_str::<Vec<Knight>>(RON).unwrap(), samples());
    assert_eq!(postcard::from_bytes::<Vec<Knight>>(POSTCARD).unwrap(), samples());
}

#[test]
fn saves_are_still_written_like_the_fixtures() {
    let (knights, config) = (samples().to_vec(), ron::ser::PrettyConfig::new());
    assert!(serde_json::to_string_pretty(&knights).unwrap().lines().eq(JSON.lines()));
    assert!(ron::ser::to_string_pretty(&knights, config).unwrap().lines().eq(RON.lines()));
    assert_eq!(postcard::to_allocvec(&knights).unwrap(), POSTCARD);
}
