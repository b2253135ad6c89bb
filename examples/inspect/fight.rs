//! Two fighters who press buttons at random, and a crowd.

use fsm_runtime::{StateMachine, stateful};

const FULL_HEALTH: i32 = 100;
/// The meter that a flurry takes.
const COST: u32 = 30;
/// For how many frames a jab can be cancelled into a flurry.
const WINDOW: u32 = 16;

stateful! {
    pub struct Fighter {
        health: i32 = FULL_HEALTH,
        meter: u32 = 20,
    }

    events { Jab, Special, Guard, Landed, Hit { damage: i32 } }
    // The damage of each blow that it strikes.
    context blows: &mut Vec<i32>;
    clock u32;

    state Fighting {
        when self.health <= 0 => Down;

        region Stance {
            on Hit { damage } => Reeling { self.health -= damage; }

            state Idle {
                on Jab => Jabbing;
                on Guard => Blocking;
            }

            state Jabbing {
                field has_landed: bool = false;

                on Landed => {
                    self.has_landed = true;
                    self.meter += 15;
                }
                on Special if self.has_landed && self.meter >= COST && self.state_time <= WINDOW => Flurry;
                done => Idle;

                state Windup { after 8 => Strike { blows.push(9); } }
                state Strike { after 18 => Spent; }
                final state Spent;
            }

            state Flurry {
                sequence {
                    self.meter -= COST;
                    for blow in 1..=3 {
                        wait 12;
                        blows.push(4 * blow);
                    }
                    wait 20;
                }
                done => Idle;
            }

            state Blocking {
                on Hit { .. } => { self.meter += 5; }
                after 36 => Idle;
            }

            state Reeling {
                buffer Jab for 8;
                after 22 => Idle;
            }
        }

        region Temper {
            state Calm { when self.health < 50 => Furious; }
            state Furious {
                every 40 => { self.meter += 5; }
                after 300 => Weary;
            }
            state Weary;
        }
    }

    state Down { after 90 => Fighting { self.health = FULL_HEALTH; } }
}

#[derive(StateMachine, Debug, Clone, Copy, PartialEq)]
#[machine(events { Blow, Lull })]
pub enum Crowd {
    #[on(Blow => Cheering)]
    Murmuring,
    #[on(Blow => Roaring, Lull => Murmuring)]
    Cheering,
    #[on(Lull => Cheering)]
    Roaring,
}

pub struct Fight {
    pub fighters: [Fighter; 2],
    pub crowd: Crowd,
    random: fastrand::Rng,
}

impl Fight {
    pub fn new() -> Self {
        Self {
            fighters: [Fighter::new(), Fighter::new()],
            crowd: Crowd::Murmuring,
            random: fastrand::Rng::with_seed(7),
        }
    }

    pub fn update(&mut self) {
        for _ in 0..2 {
            self.take_turn();
            self.fighters.reverse();
        }
        if self.random.u8(..80) == 0 {
            self.crowd.send(CrowdEvent::Lull);
        }
    }

    /// Plays a frame of the first fighter.
    fn take_turn(&mut self) {
        let [fighter, rival] = &mut self.fighters;
        let mut blows = Vec::new();
        let button = match self.random.u8(..120) {
            0..3 => Some(FighterEvent::Jab),
            3 => Some(FighterEvent::Guard),
            4..12 if fighter.is(FighterState::Jabbing) => Some(FighterEvent::Special),
            _ => None,
        };
        if let Some(button) = button {
            fighter.send(button, &mut blows);
        }
        fighter.tick(1, &mut blows);
        for damage in std::mem::take(&mut blows) {
            rival.send(FighterEvent::Hit { damage }, &mut blows);
            if rival.is(FighterState::Reeling) {
                fighter.send(FighterEvent::Landed, &mut blows);
                self.crowd.send(CrowdEvent::Blow);
            }
        }
    }
}
