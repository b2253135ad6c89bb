use fsm_runtime::stateful;

struct Speed;
struct Shield;

stateful! {
    struct Brain;
    state Patrol { component gear: (Speed, Shield) = (Speed, Shield); }
    state Guard { #[fresh] keep component shield: Shield = Shield; }
    state Flee { #[fresh(always)] component sprint: Speed = Speed; }
}

fn main() {}
