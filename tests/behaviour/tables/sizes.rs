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
fn a_machine_whose_code_makes_no_request_has_no_queue() {
    assert_eq!(overhead!(u8; events { Jump, Land }), 2);
    assert_eq!(overhead!(u32; events { Jump, Hit(u32) } queue 16;), 4);
    assert_eq!(overhead!(u32; events { Jump, Land } after 1.0 => Sitting;), 24);
}

#[test]
fn otherwise_the_queue_sets_the_rest() {
    assert_eq!(overhead!(u8; events { Jump, Land } on Land => { self.send(Jump); }), 33);
    assert_eq!(overhead!(u8; events { Jump, Land } on Land => { self.send(Jump); } queue 4;), 33);
    assert_eq!(overhead!(u8; events { Jump, Land } on Land => { self.send(Jump); } queue 1;), 29);
    assert_eq!(overhead!(u32; events { Jump, Hit(u32) } on Hit => { self.send(Jump); }), 52);
    assert_eq!(overhead!(u32; events { Jump, Hit(u32) } on Hit => { self.send(Jump); } queue 4;), 52);
}

#[test]
fn an_argument_takes_no_more_room_in_the_queue_than_a_payload() {
    stateful! {
        struct Frog { x: f32, y: f32 }
        state Crouching { field wait: f32 = 1.0; fn update(&mut self) { self.goto(Jumping(2.0)) } }
        state Jumping(power: f32 = 1.0) { fn update(&mut self) { self.goto(Crouching) } }
    }
    assert_eq!(size_of::<Frog>(), 68);
}
