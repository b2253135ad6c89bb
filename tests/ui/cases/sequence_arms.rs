use fsm_runtime::stateful;

stateful! {
    #[allow(unreachable_state)]
    struct Scene { x: u32 = 0 }
    events { Pick(u32) }
    sequence walk() { wait 1.0; }
    state Empty { sequence { wait first {} } }
    state Worded { sequence { wait all { wait walk(), after 1.0, 2.0 => {}, first { 1.0 } } } }
    state Unbound { sequence { wait first { n = walk() => {} } let both = wait all { walk() }; } }
    state Joined { sequence { wait all { on Pick(n), walk() } self.x = n; } }
    state Operand { sequence { self.x = wait first { 1.0 => 1 }; } }
    state Deferring { sequence { defer { wait 1.0; return; } let _ = || { defer {} }; wait 1.0; } }
    state Moving { sequence { defer { self.goto(Empty); } wait 1.0; } fn update(&mut self) { defer {} } }
    state Captured { sequence { defer { drop(1); } let drop = 2; } }
    state Guarded { sequence { let _lock = String::new(); wait 1.0; } }
    state Released { sequence { let _lock: String = String::new(); if self.x > 0 { drop(_lock); } wait 1.0; } }
    state Failing { sequence { self.x.checked_sub(1)?; } }
    state Resulting { sequence -> u8 {} }
}

fn main() {}
