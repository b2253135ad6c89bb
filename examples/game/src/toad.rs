//! Old Snuffer, the boss. Each attack is a sequence. A parry pushes `Staggered` over it, and afterwards the attack goes
//! on from where it was.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

use crate::body::{Body, GRAVITY};
use crate::effects::{Effects, Stuff};
use crate::geometry::Vec2;
use crate::level::LAIR;
use crate::player::CHARGED_POWER;

pub const FULL_HEALTH: u8 = 24;
/// With no more health than this, it swells up instead of spitting.
pub const ANGRY_HEALTH: u8 = 16;
const SIZE: Vec2 = Vec2::new(26.0, 20.0);
const LONGEST_REACH: f32 = 110.0;
/// For how many frames a hop or a gob of spit is in the air.
const FLIGHT: f32 = 44.0;

stateful! {
    #[derive(Debug, Clone, Serialize, Deserialize)]
    pub struct Toad {
        bed: Vec2,
        pub body: Body = Body::new(self.bed, SIZE, -1.0),
        pub health: u8 = FULL_HEALTH,
    }

    #[derive(Debug, Clone)]
    events { Struck(u8), Parried }
    context prey: &Body, effects: &mut Effects;
    clock u32;
    journal;

    state Asleep {
        on Struck => Awake;
        when prey.feet.x > *LAIR.start() => Awake;
    }

    state Awake {
        stack;

        on Struck(power) => { self.wound(power, effects); }
        when self.health == 0 => Bursting;

        fn on_enter(&mut self, effects: &mut Effects) {
            effects.shake = 24;
        }

        state Attacking {
            pub field is_winding_up: bool = false;

            on Parried => push Staggered;

            fn advance(&mut self) {
                self.body.fall();
                self.body.advance();
            }

            /// Turns to the player, and gives them time to see what is coming.
            sequence wind_up(frames: u32) {
                self.body.facing = (prey.feet.x - self.body.feet.x).signum();
                self.is_winding_up = true;
                defer { self.is_winding_up = false; }
                wait frames;
            }

            state Hopping {
                sequence {
                    for _ in 0..2 {
                        wait wind_up(35);
                        let aim = prey.feet.x.clamp(*LAIR.start(), *LAIR.end());
                        self.body.velocity = lob((aim - self.body.feet.x).clamp(-90.0, 90.0));
                        wait until self.body.is_on_ground();
                        self.body.velocity = Vec2::ZERO;
                        effects.burst(Stuff::Dust, self.body.feet, 24);
                        effects.shake = 10;
                    }
                    wait 40;
                }
                done if prey.feet.x < LAIR.start() - 240.0 => Asleep;
                done if (prey.feet.x - self.body.feet.x).abs() < LONGEST_REACH => Lashing;
                done if self.health <= ANGRY_HEALTH => Swelling;
                done => Spitting;
            }

            state Lashing {
                /// How far the tongue is out.
                pub field reach: f32 = 0.0;

                sequence {
                    wait wind_up(40);
                    while self.reach < LONGEST_REACH {
                        self.reach += 5.0;
                        wait tick;
                    }
                    wait 10;
                    while self.reach > 0.0 {
                        self.reach -= 10.0;
                        wait tick;
                    }
                    wait 40;
                }
                done if self.health <= ANGRY_HEALTH => Swelling;
                done => Spitting;
            }

            state Spitting {
                sequence {
                    wait wind_up(30);
                    // All three are aimed at where the player stood: short, true and long.
                    let aim: f32 = (prey.feet.x - self.mouth().x).clamp(-170.0, 170.0);
                    for gob in -1..=1_i8 {
                        effects.spit(self.mouth(), lob(aim + self.body.facing * f32::from(gob) * 36.0));
                        wait 14;
                    }
                    wait 60;
                }
                done => Hopping;
            }

            /// Sprays the whole clearing, unless a charged bolt comes first and makes it choke.
            state Swelling {
                sequence {
                    'swell: wait first {
                        wind_up(100) => {
                            for gob in -4..=4_i8 {
                                effects.spit(self.mouth(), lob(f32::from(gob) * 40.0));
                            }
                            effects.shake = 10;
                        }
                        on Struck(power) if power >= CHARGED_POWER => {
                            self.wound(power, effects);
                            self.push(Staggered);
                        }
                    }
                    'rest: wait 60;
                }
                done => Hopping;
            }
        }

        state Staggered {
            on Struck(power) => { self.wound(2 * power, effects); }
            after 90 => pop;

            fn on_enter(&mut self, effects: &mut Effects) {
                effects.burst(Stuff::Frost, self.mouth(), 30);
                effects.shake = 8;
            }
        }
    }

    state Bursting {
        every 8 => { effects.burst(Stuff::Ember, self.body.centre(), 30); }
        after 80 => Gone { effects.burst(Stuff::Slime, self.body.centre(), 64); }
    }

    final state Gone;
}

impl Toad {
    pub fn update(&mut self, prey: &Body, effects: &mut Effects) {
        self.advance();
        self.tick(1, prey, effects);
    }

    pub fn mouth(&self) -> Vec2 {
        self.body.feet + Vec2::new(self.body.facing * SIZE.x / 2.0, -12.0)
    }

    /// The middle and the size of the tongue, while it is out.
    pub fn tongue(&self) -> Option<(Vec2, Vec2)> {
        let reach = self.as_lashing().map(|lashing| lashing.reach).filter(|&reach| reach > 0.0)?;
        Some((self.mouth() + Vec2::new(self.body.facing * reach / 2.0, 0.0), Vec2::new(reach, 2.0)))
    }

    fn wound(&mut self, power: u8, effects: &mut Effects) {
        self.health = self.health.saturating_sub(power);
        effects.burst(Stuff::Slime, self.body.centre(), 4 * power);
    }
}

/// The velocity of a throw that comes down this far to the right.
fn lob(distance: f32) -> Vec2 {
    Vec2::new(distance / FLIGHT, -GRAVITY * FLIGHT / 2.0)
}
