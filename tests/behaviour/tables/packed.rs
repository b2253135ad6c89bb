//! A machine of more than 256 cells reaches the runtime as bytes, and must mean what a small one does.

use fsm_runtime::Outcome::{Handled, Ignored, Transitioned};
use fsm_runtime::chart::Trigger;
use fsm_runtime::{StateMachine, stateful};
use seq_macro::seq;

use super::crowds::assert_agrees_with_next;

seq!(N in 0..100 {
    #[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
    #[machine(events { Push, Pull, Kick, #(Idle~N,)* } output u8 = 9; on Kick => Broken / 1; on Pull => {})]
    enum Gate {
        #[on(Push => Open / 2)]
        Shut,
        #[on(Pull => Shut, Kick => {})]
        Open,
        #[on(Push => {}, _ => Shut / 3)]
        Broken,
    }

    stateful! {
        struct Oven { is_hot: bool = false }
        events { Push, Pull, Kick, #(Idle~N,)* }

        on Kick => Off;
        state On {
            on Push if self.is_hot => Grilling;
            on Push | Pull => Off;
            state Baking { on Pull => {} }
            state Grilling {
                on _ if self.is_hot => Baking;
                on Kick => On;
            }
        }
        state Off { on Push => On; }
    }
});

#[test]
fn each_cell_of_a_large_table_has_its_first_transition() {
    use Gate::{Broken, Open, Shut};
    let events = [GateEvent::Push, GateEvent::Pull, GateEvent::Kick, GateEvent::Idle99];
    let cell = |mut gate: Gate, event| (gate.output(event), gate.send(event), gate);
    let expected = [
        [(2, Transitioned, Open), (9, Handled, Shut), (1, Transitioned, Broken), (9, Ignored, Shut)],
        [(9, Ignored, Open), (9, Transitioned, Shut), (9, Handled, Open), (9, Ignored, Open)],
        [(9, Handled, Broken), (3, Transitioned, Shut), (3, Transitioned, Shut), (3, Transitioned, Shut)],
    ];
    assert_eq!(Gate::ALL.map(|gate| events.map(|event| cell(gate, event))), expected);
    assert_eq!(Gate::TABLE, Gate::ALL.map(|gate| GateEvent::ALL.map(|event| gate.next(event))));
    assert_agrees_with_next!(Gate, GateEvent);
}

#[test]
fn a_number_out_of_range_is_not_taken_by_a_large_tables_wildcard() {
    let mut gate = Gate::Broken;
    assert_eq!((gate.step_index(GateEvent::COUNT), gate), (9, Gate::Broken));
}

#[test]
fn a_large_tables_chart_lists_the_transitions_as_written() {
    let rows: Vec<_> =
        Gate::CHART.transitions.iter().map(|row| (row.source, row.trigger, row.target, row.output)).collect();
    let expected = [
        (None, Trigger::Event(2), Some(2), Some("1")),
        (None, Trigger::Event(1), None, None),
        (Some(0), Trigger::Event(0), Some(1), Some("2")),
        (Some(1), Trigger::Event(1), Some(0), None),
        (Some(1), Trigger::Event(2), None, None),
        (Some(2), Trigger::Event(0), None, None),
        (Some(2), Trigger::AnyEvent, Some(0), Some("3")),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn the_table_of_a_large_class_has_the_first_transition_tried_in_each_state() {
    use OvenState::{Baking, Grilling, Off, On};
    let columns = Oven::TABLE.map(|row| [row[0], row[1], row[2], row[102]]);
    assert_eq!(columns, [[Grilling, Off, Off, On], [Grilling, Baking, Off, Baking], [Baking; 4], [On, Off, Off, Off]]);
}
