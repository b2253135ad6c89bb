use fsm_runtime::stateful;

macro_rules! double {
    ($name:ident) => { let $name: u32 = $name * 2; };
}

stateful! {
    struct Mixed { sum: u32 = 0 }
    state Counting { sequence {
        let count: u32 = 1;
        for _ in 0..2 { double!(count); wait 1.0; self.sum += count; }
    } }
}

fn main() {
    Mixed::new();
}
