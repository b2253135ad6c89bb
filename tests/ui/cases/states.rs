use fsm_runtime::stateful;

stateful! {
    struct Hero;
    events { Resume }
    on Resume => deep history Alive;

    initial state Alive(hp: u8) {
        region Legs(length: u8) {
            state Standing;
            state Running(speed: u8);
            region Feet;
        }
        initial region Arms;
        state Idle;
    }
    initial state Dead;
    state Standing;
}

stateful! {
    struct Game;
    events { Resume }
    state Paused { on Resume => history Playing; }
    state Playing { state Lobby; state Level(number: u8); }
}

stateful! { struct Chart; state ALL; }
stateful! { struct Twins; state HpLow; state HPLow; }
stateful! { struct Counter; events { COUNT } state Idle; }

fn main() {}
