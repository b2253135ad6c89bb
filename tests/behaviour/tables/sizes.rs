//! The memory figures in `docs/performance.md`. The feature `tracing` adds to them.
#![cfg(not(feature = "tracing"))]
#![allow(dead_code, reason = "these machines are only measured")]

use fsm_runtime::{StateMachine, stateful};

#[derive(Clone, Copy, StateMachine)]
#[machine(events { Flip, Wait })]
enum Switch {
    #[on(Flip => On)]
    Off,
    On,
}

#[test]
fn a_table_machine_is_one_byte() {
    assert_eq!([size_of::<Switch>(), size_of::<Option<Switch>>(), size_of::<SwitchEvent>()], [1, 1, 1]);
}

/// The bytes that a machine with these items has beyond the same struct and enum written by hand.
macro_rules! overhead {
    ($number:ty; $($items:tt)*) => {{
        enum Pose {
            Sitting,
            Jumping($number),
        }
        struct ByHand($number, Pose);
        stateful! {
            struct Frog { hops: $number }
            $($items)*
            state Sitting { on Jump => Jumping; }
            state Jumping { field height: $number = 0; }
        }
        size_of::<Frog>() - size_of::<ByHand>()
    }};
}

#[test]
fn a_plain_machine_adds_at_most_16_bytes() {
    assert_eq!(overhead!(u8; events { Jump, Land }), 11);
    assert_eq!(overhead!(u32; events { Jump, Land }), 12);
    assert_eq!(overhead!(u64; events { Jump, Land }), 16);
}

#[test]
fn the_queue_sets_the_rest() {
    assert_eq!(overhead!(u8; events { Jump, Land } queue 1;), 5);
    assert_eq!(overhead!(u32; events { Jump, Hit(u32) }), 36);
    assert_eq!(overhead!(u32; events { Jump, Land } after 1.0 => Sitting;), 48);
}
