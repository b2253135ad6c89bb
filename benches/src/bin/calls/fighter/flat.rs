//! Four states side by side.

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

    on Hit(damage) if damage > 5 => Stunned { self.body.hurt(damage); }
    on Hit(damage) => { self.body.hurt(damage); }

    state Idle {
        on Walk => Walking;
        on Jump if self.body.can_jump() => Jumping { self.body.jump(); }
        on Rest => { self.body.rest(); }
    }
    state Walking {
        fn on_enter(&mut self) { self.body.play(0); }
        fn on_exit(&mut self) { self.body.distance += 1; }
        on Stop => Idle;
        on Jump if self.body.can_jump() => Jumping { self.body.jump(); }
    }
    state Jumping {
        fn on_enter(&mut self) { self.body.play(1); }
        fn on_exit(&mut self) { self.body.play(2); }
        on Land => Idle;
    }
    state Stunned {
        fn on_enter(&mut self) { self.body.play(3); }
        on Rest => Idle { self.body.rest(); }
        on Hit => {}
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
    fn hit(&mut self, damage: u8) -> Outcome<State> {
        self.body.hurt(damage);
        if damage > 5 { Transition(State::stunned()) } else { Handled }
    }

    #[state]
    fn idle(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Walk => Transition(State::walking()),
            Jump if self.body.can_jump() => {
                self.body.jump();
                Transition(State::jumping())
            }
            Rest => {
                self.body.rest();
                Handled
            }
            Hit(damage) => self.hit(damage),
            _ => Handled,
        }
    }

    #[state(entry_action = "enter_walking", exit_action = "exit_walking")]
    fn walking(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Stop => Transition(State::idle()),
            Jump if self.body.can_jump() => {
                self.body.jump();
                Transition(State::jumping())
            }
            Hit(damage) => self.hit(damage),
            _ => Handled,
        }
    }

    #[state(entry_action = "enter_jumping", exit_action = "exit_jumping")]
    fn jumping(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Land => Transition(State::idle()),
            Hit(damage) => self.hit(damage),
            _ => Handled,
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
        Self { body: Body::default(), pose: Pose::Idle }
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
                Hit(damage) if damage > 5 => self.stun(damage),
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
                }
            }
        }
    }

    fn body(&self) -> &Body {
        &self.body
    }
}
