#![deny(warnings)]

use fsm_runtime::{StateMachine, stateful};

stateful! {
    pub struct Door;
    events { Open, Knock(u8), Kick(u8) }

    state Closed {
        on Open => Opened;
        on Knock(unheard) => Opened { println!("knock"); }
        on Kick(force) if force > 3 => Opened { println!("crash"); }
        pub fn update(&mut self, dt: f32) { let spare = 1; }
    }
    state Opened;
    state Broken { on Open => Splinters; state Cracked; state Splinters; }
    #[allow(unreachable_state)]
    state Burnt;
}

#[derive(Clone, Copy, StateMachine)]
#[machine(events { Go })]
pub enum Light {
    Red,
    Green,
}

fn main() {}
