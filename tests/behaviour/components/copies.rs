//! Clones, rollbacks and `resync`.

use std::hash::{BuildHasher, RandomState};

use super::fixtures::BrainState::*;
use super::fixtures::{Badge, Brain, Recorder, Shield, Speed, brain_in};

#[test]
fn a_copy_goes_on_as_the_original_would() {
    let (mut brain, mut entity) = (Brain::new(), Recorder::default());
    entity.after(&mut brain, &[Guard]);
    entity.set(Shield(-1));
    entity.after(&mut brain, &[Patrol]);
    let mut copy = brain;
    assert_eq!(entity.after(&mut copy, &[Guard]), "+Shield(-1)");
}

#[test]
fn equality_and_hashes_count_kept_values_but_not_the_last_sync() {
    let (mut brain, mut entity, hasher) = (Brain::new(), Recorder::default(), RandomState::new());
    entity.after(&mut brain, &[Guard]);
    assert_eq!(brain, brain_in(Guard));
    assert_eq!(hasher.hash_one(brain), hasher.hash_one(brain_in(Guard)));
    entity.after(&mut brain, &[Patrol]);
    assert_ne!(brain, Brain::new());
}

#[test]
fn resync_keeps_what_is_wanted_and_adds_what_is_missing() {
    let (mut brain, mut other) = (Brain::new(), Recorder::default());
    Recorder::default().after(&mut brain, &[Guard]);
    other.set(Shield(8));
    brain.resync(&mut other);
    assert_eq!(other.edits(), "+Speed(1)");
    assert_eq!(other.after(&mut brain, &[]), "");
    other.after(&mut brain, &[Patrol]);
    assert_eq!(other.after(&mut brain, &[Guard]), "+Shield(8)");
}

#[test]
fn resync_removes_the_machines_other_types_and_no_more() {
    let mut entity = Recorder::default();
    entity.set(Shield(8));
    entity.set(Badge(1));
    Brain::new().resync(&mut entity);
    assert_eq!(entity.edits(), "-Shield +Speed(1)");
    assert_eq!(entity.get(), Some(Badge(1)));
}

#[test]
fn resync_hands_back_a_value_that_the_machine_gave() {
    let (mut brain, mut entity) = (Brain::new(), Recorder::default());
    entity.after(&mut brain, &[Guard]);
    entity.set(Shield(-1));
    entity.set(Speed(4));
    brain.goto(Asleep);
    brain.resync(&mut entity);
    assert_eq!(entity.edits(), "-Speed -Shield");
    assert_eq!(entity.after(&mut brain, &[Guard]), "+Speed(4) +Shield(-1)");
}

#[test]
fn a_rollback_keeps_nothing_from_the_future() {
    let (mut brain, mut entity) = (Brain::new(), Recorder::default());
    entity.after(&mut brain, &[Asleep]);
    let mut past = brain;
    entity.after(&mut brain, &[Guard]);
    entity.set(Shield(-1));
    entity.set(Speed(4));
    past.resync(&mut entity);
    assert_eq!(entity.edits(), "-Speed -Shield");
    assert_eq!(entity.after(&mut past, &[Guard]), "+Speed(1) +Shield(2)");
}

#[cfg(feature = "serde")]
mod loaded {
    use fsm_runtime::stateful;
    use serde::{Deserialize, Serialize};

    use super::{Recorder, Speed};

    stateful! {
        #[derive(Serialize, Deserialize)]
        struct Knight;
        state Up { component walk: Speed = Speed(1); keep component armour: u8 = 5; }
    }

    fn loaded() -> Knight {
        serde_json::from_str(&serde_json::to_string(&Knight::new()).unwrap()).unwrap()
    }

    #[test]
    fn the_first_sync_is_a_resync() {
        let mut entity = Recorder::default();
        entity.set(Speed(7));
        assert_eq!(entity.after(&mut loaded(), &[]), "+5");
    }

    #[test]
    fn a_step_before_the_first_sync_loses_no_value() {
        let mut knight = loaded();
        let mut entity = Recorder::default();
        entity.set(Speed(7));
        entity.set(3_u8);
        assert_eq!(entity.after(&mut knight, &[KnightState::Up]), "-Speed -u8 +Speed(1) +3");
    }

    #[test]
    fn detach_before_any_sync_takes_back_what_is_there() {
        let (mut knight, mut entity) = (loaded(), Recorder::default());
        entity.set(3_u8);
        knight.detach(&mut entity);
        assert_eq!(entity.edits(), "-u8");
        assert_eq!(entity.after(&mut knight, &[]), "+Speed(1) +3");
    }
}
