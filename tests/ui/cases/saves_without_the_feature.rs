fsm_runtime::stateful! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Door;
    state Closed { after 1.0 => Closed; }
}

fn main() {}
