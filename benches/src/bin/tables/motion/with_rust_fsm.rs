use rust_fsm::state_machine;

use super::{MotionEvent, Mover};

pub enum Speed {
    Slow = 1,
    Fast = 3,
    Leap = 10,
}

state_machine! {
    #[state_machine(input(crate::motion::MotionEvent), output(super::Speed))]
    pub motion(Idle)

    Idle => { Walk => Walking [Slow], Run => Running [Fast], Jump => Jumping [Leap] },
    Walking => { Run => Running [Fast], Jump => Jumping [Leap], Stop => Idle },
    Running => { Walk => Walking [Slow], Jump => Jumping [Leap], Stop => Idle },
    Jumping => { Land => Idle, Stop => Falling },
    Falling(Land) => Idle,
}

pub struct RustFsm(motion::StateMachine);

impl Mover for RustFsm {
    const NAME: &str = "rust-fsm";
    type Event = MotionEvent;

    fn new() -> Self {
        Self(motion::StateMachine::new())
    }

    fn event(event: MotionEvent) -> MotionEvent {
        event
    }

    #[inline]
    fn step(&mut self, event: &MotionEvent) -> u8 {
        self.0.consume(event).ok().flatten().map_or(0, |speed| speed as u8)
    }

    fn state_index(&self) -> usize {
        match self.0.state() {
            motion::State::Idle => 0,
            motion::State::Walking => 1,
            motion::State::Running => 2,
            motion::State::Jumping => 3,
            motion::State::Falling => 4,
        }
    }
}
