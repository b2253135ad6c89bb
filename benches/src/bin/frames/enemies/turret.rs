//! An enemy that timers alone drive.

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{Enemy, Prey, Stats};
use fsm_benches::judge::{BY_HAND, OURS};

const AIM: f32 = 0.75;
const BURST: f32 = 0.25;
const COOL: f32 = 1.0;

impl Stats {
    fn next_swivel(&self) -> i32 {
        if self.attacks.is_multiple_of(2) { 15 } else { -15 }
    }
}

fsm_runtime::stateful! {
    pub struct Turret { stats: Stats }
    events { Wreck }

    on Wreck => Wrecked;

    state Scanning { after self.stats.pause => Aiming(self.stats.next_swivel()); }
    state Aiming(swivel: i32) { after AIM => Firing { self.stats.x += self.swivel; } }
    state Firing {
        fn on_enter(&mut self) { self.stats.attacks += 1; }
        after BURST => Cooling;
    }
    state Cooling { after COOL => Scanning; }
    state Wrecked;
}

impl Enemy for Turret {
    const NAME: &str = OURS;

    fn spawn(stats: Stats) -> Self {
        let mut turret = Self::new(stats);
        if stats.health == 0 {
            turret.send(TurretEvent::Wreck);
        }
        turret
    }

    #[inline(always)]
    fn advance(&mut self, dt: f32, _: &Prey) {
        self.tick(dt);
    }

    fn summary(&self) -> (usize, Stats) {
        (self.state().index(), self.stats)
    }
}

#[derive(Clone, Copy)]
enum Phase {
    Scanning,
    Aiming { swivel: i32 },
    Firing,
    Cooling,
    Wrecked,
}

pub struct ByHand {
    stats: Stats,
    phase: Phase,
    elapsed: f32,
}

impl ByHand {
    fn tick(&mut self, dt: f32) {
        self.elapsed += dt;
        let (delay, next) = match self.phase {
            Phase::Scanning if self.elapsed >= self.stats.pause => {
                (self.stats.pause, Phase::Aiming { swivel: self.stats.next_swivel() })
            }
            Phase::Aiming { swivel } if self.elapsed >= AIM => {
                self.stats.x += swivel;
                self.stats.attacks += 1;
                (AIM, Phase::Firing)
            }
            Phase::Firing if self.elapsed >= BURST => (BURST, Phase::Cooling),
            Phase::Cooling if self.elapsed >= COOL => (COOL, Phase::Scanning),
            _ => return,
        };
        self.phase = next;
        self.elapsed -= delay;
    }
}

impl Enemy for ByHand {
    const NAME: &str = BY_HAND;

    fn spawn(stats: Stats) -> Self {
        Self { stats, phase: if stats.health == 0 { Phase::Wrecked } else { Phase::Scanning }, elapsed: 0.0 }
    }

    #[inline(always)]
    fn advance(&mut self, dt: f32, _: &Prey) {
        self.tick(dt);
    }

    fn summary(&self) -> (usize, Stats) {
        let position = match self.phase {
            Phase::Scanning => 0,
            Phase::Aiming { .. } => 1,
            Phase::Firing => 2,
            Phase::Cooling => 3,
            Phase::Wrecked => 4,
        };
        (position, self.stats)
    }
}

pub type Statig = InitializedStateMachine<Shared>;

pub struct Shared {
    stats: Stats,
    elapsed: f32,
}

/// statig has no timers, so time is an event.
pub enum Event {
    Tick(f32),
    Wreck,
}

#[state_machine(initial = "State::scanning()")]
impl Shared {
    fn has_waited(&mut self, delay: f32, dt: f32) -> bool {
        self.elapsed += dt;
        let is_due = self.elapsed >= delay;
        if is_due {
            self.elapsed -= delay;
        }
        is_due
    }

    #[state]
    fn scanning(&mut self, event: &Event) -> Outcome<State> {
        match *event {
            Event::Tick(dt) if self.has_waited(self.stats.pause, dt) => {
                Transition(State::aiming(self.stats.next_swivel()))
            }
            Event::Tick(_) => Handled,
            Event::Wreck => Transition(State::wrecked()),
        }
    }

    #[state]
    fn aiming(&mut self, swivel: &i32, event: &Event) -> Outcome<State> {
        match *event {
            Event::Tick(dt) if self.has_waited(AIM, dt) => {
                self.stats.x += swivel;
                Transition(State::firing())
            }
            Event::Tick(_) => Handled,
            Event::Wreck => Transition(State::wrecked()),
        }
    }

    #[state(entry_action = "enter_firing")]
    fn firing(&mut self, event: &Event) -> Outcome<State> {
        match *event {
            Event::Tick(dt) if self.has_waited(BURST, dt) => Transition(State::cooling()),
            Event::Tick(_) => Handled,
            Event::Wreck => Transition(State::wrecked()),
        }
    }

    #[state]
    fn cooling(&mut self, event: &Event) -> Outcome<State> {
        match *event {
            Event::Tick(dt) if self.has_waited(COOL, dt) => Transition(State::scanning()),
            Event::Tick(_) => Handled,
            Event::Wreck => Transition(State::wrecked()),
        }
    }

    #[state]
    fn wrecked() -> Outcome<State> {
        Handled
    }

    #[action]
    fn enter_firing(&mut self) {
        self.stats.attacks += 1;
    }
}

impl Enemy for Statig {
    const NAME: &str = "statig";

    fn spawn(stats: Stats) -> Self {
        let mut turret = Shared { stats, elapsed: 0.0 }.uninitialized_state_machine().init();
        if stats.health == 0 {
            turret.handle(&Event::Wreck);
        }
        turret
    }

    #[inline(always)]
    fn advance(&mut self, dt: f32, _: &Prey) {
        self.handle(&Event::Tick(dt));
    }

    fn summary(&self) -> (usize, Stats) {
        let position = match self.state() {
            State::Scanning {} => 0,
            State::Aiming { .. } => 1,
            State::Firing {} => 2,
            State::Cooling {} => 3,
            State::Wrecked {} => 4,
        };
        (position, self.stats)
    }
}
