use fsm_runtime::stateful;

stateful! {
    struct Frog;

    state Idle {
        fn goto(&mut self) {}
        fn create() {}
        unsafe fn risk(&self) {}
        fn update(&mut self, dt: f32) { super.update(dt); super.height; super.3; }
        fn update(&mut self, dt: f32) {}
        fn speed(&self) -> f32 { self.height }
        #[cascade]
        fn weight(&self) -> u8 { 1 }
        fn legs(&self) -> impl Iterator<Item = u8> { 0..4 }
        fn declared(&self);
        fn broken(&self, 3) {}
    }
    state Jumping {
        field height: f32 = 0.0;
        fn update(&mut self) {}
        fn weight(&self) -> u8 { 1 }
        fn legs(&self) -> impl Iterator<Item = u8> { 0..2 }
    }
}

stateful! {
    struct Hero;
    region Legs { fn pose(&self) -> u8 { 0 } }
    region Arms { fn pose(&self) -> u8 { 1 } }
}

fn main() {}
