use fsm_runtime::stateful;

macro_rules! leave {
    ($($label:lifetime)?) => { break $($label)? };
}

macro_rules! skip {
    () => { continue };
}

stateful! {
    struct Plain { x: u32 = 0 }
    state Breaking { sequence { loop { defer { self.x += 1; } leave!(); } } }
}

stateful! {
    struct Waiting { x: u32 = 0 }
    state Skipping { sequence { for round in 0..3 { defer { self.x += 1; } if round == 1 { skip!(); } wait 1.0; } } }
}

stateful! {
    struct Labelled { x: u32 = 0 }
    state Leaving { sequence { 'scene: { defer { self.x += 1; } leave!('scene); } } }
}

fn main() {}
