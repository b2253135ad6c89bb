//! States added to a struct that already exists: `cargo run --example door`.

use fsm_runtime::StateMachine;

#[derive(Debug, Clone, Default, StateMachine)]
#[machine(
    derive(Debug, Clone);
    #[derive(Debug, Clone, Copy)]
    events { Push, Pull, Key(u32) }

    state Closed {
        on Push => Opened { self.creak(); }
        on Key(number) if number == self.lock => Locked;
    }
    state Opened { on Pull => Closed; }
    state Locked {
        field rattles: u32 = 0;
        on Key(number) if number == self.lock => Closed;
        on Push | Pull => {
            self.rattles += 1;
            println!("  (rattle number {})", self.rattles);
        }
    }
)]
struct Door {
    #[state]
    state: DoorMachine,
    lock: u32,
    creaks: u32,
}

impl Door {
    fn creak(&mut self) {
        self.creaks += 1;
        println!("  (creak)");
    }
}

fn main() {
    use DoorEvent::{Key, Pull, Push};

    let mut door = Door { lock: 7, ..Door::default() };
    for event in [Push, Key(7), Pull, Key(7), Push, Pull, Key(3), Key(7), Push] {
        let outcome = door.send(event);
        println!("{event:?}: {outcome:?}, now {}", door.state());
    }
    println!("the door creaked {} times", door.creaks);
}

#[cfg(feature = "explore")]
#[test]
fn the_door_can_always_be_opened_again() {
    use DoorEvent::{Key, Pull, Push};

    let report = fsm_test::Explorer::new(Door { lock: 7, ..Door::default() })
        .events([Push, Pull, Key(7), Key(3)])
        .after_each_move(|door| door.creaks = 0)
        .after_each_move(|door| door.as_locked_mut().into_iter().for_each(|locked| locked.rattles = 0))
        .can_always_reach(DoorState::Opened)
        .run()
        .unwrap();
    assert!(report.is_exhaustive() && report.never_taken().is_empty(), "{report}");
}
