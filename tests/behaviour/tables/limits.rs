//! The most states, and the most events.

use fsm_runtime::StateMachine;
use seq_macro::seq;

use super::crowds::assert_agrees_with_next;

// The idle events make it too large to hold states, so that a step looks up a position.
seq!(N in 0..4096 {
    #[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
    #[machine(events { Stay, Last, A, B, C, D, E, F, G } on Last => S4095;)]
    enum Tall {
        #(
            #[on(Stay => S~N)]
            #[allow(dead_code)]
            S~N,
        )*
    }
});

seq!(N in 0..1024 {
    #[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
    #[machine(events { #(E~N,)* } output u16 = 0;)]
    enum Wide {
        #[on(#(E~N => Done / N,)*)]
        Waiting,
        #[on(_ => Waiting)]
        Done,
    }
});

#[test]
fn a_table_of_4096_states() {
    assert!(Tall::ALL.iter().all(|state| state.next(TallEvent::Stay) == *state));
    assert_eq!((Tall::S255.next(TallEvent::Last), Tall::S4095.name()), (Tall::S4095, "S4095"));
    assert_eq!(Tall::CHART.transitions.last().map(|row| (row.source, row.target)), Some((Some(4095), Some(4095))));
    assert_agrees_with_next!(Tall, TallEvent);
}

#[test]
fn a_table_of_1024_events() {
    let mut machine = Wide::Waiting;
    assert_eq!([1024, 1023, 1024, 255].map(|number| machine.step_index(number)), [0, 1023, 0, 0]);
    assert_eq!(machine, Wide::Waiting);
    assert_agrees_with_next!(Wide, WideEvent);
}
