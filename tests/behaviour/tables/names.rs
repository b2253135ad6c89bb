//! Enums with little to offer, or with names that generated code also uses.

use fsm_runtime::{Outcome, StateMachine};

#[derive(Clone, Copy, StateMachine)]
#[machine(events { Some, None, Event, Output, r#match } output bool = false;)]
#[allow(non_camel_case_types)]
enum Awkward {
    #[on(None => None / true)]
    Error,
    #[on(Output => Output)]
    None,
    #[on(Event => State)]
    Output,
    #[on(Some => Event)]
    State,
    #[on(r#match => r#loop)]
    Event,
    r#loop,
}

#[test]
fn any_name_works_with_only_clone_and_copy() {
    use AwkwardEvent as E;
    let mut machine = Awkward::INITIAL;
    assert!(machine.step(E::None));
    machine.run(&[E::Output, E::Event, E::Some]);
    assert_eq!((machine.send(E::r#match), machine.name()), (Outcome::Transitioned, "loop"));
    assert_eq!(Awkward::from_name("State").map(Awkward::index), Some(3));
}

#[test]
fn a_table_needs_no_events() {
    #[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
    enum Suit {
        Hearts,
        Spades,
    }
    let mut suit = Suit::INITIAL;
    suit.goto(Suit::Spades);
    assert_eq!((suit.name(), Suit::TABLE, Suit::CHART.events.len()), ("Spades", [[], []], 0));
}

#[test]
fn the_list_of_events_may_be_empty() {
    #[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
    #[machine(events {} output u8 = 7;)]
    enum Stone {
        Still,
    }
    let mut stone = Stone::Still;
    stone.run(&[]);
    assert_eq!((stone.step_index(0), stone, Stone::highest([])), (7, Stone::Still, None));
}
