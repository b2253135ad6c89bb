use fsm_runtime::stateful;

stateful! {
    struct Boss { x: f32 = 0.0 }
    events { Hit(u32) }
    sequence ping() { wait pong(); }
    sequence pong() { wait ping(); }
    sequence pong() {}
    state Places {
        sequence { (0..3).for_each(|_| { wait 1.0; }); self.x = 1.0 + wait tick; fn nap() { wait 1.0; } }
        sequence {}
        sequence private(_by: u32) { println!("{:?}", wait tick); }
        sequence counted() { wait private(); }
        fn update(&mut self) { wait 1.0; }
    }
    state Calls { sequence { wait private(1); wait on Hitt; wait until; wait 1.0 self.x = 0.0; } }
    state Forms { sequence { 'a: wait 1.0; 'a: wait 2.0; let _slept = wait 1.0; #[cfg(test)] wait 1.0; } }
    state Items { sequence { loop { const N: f32 = 1.0; wait N; } } }
    state Conditions { sequence { wait until { self.goto(Items); true }; } done => {} }
    state Broken { sequence { let = 1; } }
    state Endless { done => Places; }
    state Split { done => Places; region Left { final state End; } region Right; }
}

fn main() {}
