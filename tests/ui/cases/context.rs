use fsm_runtime::stateful;

stateful! {
    struct Guard { volume: usize = log.len() }
    context log: &mut Vec<String>, day: u8;

    fn reset(&mut self) { self.goto(Idle) }

    state Idle {
        field since: u8 = day;
        fn alarm(&mut self, log: &mut Vec<String>) { self.goto(Alert) }
        fn shout(&mut self, log: &mut Vec<String>, day: u8) { self.goto(Alert, log, day) }
    }
    state Alert { field since: u8 = day; }
}

fn main() {}
