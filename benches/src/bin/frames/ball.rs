//! The smallest machine that needs a queue: a method asks for a `goto` with an argument.
#![expect(dead_code, reason = "only the sizes are measured")]

use crate::judge::compare_sizes;

fsm_runtime::stateful! {
    struct Ball { height: f32, bounce: f32 }

    state Held {
        fn update(&mut self, _dt: f32) { self.goto(Flying(self.bounce)) }
    }
    state Flying(speed: f32) {
        fn update(&mut self, dt: f32) {
            self.height += self.speed * dt;
            if self.height < 0.0 { self.goto(Held) }
        }
    }
}

enum Flight {
    Held,
    Flying { speed: f32 },
}

struct ByHand {
    height: f32,
    bounce: f32,
    flight: Flight,
}

pub fn measure_size() {
    compare_sizes::<Ball, ByHand>("two states whose `update` calls `goto` with an `f32`", 52);
}
