use fsm_runtime::stateful;

stateful! {
    struct Frog;

    fn on_enter(&mut self) {}
    fn on_exit(&mut self) {}
    fn inti(&mut self) {}
    fn init(&mut self, seed: u8) {}

    state Idle {
        fn on_entre(&mut self) {}
        fn on_entry(&mut self) {}
        fn on_transition(&mut self) {}
        fn on_enter(&mut self, previous: Option<FrogState>) {}
        fn on_enter(&mut self) {}
        fn on_exit(&self) {}
    }
    state Falling { fn on_enter(&mut self, from: FrogState) {} }
    state Jumping {
        fn on_enter(&mut self) -> FrogState { FrogState::Idle }
        #[cascade]
        fn on_exit(&mut self) { super.on_exit(); }
    }
}

fn main() {}
