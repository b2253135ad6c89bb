//! Which transition an event takes, and what one machine reports.

use fsm_runtime::chart::Trigger;
use fsm_runtime::{Control, Outcome, Receive, StateMachine};

use Lift::{Broken, Moving, Open, Shut};
use LiftEvent::{Arrive, Bell, Call, Fault, Mend};

#[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
#[machine(
    events { Call, Arrive, Bell, Fault, Mend }
    priority Fault > Arrive > Call;
    output i8 = -1;
    on Fault => Broken / 9;
    on Bell => {}
)]
enum Lift {
    #[on(Call | Arrive => Shut / 1 + 1)]
    Open,
    #[initial]
    #[on(Call => Moving / 3)]
    #[on(Bell => Open, Fault => {})]
    Shut,
    #[on(Arrive => Open, Call => Moving)]
    Moving,
    #[on(Mend => Shut, _ => Broken / 0)]
    Broken,
}

#[test]
fn a_states_own_transitions_come_before_the_shared_ones() {
    const TABLE: [[Lift; 5]; 4] = Lift::TABLE;
    let expected = [
        [Shut, Shut, Open, Broken, Open],
        [Moving, Shut, Open, Shut, Shut],
        [Moving, Open, Moving, Broken, Moving],
        [Broken, Broken, Broken, Broken, Shut],
    ];
    assert_eq!(TABLE, expected);
    assert_eq!(Lift::ALL.map(|state| LiftEvent::ALL.map(|event| state.next(event))), expected);
}

#[test]
fn the_output_is_that_of_the_transition_taken() {
    let outputs = Lift::ALL.map(|state| LiftEvent::ALL.map(|event| state.output(event)));
    assert_eq!(outputs, [[2, 2, -1, 9, -1], [3, -1, -1, -1, -1], [-1, -1, -1, 9, -1], [0, 0, 0, 0, -1]]);
}

#[test]
fn lookups_run_at_compile_time() {
    const DEPARTURE: (Lift, i8) = (Lift::INITIAL.next(Call), Lift::INITIAL.output(Call));
    assert_eq!(DEPARTURE, (Moving, 3));
}

#[test]
fn a_step_gives_the_output_of_the_state_that_it_leaves() {
    let mut lift = Shut;
    assert_eq!([Call, Fault, Call].map(|event| (lift.step(event), lift)), [(3, Moving), (9, Broken), (0, Broken)]);
}

#[test]
fn a_number_out_of_range_is_not_taken_even_by_a_wildcard() {
    let mut lift = Broken;
    for number in [5, 8, 256 + 4, usize::MAX] {
        assert_eq!((lift.step_index(number), lift), (-1, Broken));
    }
    assert_eq!((lift.step_index(Mend.index()), lift), (-1, Shut));
}

#[test]
fn send_tells_a_transition_to_the_same_state_from_none() {
    let mut lift = Moving;
    assert_eq!([Call, Bell, Mend].map(|event| lift.can(event)), [true, true, false]);
    assert_eq!(
        [Call, Bell, Mend].map(|event| lift.send(event)),
        [Outcome::Transitioned, Outcome::Handled, Outcome::Ignored]
    );
    assert_eq!((lift.send(Arrive), lift), (Outcome::Transitioned, Open));
}

#[test]
fn goto_needs_no_transition() {
    let mut lift = Broken;
    lift.goto(Moving);
    assert_eq!((lift.state(), lift.is(Moving), lift.is(Broken)), (Moving, true, false));
}

#[test]
fn the_first_of_the_highest_events_wins() {
    assert_eq!(Lift::highest([Call, Bell, Fault, Arrive]), Some(Fault));
    assert_eq!(Lift::highest([Mend, Bell]), Some(Mend));
    assert_eq!(Lift::highest([]), None);
}

#[test]
fn generic_code_can_drive_a_table() {
    fn drive<M: Control + Receive<E>, E>(mut machine: M, from: M::State, event: E) -> (bool, Outcome, Vec<M::State>) {
        machine.start();
        machine.try_goto(from).expect("no state needs arguments");
        (machine.can(&event), machine.send(event), machine.active().collect())
    }
    assert_eq!(drive(Lift::INITIAL, Moving, Arrive), (true, Outcome::Transitioned, vec![Open]));
}

#[test]
fn the_chart_lists_the_transitions_as_written() {
    let chart = Lift::CHART;
    let states: Vec<_> = chart.states.iter().map(|state| (state.name, state.is_initial)).collect();
    assert_eq!(states, [("Open", false), ("Shut", true), ("Moving", false), ("Broken", false)]);
    let rows: Vec<_> = chart.transitions.iter().map(|row| (row.source, row.trigger, row.target, row.output)).collect();
    let first = [
        (None, Trigger::Event(3), Some(3), Some("9")),
        (None, Trigger::Event(2), None, None),
        (Some(0), Trigger::Event(0), Some(1), Some("1 + 1")),
        (Some(0), Trigger::Event(1), Some(1), Some("1 + 1")),
    ];
    assert_eq!((&rows[..4], rows.len()), (&first[..], 11));
    assert_eq!(rows[10], (Some(3), Trigger::AnyEvent, Some(3), Some("0")));
}
