use fsm_runtime::StateMachine;

#[derive(StateMachine)]
#[machine(state Closed { field turns: u8 = self.turns; on Open => Closed; } events { Open })]
struct Unmarked {
    turns: u8,
}

#[derive(StateMachine)]
#[machine(state Closed;)]
struct Twice {
    #[state]
    state: TwiceMachine,
    #[state]
    other: u8,
}

#[derive(StateMachine)]
#[machine]
struct Bare;

#[derive(StateMachine)]
union Either {
    byte: u8,
}

fn main() {}
