use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::MotionEvent::{self, Jump, Land, Run, Stop, Walk};
use super::Mover;

pub struct Motion;

fn at(speed: u8, context: &mut u8, state: State) -> Outcome<State> {
    *context = speed;
    Transition(state)
}

#[state_machine(initial = "State::idle()")]
impl Motion {
    #[state]
    fn idle(context: &mut u8, event: &MotionEvent) -> Outcome<State> {
        match event {
            Walk => at(1, context, State::walking()),
            Run => at(3, context, State::running()),
            Jump => at(10, context, State::jumping()),
            _ => Handled,
        }
    }

    #[state]
    fn walking(context: &mut u8, event: &MotionEvent) -> Outcome<State> {
        match event {
            Run => at(3, context, State::running()),
            Jump => at(10, context, State::jumping()),
            Stop => Transition(State::idle()),
            _ => Handled,
        }
    }

    #[state]
    fn running(context: &mut u8, event: &MotionEvent) -> Outcome<State> {
        match event {
            Walk => at(1, context, State::walking()),
            Jump => at(10, context, State::jumping()),
            Stop => Transition(State::idle()),
            _ => Handled,
        }
    }

    #[state]
    fn jumping(event: &MotionEvent) -> Outcome<State> {
        match event {
            Land => Transition(State::idle()),
            Stop => Transition(State::falling()),
            _ => Handled,
        }
    }

    #[state]
    fn falling(event: &MotionEvent) -> Outcome<State> {
        match event {
            Land => Transition(State::idle()),
            _ => Handled,
        }
    }
}

pub struct Statig(InitializedStateMachine<Motion>);

impl Mover for Statig {
    const NAME: &str = "statig";
    type Event = MotionEvent;

    fn new() -> Self {
        Self(Motion.uninitialized_state_machine().init_with_context(&mut 0))
    }

    fn event(event: MotionEvent) -> MotionEvent {
        event
    }

    #[inline]
    fn step(&mut self, event: &MotionEvent) -> u8 {
        let mut speed = 0;
        self.0.handle_with_context(event, &mut speed);
        speed
    }

    fn state_index(&self) -> usize {
        match self.0.state() {
            State::Idle {} => 0,
            State::Walking {} => 1,
            State::Running {} => 2,
            State::Jumping {} => 3,
            State::Falling {} => 4,
        }
    }
}
