use fsm_runtime::stateful;

stateful! {
    #[allow(unreachable_state)]
    struct Boss { hp: u32 = 10 }
    events { Go }
    sequence roar() { wait 1.0; }
    sequence walk(&mut self, goal: f32) { wait goal; }
    state Condition { sequence { wait self.hp < 5; wait while self.hp > 5; } }
    state Event { sequence { wait Go; wait on Go or 5.0; wait 1.0 => Event; } }
    state Named { sequence { wait roar; wait self.walk(1.0); } }
    state Called { sequence { walk(1.0); yield; } }
    state Ticking { sequence { let tick = 0.5f32; wait tick; } }
    state Looping { sequence { for word in std::env::args() { wait 1.0; } } }
    state Endless { sequence { loop { wait 1.0; } } done => Condition; }
    state Bare { wait 1.0; }
}

stateful! {
    #[derive(serde::Deserialize)]
    struct Bard;
    state Singing { sequence { let line: &'static str = "la"; wait 1.0; println!("{line}"); } }
}

macro_rules! give_up {
    () => {
        return
    };
}

stateful! {
    struct Quitter;
    sequence idle() { wait 1.0; }
    sequence count() -> u8 { wait 1.0; }
    state Trying { sequence { defer {} wait count(); give_up!(); } }
}

fn main() {}
