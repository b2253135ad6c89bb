use fsm_runtime::stateful;

stateful! { state Idle; }
stateful! { struct Pair(u8, u8); state Idle; }
stateful! { struct Empty; }
stateful! { struct Generic<T: >>; state Idle; }
stateful! { struct Unended state Idle; }

fn main() {}
