use fsm_runtime::stateful;

stateful! {
    struct Frog;
    events { Jump }

    stat Idle {
        let mut calm: f32 = 0.0;
        mood: u8 = 0;
        feild age: u8 = 0;
        field mut size: u8 = 1;
        keep best: u8 = 0;
        keep feld worst: u8 = 0;
        whatever it is;
        const LIMIT: u8 = 3;
        fn total(&self) -> u8 { self.mood + self.age + self.best + self.worst }
    }
    initial Resting { fn total(&self) -> u8 { 0 } }
    pub state Hiding { fn total(&self) -> u8 { 0 } }
    state { }
}

fn main() {}
