//! The machine's derives reach into its sequences.

use std::hash::{BuildHasher, RandomState};

use fsm_runtime::stateful;

stateful! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
    struct Archer { pull: u32 }
    clock u32;
    sequence draw(strength: u32) { 'held: wait strength; wait until strength > 9; }
    state Aiming {
        every 100 => {}
        sequence {
            let aim: u32 = self.pull;
            self.pull = 0;
            for arrow in 0..2 { wait draw(aim + arrow); self.pull = arrow; }
        }
    }
}

#[test]
fn locals_and_pending_delays_count_in_comparisons() {
    let (archer, hasher) = (Archer::new(5), RandomState::new());
    let mut later = archer;
    assert_eq!((later, hasher.hash_one(later)), (archer, hasher.hash_one(archer)));
    later.tick(1);
    for other in [later, Archer::new(6)] {
        assert!(other != archer && hasher.hash_one(other) != hasher.hash_one(archer));
    }
}

#[test]
fn debug_shows_each_wait_with_its_locals() {
    let expected = "Aiming { every: [0 of 100 (100 left)], sequence: #1 wait draw(aim + arrow) \
        { aim: 10, range: Rounds { next: 1, left: 1 }, arrow: 0 } \
        > 'held: wait strength { strength: 10 } at 0 of 10 (10 left) }";
    let mut archer = Archer::new(10);
    assert_eq!(format!("{:?}", archer.state), expected);
    archer.tick(21);
    assert_eq!(format!("{:?}", archer.state), "Aiming { every: [21 of 100 (79 left)], sequence: ended }");
}

#[cfg(feature = "bevy")]
#[test]
fn reflection_reaches_locals_and_rebuilds_the_machine() {
    use bevy_reflect::{FromReflect, GetPath, PartialReflect};
    let mut archer = Archer::new(5);
    archer.tick(2);
    assert_eq!(archer.path::<u32>("state.active.sequence.frame.0.aim"), Ok(&5));
    assert_eq!(archer.reflect_clone().unwrap().downcast_ref(), Some(&archer));
    assert_eq!(Archer::from_reflect(&archer), Some(archer));
}
