fsm_runtime::stateful! {
    struct Frog;
    events { Jump }

    state Idle {
        field calm: u8 = 1 +;
        on Jump if self.calm > => Jumpnig;
        fn update(&mut self) { let = 3; }
    }
    state Jumping;
}

fn main() {
    Frog::new().update();
}
