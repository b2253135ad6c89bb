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

fn main() {}
