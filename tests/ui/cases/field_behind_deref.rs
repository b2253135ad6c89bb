use fsm_runtime::stateful;

struct Body {
    spend: u32,
}

stateful! {
    struct Rock { body: Body }

    state Rolling {
        field speed: u32 = 2;
        fn cost(&self) -> u32 { self.spend * self.speed }
    }
}

impl std::ops::Deref for Rock {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.body
    }
}

fn main() {}
