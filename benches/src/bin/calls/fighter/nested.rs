//! The same moves in states three levels deep, with hooks and transitions on each level.

use fsm_runtime::stateful;
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use crate::fighter::Input::{self, Hit, Jump, Land, Rest, Stop, Walk};
use crate::fighter::{Body, Fighter};

stateful! {
    pub struct Ours {
        body: Body = Body::default(),
    }
    events Input;

    state Able {
        fn on_enter(&mut self) { self.body.play(4); }
        on Hit(damage) if damage > 5 => Stunned { self.body.hurt(damage); }
        on Hit(damage) => { self.body.hurt(damage); }

        state Grounded {
            fn on_exit(&mut self) { self.body.play(5); }
            on Jump if self.body.can_jump() => Jumping { self.body.jump(); }

            state Idle {
                on Walk => Walking;
                on Rest => { self.body.rest(); }
            }
            state Walking {
                fn on_enter(&mut self) { self.body.play(0); }
                fn on_exit(&mut self) { self.body.distance += 1; }
                on Stop => Idle;
            }
        }
        state Jumping {
            fn on_enter(&mut self) { self.body.play(1); }
            fn on_exit(&mut self) { self.body.play(2); }
            on Land => Idle;
        }
    }
    state Stunned {
        fn on_enter(&mut self) { self.body.play(3); }
        on Rest => Idle { self.body.rest(); }
    }
}

fighter!(Ours, Self::new(), |this, input| this.send(input));

pub type Statig = InitializedStateMachine<Shared>;

fighter!(Statig, Shared::default().uninitialized_state_machine().init(), |this, input| this.handle(&input));

#[derive(Default)]
pub struct Shared {
    body: Body,
}

#[state_machine(initial = "State::idle()")]
impl Shared {
    #[superstate(entry_action = "enter_able")]
    fn able(&mut self, event: &Input) -> Outcome<State> {
        let Hit(damage) = *event else { return Handled };
        self.body.hurt(damage);
        if damage > 5 { Transition(State::stunned()) } else { Handled }
    }

    #[superstate(superstate = "able", exit_action = "exit_grounded")]
    fn grounded(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Jump if self.body.can_jump() => {
                self.body.jump();
                Transition(State::jumping())
            }
            _ => Super,
        }
    }

    #[state(superstate = "grounded")]
    fn idle(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Walk => Transition(State::walking()),
            Rest => {
                self.body.rest();
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "grounded", entry_action = "enter_walking", exit_action = "exit_walking")]
    fn walking(event: &Input) -> Outcome<State> {
        match *event {
            Stop => Transition(State::idle()),
            _ => Super,
        }
    }

    #[state(superstate = "able", entry_action = "enter_jumping", exit_action = "exit_jumping")]
    fn jumping(event: &Input) -> Outcome<State> {
        match *event {
            Land => Transition(State::idle()),
            _ => Super,
        }
    }

    #[state(entry_action = "enter_stunned")]
    fn stunned(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Rest => {
                self.body.rest();
                Transition(State::idle())
            }
            _ => Handled,
        }
    }

    #[action]
    fn enter_able(&mut self) {
        self.body.play(4);
    }

    #[action]
    fn exit_grounded(&mut self) {
        self.body.play(5);
    }

    #[action]
    fn enter_walking(&mut self) {
        self.body.play(0);
    }

    #[action]
    fn exit_walking(&mut self) {
        self.body.distance += 1;
    }

    #[action]
    fn enter_jumping(&mut self) {
        self.body.play(1);
    }

    #[action]
    fn exit_jumping(&mut self) {
        self.body.play(2);
    }

    #[action]
    fn enter_stunned(&mut self) {
        self.body.play(3);
    }
}

/// By hand the levels are flattened, and each arm calls just the hooks that it needs.
enum Pose {
    Idle,
    Walking,
    Jumping,
    Stunned,
}

pub struct ByHand {
    body: Body,
    pose: Pose,
}

impl ByHand {
    fn jump(&mut self) {
        self.body.play(5);
        self.body.jump();
        self.pose = Pose::Jumping;
        self.body.play(1);
    }

    fn stun(&mut self, damage: u8) {
        self.body.hurt(damage);
        self.pose = Pose::Stunned;
        self.body.play(3);
    }
}

impl Fighter for ByHand {
    fn create() -> Self {
        let mut body = Body::default();
        body.play(4);
        Self { body, pose: Pose::Idle }
    }

    #[inline]
    fn take(&mut self, input: Input) {
        match self.pose {
            Pose::Idle => match input {
                Walk => {
                    self.pose = Pose::Walking;
                    self.body.play(0);
                }
                Jump if self.body.can_jump() => self.jump(),
                Rest => self.body.rest(),
                Hit(damage) if damage > 5 => {
                    self.body.play(5);
                    self.stun(damage);
                }
                Hit(damage) => self.body.hurt(damage),
                _ => {}
            },
            Pose::Walking => match input {
                Stop => {
                    self.body.distance += 1;
                    self.pose = Pose::Idle;
                }
                Jump if self.body.can_jump() => {
                    self.body.distance += 1;
                    self.jump();
                }
                Hit(damage) if damage > 5 => {
                    self.body.distance += 1;
                    self.body.play(5);
                    self.stun(damage);
                }
                Hit(damage) => self.body.hurt(damage),
                _ => {}
            },
            Pose::Jumping => match input {
                Land => {
                    self.body.play(2);
                    self.pose = Pose::Idle;
                }
                Hit(damage) if damage > 5 => {
                    self.body.play(2);
                    self.stun(damage);
                }
                Hit(damage) => self.body.hurt(damage),
                _ => {}
            },
            Pose::Stunned => {
                if let Rest = input {
                    self.body.rest();
                    self.pose = Pose::Idle;
                    self.body.play(4);
                }
            }
        }
    }

    fn body(&self) -> &Body {
        &self.body
    }
}
