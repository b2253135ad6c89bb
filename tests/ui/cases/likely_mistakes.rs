#![deny(deprecated)]

use fsm_runtime::{Tick, stateful};

stateful! {
    pub struct Fuse { pub state_time: f32 = 0.0 }
    fn in_the_struct(&self) -> f32 { self.state_time }
    state Lit {
        field _start: f32 = self.state_time;
        after 1.0 if self.state_time > 0.0 => Lit;
        pub fn tick(&mut self, _dt: f32) { self.in_the_struct(); }
        #[allow(hidden_state_time)]
        pub fn age(&self) -> f32 { self.state_time }
    }
}

stateful! {
    pub struct Wrapper;
    pub fn tick(&mut self, dt: f32) { Tick::tick_with(self, dt * 2.0, ()) }
    state Lit { after 1.0 => Lit; }
}

stateful! {
    pub struct Hunter { prey: Option<u8> = None }
    state Waiting {
        after 1.0 => Chasing(self.prey? + 1);
        after 2.0 => Chasing(vec![self.prey?][0]);
        after 3.0 => Chasing(self.prey.and_then(|id| Some(id.checked_add(1)? / 2)).unwrap_or(0));
    }
    state Chasing(pub id: u8);
}

stateful! {
    // Only a queue that cannot grow can be filled.
    #[derive(Clone, Copy)]
    pub struct Hero;
    events { Hit }
    clock u32;
    pub fn at_the_top(&mut self) { while self.is(Idle) { self.send(Hit); } }
    on Hit => { for _ in 0..9 { self.goto(Dead); } }
    state Alive {
        pub fn repeated(&mut self) {
            for _ in 0..9 { self.tick(1); }
            (0..9).for_each(|_| _ = self.send(Hit));
            for _ in 0..9 { self.goto(Idle); }
            for _ in 0..9 { loop { self.send(Hit); break; } }
        }
        pub fn once(&mut self) {
            for _ in 0..9 { self.goto(Dead); self.goto(Alive); }
            for hit in 0..9 { if hit > 3 { self.send(Hit); break; } }
            for _ in 0..9 { for hit in 0..9 { if hit > 3 { self.send(Hit); return; } } }
        }
        #[allow(request_in_loop, reason = "two requests fit")]
        pub fn twice(&mut self) { for _ in 0..2 { self.send(Hit); } }
        region Legs { state Idle { pub fn across(&mut self) { for _ in 0..9 { self.goto(Firing); } } } }
        region Arms { state Firing; }
    }
    state Dead;
}

stateful! {
    #[allow(unreachable_state)]
    pub struct Roomy;
    events { Hit }
    queue 16;
    state Idle { pub fn repeated(&mut self) { for _ in 0..9 { self.send(Hit); } } }
    state Broken;
}

fn main() {}
