//! Every form, with a context, and inside values of the user's own.

use fsm_runtime::{StateMachine, stateful};
use fsm_test::Explorer;

use crate::{Lift, LiftEvent, assert_says};

#[derive(Debug, Clone, Copy, PartialEq, StateMachine, serde::Serialize, serde::Deserialize)]
#[machine(events { Coin, Push, Kick })]
pub enum Gate {
    #[on(Coin => Open)]
    Shut,
    #[on(Push => Shut, Kick => Bent)]
    Open,
    Bent,
}

#[test]
fn a_table_is_explored() {
    let report = Explorer::new(Gate::Shut).events([GateEvent::Coin]).run().unwrap();
    assert_eq!(report.never_entered(), ["Bent"]);
    assert_eq!(report.never_taken(), ["Open: on Push => Shut", "Open: on Kick => Bent"]);
    let stuck = Explorer::new(Gate::Shut).events([GateEvent::Push]).run().unwrap();
    assert_eq!(stuck.never_entered(), ["Open", "Bent"]);

    let failure = Explorer::new(Gate::Shut).events(GateEvent::ALL).can_always_reach(Gate::Shut).run().unwrap_err();
    assert_eq!(failure.moves(), ["Coin", "Kick"]);
    assert_says(failure, &["Kick   Bent"]);
}

#[test]
fn so_is_a_struct_with_the_derive() {
    #[derive(Debug, Clone, Default, StateMachine)]
    #[machine(
        derive(Debug, Clone);
        events { Wind }
        state Stopped { on Wind => Running; }
        state Running { after 1.0 => {} }
    )]
    struct Watch {
        #[state]
        state: WatchMachine,
    }
    let explorer = Explorer::new(Watch::default()).events(WatchEvent::ALL).ticks([0.5]);
    // Not started, stopped, and running with its timer at the start, halfway or past.
    assert_eq!(explorer.run().unwrap().situations(), 5);
    assert_eq!(explorer.can_always_reach(WatchState::Stopped).run().unwrap_err().moves(), ["Wind"]);
}

stateful! {
    #[derive(Debug, Clone)]
    struct Thief;
    events { Grab, Flee }
    context gold: &mut u8;
    clock u32;

    state Lurking { on Grab if *gold > 0 => Hiding { *gold -= 1; } after 1 => {} }
    state Hiding { after 2 => Lurking; on Flee if *gold > 9 => Gone; }
    state Gone;
}

#[derive(Debug, Clone)]
struct Town {
    thief: Thief,
    gold: u8,
    lifts: Vec<Lift>,
}

fn town() -> Explorer<Town> {
    Explorer::new(Town { thief: Thief::new(), gold: 2, lifts: vec![Lift::new()] })
        .with_moves(ThiefEvent::ALL, |town, event| town.thief.send(event, &mut town.gold))
        .with_move("frame", |town| town.thief.tick(1, &mut town.gold))
}

#[test]
fn machines_in_a_world_are_found_and_their_clocks_understood() {
    let report = town().run().unwrap();
    assert!(report.is_exhaustive());
    assert_eq!(report.never_entered(), ["Gone", "Rising", "Up", "Roof"]);

    let report = town().with_move("call", |town| town.lifts[0].send(LiftEvent::Call)).run().unwrap();
    assert_eq!(report.never_entered(), ["Gone", "Up", "Roof"]);
}

#[test]
fn a_failure_in_a_world_shows_the_states_of_each_machine() {
    let failure = town().can_always("see gold", |town| town.gold > 0).run().unwrap_err();
    assert_eq!(failure.moves(), ["Grab", "frame", "frame", "Grab"]);
    assert_says(failure, &["Grab   Thief: Hiding; Lift: Down", "gold: 0"]);
}

#[test]
fn so_is_a_machine_in_the_state_of_another() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Lamp;
        clock u32;
        state Warming { after 2 => {} }
    }
    stateful! {
        #[derive(Debug, Clone)]
        struct Room;
        events { Enter, Wait }
        state Empty { on Enter => Lit; }
        state Lit {
            field lamp: Lamp = Lamp::new();
            on Wait => { self.lamp.tick(1); }
        }
    }
    let report = Explorer::new(Room::new()).events(RoomEvent::ALL).run().unwrap();
    assert_eq!((report.is_exhaustive(), report.situations()), (true, 4));
    assert!(report.never_entered().is_empty() && report.never_taken().is_empty());
}

#[test]
fn debug_is_as_it_was_within_a_move_and_afterwards() {
    let before = format!("{:?}", Lift::new());
    let expected = before.clone();
    let explorer = Explorer::new(Lift::new()).with_move("log", move |it| assert_eq!(format!("{it:?}"), expected));
    assert!(explorer.run().is_ok());
    assert_eq!(format!("{:?}", Lift::new()), before);
}
