use fsm_runtime::stateful;

stateful! {
    struct Frog { state: u8 = 0, name: String, name: String, untyped = 3 }

    field loose: u8 = 0;

    state Idle {
        field empty: u8;
        field half: u8 = ;
        field bare: = 1;
        field broken: Vec<u8 u8> = Vec::new();
        field 3: u8 = 0;
        field state_time: f32 = 0.0;
        field early: u8 = self.late;
        field late: u8 = self.helper();
        field lost: u8 = self.erly;
        field timed: f32 = self.state_time;
        field inherited: u8 = super.helper();
        fn uses_them(&self) -> usize { self.broken.len() + self.bare + self.untyped }
    }
}

fn main() {}
