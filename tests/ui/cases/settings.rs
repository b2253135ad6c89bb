use fsm_runtime::stateful;

stateful! {
    struct Frog;
    queue 0;
    clock u32;
    clock u64;
    derive Debug;
    crate fsm_runtime;
    output i32 = 0;
    #[inline]
    context rng: &mut impl Iterator, map: &u8 = &0, map: &u8;
    #[cfg]
    state Idle { queue 8; }
}

stateful! { struct Toad; events 3; state Idle; }
stateful! { struct Newt; clock i8; state Idle; }

stateful! { #[derive(Clone, Copy)] struct Eft; queue unbounded; state Idle; }
stateful! { struct Olm; derive(Clone, Copy); journal; state Idle; }

#[derive(Clone, Copy, fsm_runtime::StateMachine)]
#[machine(queue unbounded; journal;)]
enum Light {
    Red,
}

fn main() {}
