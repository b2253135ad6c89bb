//! An enemy on timers that also watches its health and its prey.

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{Enemy, Prey, Stats};
use fsm_benches::judge::{BY_HAND, OURS};

const ROAM: f32 = 0.75;
const STALK: f32 = 0.125;
const POUNCE: f32 = 0.25;
const SCENT: i32 = 30;
const SIGHT: i32 = 60;

impl Stats {
    fn next_stride(&self) -> i32 {
        if self.x % 100 < 50 { 11 } else { -11 }
    }
}

fsm_runtime::stateful! {
    pub struct Wolf { stats: Stats }
    context prey: &Prey;

    when self.stats.health == 0 => Dead;

    state Resting { after self.stats.pause => Roaming(self.stats.next_stride()); }
    state Roaming(stride: i32) {
        when prey.is_within(SCENT, self.stats.x) => Stalking;
        after ROAM => Resting { self.stats.x += self.stride; }
    }
    state Stalking {
        when !prey.is_within(SIGHT, self.stats.x) => Resting;
        after STALK => Pouncing;
    }
    state Pouncing {
        fn on_enter(&mut self) { self.stats.attacks += 1; }
        after POUNCE => Resting;
    }
    state Dead;
}

impl Enemy for Wolf {
    const NAME: &str = OURS;

    fn spawn(stats: Stats) -> Self {
        Self::new(stats)
    }

    #[inline(always)]
    fn advance(&mut self, dt: f32, prey: &Prey) {
        self.tick(dt, prey);
    }

    fn summary(&self) -> (usize, Stats) {
        (self.state().index(), self.stats)
    }
}

#[derive(Clone, Copy)]
enum Phase {
    Resting,
    Roaming { stride: i32 },
    Stalking,
    Pouncing,
    Dead,
}

pub struct ByHand {
    stats: Stats,
    phase: Phase,
    elapsed: f32,
}

impl ByHand {
    fn wait(&mut self, dt: f32, prey: &Prey) {
        self.elapsed += dt;
        let (delay, next) = match self.phase {
            Phase::Resting if self.elapsed >= self.stats.pause => {
                (self.stats.pause, Phase::Roaming { stride: self.stats.next_stride() })
            }
            Phase::Roaming { stride } if self.elapsed >= ROAM => {
                self.stats.x += stride;
                (ROAM, Phase::Resting)
            }
            Phase::Stalking if self.elapsed >= STALK => {
                self.stats.attacks += 1;
                (STALK, Phase::Pouncing)
            }
            Phase::Pouncing if self.elapsed >= POUNCE => (POUNCE, Phase::Resting),
            _ => return,
        };
        self.phase = next;
        self.elapsed -= delay;
        self.watch(prey);
    }

    fn watch(&mut self, prey: &Prey) {
        self.phase = match self.phase {
            Phase::Dead => return,
            _ if self.stats.health == 0 => Phase::Dead,
            Phase::Roaming { .. } if prey.is_within(SCENT, self.stats.x) => Phase::Stalking,
            Phase::Stalking if !prey.is_within(SIGHT, self.stats.x) => Phase::Resting,
            _ => return,
        };
        self.elapsed = 0.0;
    }
}

impl Enemy for ByHand {
    const NAME: &str = BY_HAND;

    fn spawn(stats: Stats) -> Self {
        Self { stats, phase: Phase::Resting, elapsed: 0.0 }
    }

    #[inline(always)]
    fn advance(&mut self, dt: f32, prey: &Prey) {
        self.watch(prey);
        self.wait(dt, prey);
    }

    fn summary(&self) -> (usize, Stats) {
        let position = match self.phase {
            Phase::Resting => 0,
            Phase::Roaming { .. } => 1,
            Phase::Stalking => 2,
            Phase::Pouncing => 3,
            Phase::Dead => 4,
        };
        (position, self.stats)
    }
}

pub type Statig = InitializedStateMachine<Shared>;

pub struct Shared {
    stats: Stats,
    elapsed: f32,
}

/// statig has neither timers nor conditions, so each state tests both on this one event.
pub struct Tick {
    dt: f32,
    prey: Prey,
}

#[state_machine(initial = "State::resting()")]
impl Shared {
    fn has_waited(&mut self, delay: f32, tick: &Tick) -> bool {
        self.elapsed += tick.dt;
        let is_due = self.elapsed >= delay;
        if is_due {
            self.elapsed -= delay;
        }
        is_due
    }

    fn interrupt(&mut self, next: State, elapsed: f32) -> Outcome<State> {
        self.elapsed = elapsed;
        Transition(next)
    }

    fn stay_if_alive(&self) -> Outcome<State> {
        if self.stats.health == 0 { Transition(State::dead()) } else { Handled }
    }

    #[state]
    fn resting(&mut self, event: &Tick) -> Outcome<State> {
        if !self.has_waited(self.stats.pause, event) {
            self.stay_if_alive()
        } else if event.prey.is_within(SCENT, self.stats.x) {
            self.interrupt(State::stalking(), 0.0)
        } else {
            Transition(State::roaming(self.stats.next_stride()))
        }
    }

    #[state]
    fn roaming(&mut self, stride: &i32, event: &Tick) -> Outcome<State> {
        if event.prey.is_within(SCENT, self.stats.x) {
            self.interrupt(State::stalking(), event.dt)
        } else if self.has_waited(ROAM, event) {
            self.stats.x += stride;
            Transition(State::resting())
        } else {
            self.stay_if_alive()
        }
    }

    #[state]
    fn stalking(&mut self, event: &Tick) -> Outcome<State> {
        if !event.prey.is_within(SIGHT, self.stats.x) {
            self.interrupt(State::resting(), event.dt)
        } else if self.has_waited(STALK, event) {
            Transition(State::pouncing())
        } else {
            self.stay_if_alive()
        }
    }

    #[state(entry_action = "enter_pouncing")]
    fn pouncing(&mut self, event: &Tick) -> Outcome<State> {
        if self.has_waited(POUNCE, event) { Transition(State::resting()) } else { self.stay_if_alive() }
    }

    #[state]
    fn dead() -> Outcome<State> {
        Handled
    }

    #[action]
    fn enter_pouncing(&mut self) {
        self.stats.attacks += 1;
    }
}

impl Enemy for Statig {
    const NAME: &str = "statig";

    fn spawn(stats: Stats) -> Self {
        Shared { stats, elapsed: 0.0 }.uninitialized_state_machine().init()
    }

    #[inline(always)]
    fn advance(&mut self, dt: f32, prey: &Prey) {
        self.handle(&Tick { dt, prey: *prey });
    }

    fn summary(&self) -> (usize, Stats) {
        let position = match self.state() {
            State::Resting {} => 0,
            State::Roaming { .. } => 1,
            State::Stalking {} => 2,
            State::Pouncing {} => 3,
            State::Dead {} => 4,
        };
        (position, self.stats)
    }
}
