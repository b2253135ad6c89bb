#![deny(dead_code)]

fsm_runtime::stateful! {
    struct Door { unread: u8 = 0 }

    state Closed(ignored: u8 = 0) {
        field forgotten: u8 = 0;
        fn never_called(&self) {}
    }
}

fn main() {
    Door::new();
}
