use fsm_runtime::stateful;

stateful! {
    struct Boss { x: u32 = 0, path: Vec<u32> = Vec::new() }
    events { Hit(u32) }
    sequence follow(path: &[u32], path: u32) {}
    state Untyped { sequence { let mut start = self.x + 1; wait 1.0; start += 1; self.x = start; } }
    state Bound { sequence { wait on Hit(power); wait 1.0; self.x = power; } }
    state Tested { sequence { let goal = 3; wait until self.x > goal; } }
    state Borrowed { sequence { let first: &u32 = &self.path[0]; wait 1.0; self.x = *first; } }
    state Inferred { sequence { let list: Vec<_> = vec![1]; wait 1.0; self.path = list; } }
    state Listed { sequence { for point in self.path.clone() { wait 1.0; } } }
    state Saved { #[serde(skip)] #[inline] sequence { #[serde(flatten)] let n: u32 = 1; wait 1.0; self.x = n; } }
}

fn main() {}
