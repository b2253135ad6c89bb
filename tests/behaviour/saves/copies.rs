//! `Clone`, `Copy`, equality and hashes.

use std::hash::{BuildHasher, RandomState};

use fsm_runtime::stateful;

use super::knight::{Knight, assert_unnoticed};

#[test]
fn a_copy_from_any_point_goes_on_exactly() {
    assert_unnoticed(|knight| *knight);
}

#[test]
fn a_clone_from_any_point_goes_on_exactly() {
    assert_unnoticed(Knight::clone);
}

/// Neither `Clone` nor comparable, which events need not be.
struct Letter;

stateful! {
    #[derive(Debug, Clone, PartialEq, Eq, Hash)]
    struct Courier { twin: Option<Box<Courier>> = None }
    events { Post(Letter), Rest }

    state Idle {
        on Post(_) => Riding;
        fn split(&mut self) {
            self.send(Post(Letter));
            self.twin = Some(Box::new(self.clone()));
        }
    }
    state Riding { on Rest => Idle; after 1.0 => Idle; }
}

#[test]
fn a_clone_made_within_a_step_is_outside_any_and_has_no_requests() {
    let mut courier = Courier::new();
    courier.split();
    let mut twin = courier.twin.take().unwrap();
    assert_eq!((courier.state(), twin.state()), (CourierState::Riding, CourierState::Idle));
    twin.tick(0.0);
    assert_eq!(twin.state(), CourierState::Idle);
    assert_eq!(twin.send(CourierEvent::Post(Letter)), fsm_runtime::Outcome::Transitioned);
}

#[test]
fn equality_and_hashes_see_clocks() {
    let riding_for = |time| {
        let mut courier = Courier::builder().start_in(Courier::Riding).build();
        courier.tick(time);
        courier
    };
    let hasher = RandomState::new();
    assert_eq!(riding_for(0.5), riding_for(0.5));
    assert_eq!(hasher.hash_one(riding_for(0.5)), hasher.hash_one(riding_for(0.5)));
    assert_ne!(riding_for(0.5), riding_for(0.5_f32.next_up()));
    assert_ne!(hasher.hash_one(riding_for(0.5)), hasher.hash_one(riding_for(0.25)));

    let mut rested = riding_for(0.5);
    rested.send(CourierEvent::Rest);
    assert_eq!(rested, Courier::new(), "a state that was left leaves nothing behind");
}
