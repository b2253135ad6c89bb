use fsm_runtime::StateMachine;

#[derive(Clone, Copy, StateMachine)]
#[machine(
    events { Go, Stop, Fault(u8) }
    clock u32;
    context map: &u8;
    component glow: u8 = 1;
    state Extra;
    after 3 => Red;
    fn on_transition(&mut self) {}
    fn helper(&self) {}
)]
enum Light {
    #[on(Go if true => Green, Stop => Red { println!(); })]
    Red,
    #[on(Go => Red / 3; Stop => Red Fault => Red)]
    Green,
    #[on]
    Amber,
}

#[derive(Clone, Copy, StateMachine)]
#[machine(events { Go } output u8;)]
enum Sized<const N: usize> {
    Only,
}

#[derive(Clone, Copy, StateMachine)]
enum Laden {
    Full(u8),
}

#[derive(Clone, Copy, StateMachine)]
#[machine(events Input;)]
enum Foreign {
    Only,
}

#[derive(Clone, Copy, StateMachine)]
enum Nothing {}

fn main() {}
