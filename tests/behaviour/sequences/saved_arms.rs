//! Saves made at a `wait first` or a `wait all`, and the patches that they outlive.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

/// A module with a machine that has this sequence.
macro_rules! version {
    ($module:ident { $($code:tt)* }) => {
        #[allow(dead_code)]
        mod $module {
            use super::*;
            stateful! {
                #[derive(Debug, PartialEq, Serialize, Deserialize)]
                #[allow(unused_sequence)]
                pub struct Play { pub log: Vec<u32> = Vec::new() }
                events { Cue, Skip }
                clock u32;
                sequence walk(time: u32) -> u32 { wait time; time }
                #[serde(alias = "walk")]
                sequence stroll(time: u32) -> u32 { wait time; time }
                state Acting { sequence { $($code)* } }
            }
        }
    };
}

version!(joined { 'meet: wait all { near = walk(1), far = walk(5), on Cue, 3, 9 } self.log.extend([near, far]); });
version!(reordered { 'meet: wait all { 3, on Skip, on Cue, near = walk(1), 9, far = walk(5) } self.log.extend([near, far]); });
version!(fewer { 'meet: wait all { walk(1), walk(5), 3, 9 } self.log.push(1); });
version!(one_delay_less { 'meet: wait all { walk(1), walk(5), on Cue, 9 } });
version!(other_event { 'meet: wait all { walk(1), walk(5), on Skip, 3, 9 } });
version!(single { 'meet: wait walk(5); });
version!(skippable { 'meet: wait first { on Skip => self.log.push(0), time = stroll(7) => self.log.push(time) } });
version!(timed { 'meet: wait first { walk(5), 2 } });

fn half_way() -> joined::Play {
    let mut play = joined::Play::new();
    play.tick(4);
    play.send(joined::PlayEvent::Cue);
    play
}

fn patched<New: for<'de> Deserialize<'de>>(old: &impl Serialize) -> Result<New, String> {
    serde_json::from_value(serde_json::to_value(old).unwrap()).map_err(|error| error.to_string())
}

#[test]
fn each_arm_goes_on_from_where_it_was() {
    let play = half_way();
    let from_text: joined::Play = ron::from_str(&ron::to_string(&play).unwrap()).unwrap();
    let from_bytes: joined::Play = postcard::from_bytes(&postcard::to_allocvec(&play).unwrap()).unwrap();
    for mut loaded in [from_text, from_bytes, patched(&play).unwrap()] {
        assert_eq!(loaded, play);
        loaded.tick(4);
        assert!(loaded.log.is_empty());
        loaded.tick(1);
        assert_eq!(loaded.log, [1, 5]);
    }
}

#[test]
fn with_a_label_arms_can_be_moved_removed_and_added() {
    let mut moved: reordered::Play = patched(&half_way()).unwrap();
    moved.tick(5);
    assert!(moved.log.is_empty());
    moved.send(reordered::PlayEvent::Skip);
    assert_eq!(moved.log, [1, 5]);

    let mut fewer: fewer::Play = patched(&half_way()).unwrap();
    fewer.tick(5);
    assert_eq!(fewer.log, [1]);

    let mut raced: skippable::Play = patched(&single::Play::new()).unwrap();
    raced.tick(5);
    assert_eq!(raced.log, [5]);
}

#[test]
fn arms_that_cannot_be_told_apart_or_started_do_not_fit() {
    let errors = [
        (patched::<one_delay_less::Play>(&half_way()).unwrap_err(), "namesakes"),
        (patched::<other_event::Play>(&half_way()).unwrap_err(), "lacks the arm `wait on Skip`"),
        (patched::<timed::Play>(&single::Play::new()).unwrap_err(), "lacks the arm `(delay)`"),
    ];
    for (error, cause) in errors {
        assert!(error.contains("`Acting`") && error.contains(cause), "{error}");
    }
}
