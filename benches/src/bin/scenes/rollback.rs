//! What a rollback does to a fighter: it is cloned, and the clone is played through 8 frames of input.

use std::convert::Infallible;
use std::hint::black_box;

use fastrand::Rng;
use fsm_benches::judge::Targets;
use fsm_benches::scene::{Actor, Scene};

const DEPTH: usize = 8;
/// Too many for a branch predictor to learn. A prime, so that no fighter gets the same inputs again soon.
const WINDOWS: usize = 10_007;

const WINDUP: u32 = 5;
const STRIKE: u32 = 3;
const RECOVERY: u32 = 11;
const LEAP: i32 = 12;
const UPPERCUT: u32 = 24;

type Inputs = [Option<FighterEvent>; DEPTH];

#[derive(Debug)]
pub struct Match {
    inputs: Vec<Inputs>,
    next: usize,
}

impl PartialEq for Match {
    fn eq(&self, other: &Self) -> bool {
        self.next == other.next
    }
}

impl Default for Match {
    /// One frame in four has an input.
    fn default() -> Self {
        use FighterEvent::{Hit, Jump, Punch, Release, Walk};
        let events = [Walk(2), Walk(-2), Release, Release, Jump, Punch, Punch, Hit(9)];
        let mut rng = Rng::with_seed(12);
        let window = |_| std::array::from_fn(|_| events.get(rng.usize(..4 * events.len())).copied());
        Self { inputs: (0..WINDOWS).map(window).collect(), next: 0 }
    }
}

impl Scene for Match {
    const NAME: &str = "rollback";
    const WORK: &str = "rollback: a fighter cloned and played for 8 frames";
    const TARGETS: Targets = Targets { optimised: 1.5, unoptimised: Some(7.0) };
    const CROWD: usize = 100;

    type Ours = Fighter;
    type ByHand = ByHand;
    type Event = Infallible;
    type Summary = (FighterState, Body);
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Body {
    x: i32,
    height: i32,
    damage: u32,
    meter: u32,
    has_hitbox: bool,
}

/// Both sides are driven by the same code.
macro_rules! actor {
    ($fighter:ty) => {
        impl Actor<Match> for $fighter {
            fn spawn(_: &mut Rng, _: &mut Match) -> Self {
                Self::new()
            }

            #[inline(always)]
            fn advance(&mut self, game: &mut Match) {
                let mut fighter = black_box(&*self).clone();
                for input in &game.inputs[game.next] {
                    if let Some(event) = *input {
                        fighter.send(event);
                    }
                    fighter.tick(1);
                }
                *self = fighter;
                game.next = (game.next + 1) % WINDOWS;
            }

            fn summary(&self) -> (FighterState, Body) {
                (self.state(), self.body)
            }
        }
    };
}
actor!(Fighter);
actor!(ByHand);

fsm_runtime::stateful! {
    #[derive(Clone)]
    pub struct Fighter { body: Body = Body::default() }
    #[derive(Debug, Clone, Copy)]
    events { Walk(i8), Release, Jump, Punch, Hit(u8) }
    clock u32;

    state Able {
        on Hit(stun) => Reeling(stun) { self.body.damage += u32::from(stun); }

        state Free {
            on Jump => Jumping;
            on Punch => Punching;

            state Standing { on Walk(pace) => Walking(pace); }
            state Walking(pace: i8) {
                sequence {
                    loop {
                        wait tick;
                        self.body.x += i32::from(self.pace);
                    }
                }
                on Release => Standing;
            }
        }
        state Jumping {
            sequence {
                let mut climb: i32 = LEAP;
                while climb >= -LEAP {
                    wait tick;
                    self.body.height += climb;
                    climb -= 1;
                }
            }
            fn on_exit(&mut self) { self.body.height = 0; }
            done => Standing;
        }
        state Punching {
            sequence {
                wait WINDUP;
                self.body.has_hitbox = true;
                wait STRIKE;
                self.body.has_hitbox = false;
                wait RECOVERY;
            }
            fn on_exit(&mut self) { self.body.has_hitbox = false; }
            on Punch if self.body.has_hitbox => Uppercut;
            done => Standing;
        }
        state Uppercut {
            fn on_enter(&mut self) { self.body.meter += 1; }
            after UPPERCUT => Standing;
        }
    }
    state Reeling(stun: u8) { after u32::from(self.stun) => Standing; }
}

#[derive(Clone, Copy)]
enum Move {
    Standing,
    Walking { pace: i8 },
    Jumping { climb: i8 },
    Punching { left: u8 },
    Uppercut { left: u8 },
    Reeling { left: u8 },
}

#[derive(Clone)]
pub struct ByHand {
    body: Body,
    current: Move,
}

impl ByHand {
    fn new() -> Self {
        Self { body: Body::default(), current: Move::Standing }
    }

    fn send(&mut self, event: FighterEvent) {
        use FighterEvent::{Hit, Jump, Punch, Release, Walk};
        self.current = match (self.current, event) {
            (Move::Reeling { .. }, _) => return,
            (_, Hit(stun)) => {
                self.body.damage += u32::from(stun);
                self.body.height = 0;
                self.body.has_hitbox = false;
                Move::Reeling { left: stun }
            }
            (Move::Standing, Walk(pace)) => Move::Walking { pace },
            (Move::Walking { .. }, Release) => Move::Standing,
            (Move::Standing | Move::Walking { .. }, Jump) => Move::Jumping { climb: LEAP as i8 },
            (Move::Standing | Move::Walking { .. }, Punch) => {
                Move::Punching { left: (WINDUP + STRIKE + RECOVERY) as u8 }
            }
            (Move::Punching { .. }, Punch) if self.body.has_hitbox => {
                self.body.has_hitbox = false;
                self.body.meter += 1;
                Move::Uppercut { left: UPPERCUT as u8 }
            }
            _ => return,
        };
    }

    fn tick(&mut self, frames: u8) {
        let is_over = match &mut self.current {
            Move::Standing => false,
            Move::Walking { pace } => {
                self.body.x += i32::from(*pace);
                false
            }
            Move::Jumping { climb } => {
                self.body.height += i32::from(*climb);
                *climb -= 1;
                i32::from(*climb) < -LEAP
            }
            Move::Punching { left } => {
                *left -= frames;
                self.body.has_hitbox = u32::from(*left) > RECOVERY && u32::from(*left) <= RECOVERY + STRIKE;
                *left == 0
            }
            Move::Uppercut { left } | Move::Reeling { left } => {
                *left -= frames;
                *left == 0
            }
        };
        if is_over {
            self.current = Move::Standing;
        }
    }

    fn state(&self) -> FighterState {
        match self.current {
            Move::Standing => FighterState::Standing,
            Move::Walking { .. } => FighterState::Walking,
            Move::Jumping { .. } => FighterState::Jumping,
            Move::Punching { .. } => FighterState::Punching,
            Move::Uppercut { .. } => FighterState::Uppercut,
            Move::Reeling { .. } => FighterState::Reeling,
        }
    }
}
