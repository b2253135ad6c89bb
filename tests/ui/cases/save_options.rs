use fsm_runtime::stateful;

stateful! {
    struct Shop;
    state Open {
        #[serde(skip)]
        after 1.0 => {}
        #[serde(alias = 5)]
        every 2.0 => {}
        'reward: after 3.0 => {}
        'reward: every 4.0 => {}
        sequence {
            #[serde(default)]
            'bow: wait 1.0;
        }
    }
}

fn main() {}
