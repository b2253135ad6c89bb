fsm_runtime::stateful! {
    struct Boss;
    sequence roar() { wait 1.0; }
    state Angry { sequence { wait raor(); } }
}

fn main() {}
