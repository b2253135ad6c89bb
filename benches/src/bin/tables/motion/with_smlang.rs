use smlang::statemachine;

use super::{MotionEvent, Mover};

statemachine! {
    derive_events: [Clone, Copy],
    temporary_context: &mut u8,
    transitions: {
        *Idle | Running + Walk / walk = Walking,
        Idle | Walking + Run / run = Running,
        Idle | Walking | Running + Jump / jump = Jumping,
        Walking | Running + Stop = Idle,
        Jumping + Stop = Falling,
        Jumping | Falling + Land = Idle,
        // An event must be named somewhere to exist.
        Idle + Wait,
    }
}

pub struct Actions;

impl StateMachineContext for Actions {
    fn walk(&mut self, speed: &mut u8) -> Result<(), ()> {
        *speed = 1;
        Ok(())
    }

    fn run(&mut self, speed: &mut u8) -> Result<(), ()> {
        *speed = 3;
        Ok(())
    }

    fn jump(&mut self, speed: &mut u8) -> Result<(), ()> {
        *speed = 10;
        Ok(())
    }
}

pub struct Smlang(StateMachine<Actions>);

impl Mover for Smlang {
    const NAME: &str = "smlang";
    type Event = Events;

    fn new() -> Self {
        Self(StateMachine::new(Actions))
    }

    fn event(event: MotionEvent) -> Events {
        [Events::Wait, Events::Walk, Events::Run, Events::Jump, Events::Land, Events::Stop][event.index()]
    }

    #[inline]
    fn step(&mut self, event: &Events) -> u8 {
        let mut speed = 0;
        // The error says that the state has no transition for the event.
        let _ = self.0.process_event(&mut speed, *event);
        speed
    }

    fn state_index(&self) -> usize {
        match self.0.state() {
            States::Idle => 0,
            States::Walking => 1,
            States::Running => 2,
            States::Jumping => 3,
            States::Falling => 4,
        }
    }
}
