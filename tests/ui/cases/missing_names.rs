use fsm_runtime::stateful;

stateful! {
    struct Frog { Vec<u8> }
    state Sitting { field bool = true; component std::time::Duration; after 1.0 => Jumping(1.0, "high"); }
    state Jumping(f32, &'static str);
    state Diving(depth);
}

// A mistaken `when` or `after` leaves the machine its `tick`.
stateful! { struct Bat; state Flying { when true => {} } }
stateful! { struct Owl; state Flying { after 1.0; } }

fn main() {
    Bat::new().tick(0.1);
    Owl::new().tick(0.1);
}
