fsm_runtime::stateful! {
    struct Frog;
    events { Jump }

    state Idle {
        field calm: u8 = 1 +;
        on Jump if self.calm > => Jumpnig;
        fn update(&mut self) { let = 3; }
    }
    state Jumping(power: u8 = 0) { after 1.0 * => Jumping(1 as); }
}

fn main() {
    Frog::new().update();
}
