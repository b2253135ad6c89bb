use fsm_runtime::stateful;

stateful! {
    struct Door { is_locked: bool = false }
    events { Open, Close, Knock(u8) }

    state Closed {
        on Open if self.is_locked => {}
        on Open => Opened;
        on Open if !self.is_locked => Opened;
        on Knock(1) => {}
        on Knock(1) => Opened;
        on Knock(_) | Close => {}
        on Knock(2) | Open => Opened;
        on _ => {}
    }
    state Opened {
        on _ => {}
        on Close => Closed;
    }
}

fn main() {}
