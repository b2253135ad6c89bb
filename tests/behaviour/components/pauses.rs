//! The values that a `push` takes off, and restarts on an entity that keeps no record.

use fsm_runtime::stateful;

use super::fixtures::{Badge, Recorder, Shield, Speed};

stateful! {
    #[derive(Clone, PartialEq)]
    #[allow(unreachable_state)]
    struct Skater { taken: Vec<i32> = Vec::new() }
    events { Restart }
    stack;
    component glide: Speed = Speed(1);
    on Restart => { *self = Self::new(); }

    #[on_remove(medal)]
    fn take(&mut self, old: Badge) { self.taken.push(old.0); }
    fn begin_anew(&mut self) { *self = Self::new(); }

    state Rink {
        with glide;
        stack;
        state Lap;
        state Turn;
        state Brake { component drag: Speed = Speed(0); }
    }
    state Lake { with glide; }
    state Guard { component pads: Shield = Shield(2); state Low; state High; }
    state Podium { component medal: Badge = Badge(3); #[fresh] component cape: Shield = Shield(4); }
    state Frozen { fn begin_anew(&mut self) {} }
}
use SkaterState::*;

/// A skater in `state`, whose components have all been changed to 50.
fn worn(state: SkaterState) -> (Skater, Recorder) {
    let mut skater = Skater::builder().start_in(state).build();
    let mut entity = Recorder::default();
    skater.sync(&mut entity);
    entity.lose::<Speed>().into_iter().for_each(|_| entity.set(Speed(50)));
    entity.lose::<Shield>().into_iter().for_each(|_| entity.set(Shield(50)));
    entity.lose::<Badge>().into_iter().for_each(|_| entity.set(Badge(50)));
    entity.edits();
    (skater, entity)
}

fn frozen(state: SkaterState) -> (Skater, Recorder) {
    let (mut skater, mut entity) = worn(state);
    skater.push(Frozen);
    entity.after(&mut skater, &[]);
    (skater, entity)
}

#[test]
fn a_pop_puts_back_a_states_own_value_and_a_shared_one() {
    for (state, edits) in [(Guard, "+Shield(50)"), (Lake, "+Speed(50)")] {
        let (skater, mut entity) = frozen(state);
        let mut clone = skater.clone();
        clone.pop();
        assert_eq!(entity.after(&mut clone, &[]), edits);
    }
}

#[test]
fn a_pop_puts_back_the_parents_value_that_the_pushed_state_hid() {
    let (mut skater, mut entity) = worn(Lap);
    skater.push(Brake);
    assert_eq!(entity.after(&mut skater, &[]), "-Speed +Speed(0)");
    skater.push(Frozen);
    assert_eq!(entity.after(&mut skater, &[]), "-Speed");
    skater.pop();
    skater.pop();
    assert_eq!(entity.after(&mut skater, &[]), "+Speed(50)");
}

#[test]
fn the_value_survives_what_happens_between_the_pop_and_the_sync() {
    for (state, next, edits) in [(Guard, High, "+Shield(50)"), (Lake, Turn, "+Speed(50)")] {
        let (mut skater, mut entity) = frozen(state);
        skater.pop();
        assert_eq!(entity.after(&mut skater, &[next]), edits);
    }
}

#[test]
fn a_push_and_its_pop_between_two_syncs_touch_nothing() {
    let (mut skater, mut entity) = worn(Guard);
    skater.push(Frozen);
    skater.pop();
    assert_eq!(entity.after(&mut skater, &[]), "");
}

#[test]
fn the_value_is_dropped_when_the_suspended_state_is_left() {
    for (state, edits) in [(Guard, "+Shield(2)"), (Lake, "+Speed(1)")] {
        let (mut skater, mut entity) = frozen(state);
        assert_eq!(entity.after(&mut skater, &[state]), edits);

        let (mut skater, _) = frozen(state);
        skater.goto(Podium);
        assert!(skater == Skater::builder().start_in(Podium).build());
    }
}

#[test]
fn an_earlier_visits_value_is_not_held() {
    let (mut skater, mut entity) = worn(Guard);
    skater.goto(Guard);
    skater.push(Frozen);
    entity.after(&mut skater, &[]);
    skater.pop();
    assert_eq!(entity.after(&mut skater, &[]), "+Shield(2)");
}

#[test]
fn fresh_and_on_remove_opt_out() {
    let (mut skater, mut entity) = frozen(Podium);
    skater.pop();
    assert_eq!(entity.after(&mut skater, &[]), "+Shield(4) +Badge(3)");
    assert_eq!(skater.taken, [50]);
}

#[test]
fn a_restart_within_a_step_replaces_the_old_components_and_gets_nothing_of_them() {
    let restarts: [fn(&mut Skater); 2] = [|skater| _ = skater.send(SkaterEvent::Restart), Skater::begin_anew];
    for restart in restarts {
        let (mut skater, mut entity) = worn(Podium);
        restart(&mut skater);
        restart(&mut skater);
        assert_eq!(entity.after(&mut skater, &[]), "-Shield -Badge +Speed(1)");
        assert!(skater.taken.is_empty());

        entity.set(Shield(8));
        restart(&mut skater);
        assert_eq!(entity.after(&mut skater, &[]), "-Speed +Speed(1)");
    }
}
