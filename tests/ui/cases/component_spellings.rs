use fsm_runtime::stateful;

struct Speed(u8);
type Pace = Speed;

stateful! {
    struct Brain;
    state Moving {
        component walk: Speed = Speed(1);
        state Fleeing { component sprint: Pace = Speed(9); }
    }
}

fn main() {}
