use fsm_runtime::stateful;

stateful! {
    struct Cannon;
    journal;
    queue unbounded;
    state Idle;
    state Firing(power: f32);
}

fn main() {
    Cannon::new().goto(CannonState::Idle);
}
