use fsm_runtime::{StateMachine, stateful};

stateful! {
    struct Boss;
    state Dash {
        sequence;
        done early => Dash;
        every => Dash;
    }
    final region Rest;
}

#[derive(Clone, Copy, StateMachine)]
#[machine(events { Go } stack; sequence {} done => Red; every 1 => Red; mixin Blink;)]
enum Light {
    #[on(Go => push Green)]
    Red,
    #[on(Go => pop)]
    Green,
}

fn main() {}
