//! What `sync` and `detach` do to an entity.

use fsm_runtime::stateful;

use super::fixtures::BrainState::*;
use super::fixtures::{Badge, Brain, Recorder, Shield, Speed};

fn guarding() -> (Brain, Recorder) {
    let (mut brain, mut entity) = (Brain::new(), Recorder::default());
    assert_eq!(entity.after(&mut brain, &[Guard]), "+Speed(1) +Shield(2)");
    (brain, entity)
}

#[test]
fn a_shared_provider_is_not_touched() {
    let (mut brain, mut entity) = guarding();
    assert_eq!(entity.after(&mut brain, &[Patrol]), "-Shield");
    assert_eq!(entity.after(&mut brain, &[Patrol]), "");
}

#[test]
fn states_passed_through_between_syncs_cost_nothing() {
    let (mut brain, mut entity) = guarding();
    assert_eq!(entity.after(&mut brain, &[Flee, Asleep, Guard]), "");
}

#[test]
fn removals_come_before_insertions() {
    let (mut brain, mut entity) = guarding();
    assert_eq!(entity.after(&mut brain, &[Flee]), "-Speed -Shield +Speed(9)");
}

#[test]
fn a_child_hides_its_parents_provider_while_it_is_active() {
    let (mut brain, mut entity) = guarding();
    assert_eq!(entity.after(&mut brain, &[Rooted]), "-Speed +Speed(0)");
    assert_eq!(entity.after(&mut brain, &[Steady]), "-Speed +Speed(1)");
}

#[test]
fn changed_values_come_back_through_keep_and_on_remove() {
    let (mut brain, mut entity) = guarding();
    entity.set(Speed(4));
    entity.set(Shield(-1));
    entity.after(&mut brain, &[Flee]);
    assert_eq!(brain.pace, 4);
    assert_eq!(entity.after(&mut brain, &[Guard]), "-Speed +Speed(4) +Shield(-1)");
}

#[test]
fn a_provider_declared_in_a_state_is_new_after_each_entry() {
    let (mut brain, mut entity) = (Brain::new(), Recorder::default());
    entity.after(&mut brain, &[Flee]);
    brain.goto(Brain::Flee(20));
    assert_eq!(entity.after(&mut brain, &[]), "-Speed +Speed(20)");
    assert_eq!(entity.after(&mut brain, &[Patrol, Flee]), "-Speed +Speed(9)");
}

#[test]
fn a_component_that_someone_else_removed_stays_away_and_is_then_made_afresh() {
    let (mut brain, mut entity) = guarding();
    entity.set(Shield(7));
    entity.after(&mut brain, &[Patrol]);
    entity.after(&mut brain, &[Guard]);
    entity.lose::<Shield>();
    entity.lose::<Speed>();
    assert_eq!(entity.after(&mut brain, &[Steady]), "");
    entity.after(&mut brain, &[Asleep]);
    assert_eq!(entity.after(&mut brain, &[Guard]), "+Speed(1) +Shield(2)");
}

#[test]
fn detach_removes_only_what_the_machine_added() {
    let (mut brain, mut entity) = (Brain::new(), Recorder::default());
    entity.set(Badge(1));
    entity.set(Shield(5));
    entity.after(&mut brain, &[]);
    brain.detach(&mut entity);
    assert_eq!(entity.edits(), "-Speed");
    assert_eq!((entity.get(), entity.get()), (Some(Badge(1)), Some(Shield(5))));
}

#[test]
fn a_detached_machine_takes_its_values_to_another_entity() {
    let (mut brain, mut entity) = guarding();
    entity.set(Speed(4));
    entity.set(Shield(-1));
    brain.detach(&mut entity);
    assert_eq!(Recorder::default().after(&mut brain, &[]), "+Speed(4) +Shield(-1)");
}

#[test]
fn entering_a_child_does_not_renew_its_parents_provider() {
    stateful! {
        struct Knight;
        state Up {
            keep component shield: Shield = Shield(2);
            state Left;
            state Right;
        }
        state Down { keep component shield: Shield = Shield(30); }
    }
    let (mut knight, mut entity) = (Knight::new(), Recorder::default());
    entity.after(&mut knight, &[]);
    entity.set(Shield(1));
    assert_eq!(entity.after(&mut knight, &[KnightState::Right]), "");
    assert_eq!(entity.after(&mut knight, &[KnightState::Up]), "-Shield +Shield(1)");
    assert_eq!(entity.after(&mut knight, &[KnightState::Down]), "-Shield +Shield(30)");
    assert_eq!(entity.after(&mut knight, &[KnightState::Left]), "-Shield +Shield(1)");
}

#[test]
fn regions_share_a_provider_and_one_may_hide_their_parents() {
    stateful! {
        struct Robot;
        component walk: Speed = Speed(1);
        component shield: Shield = Shield(2);
        with walk;

        region Legs {
            state Standing;
            state Running { component run: Speed = Speed(5); }
            state Crouching { with shield; }
        }
        region Arms {
            state Lowered;
            state Blocking { with shield; }
        }
    }
    use RobotState::*;
    let (mut robot, mut entity) = (Robot::new(), Recorder::default());
    assert_eq!(entity.after(&mut robot, &[Crouching, Blocking]), "+Speed(1) +Shield(2)");
    assert_eq!(entity.after(&mut robot, &[Running]), "-Speed +Speed(5)");
    assert_eq!(entity.after(&mut robot, &[Lowered]), "-Shield");
    assert_eq!(entity.after(&mut robot, &[Standing]), "-Speed +Speed(1)");
}

#[test]
fn types_are_edited_in_the_order_that_they_are_first_written() {
    stateful! {
        struct Knight;
        state Up {
            with walk;
            state Braced { component shield: Shield = Shield(2); }
            component badge: Badge = Badge(3);
        }
        component walk: Speed = Speed(1);
    }
    assert_eq!(Recorder::default().after(&mut Knight::new(), &[]), "+Shield(2) +Badge(3) +Speed(1)");
}

#[test]
fn one_method_may_receive_from_several_providers() {
    stateful! {
        struct Runner { seen: Vec<i32> = Vec::new() }
        #[on_remove(slow, fast)]
        fn note(&mut self, old: Speed) { self.seen.push(old.0); }
        state Slow { component slow: Speed = Speed(1); }
        state Fast { component fast: Speed = Speed(self.seen[0] + 10); }
    }
    let (mut runner, mut entity) = (Runner::new(), Recorder::default());
    entity.after(&mut runner, &[]);
    entity.after(&mut runner, &[RunnerState::Fast]);
    runner.detach(&mut entity);
    assert_eq!(runner.seen, [1, 11]);
}
