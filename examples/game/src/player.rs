//! The player: a statechart whose legs, weapon and cloak act at once.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

use crate::body::Body;
use crate::effects::{Effects, Stuff};
use crate::geometry::Vec2;
use crate::input::{Input, Key};

pub const FULL_HEARTS: u8 = 4;
/// Of a bolt that was held until it was charged. Any other has 1.
pub const CHARGED_POWER: u8 = 3;
const SIZE: Vec2 = Vec2::new(8.0, 14.0);
const RUN_SPEED: f32 = 1.7;
/// By how many frames a jump may be late at a ledge, or early before a floor or a wall.
const GRACE: u32 = 6;

stateful! {
    #[derive(Debug, Clone, Serialize, Deserialize)]
    pub struct Player {
        /// Where the player starts, and comes back after falling into the water.
        pub checkpoint: Vec2,
        pub body: Body = Body::new(self.checkpoint, SIZE, 1.0),
        pub hearts: u8 = FULL_HEARTS,
        pub has_dash: bool = true,
    }

    events { Jump, Dash, Fire, Parry, Bounce, Hit { from: Vec2 } }
    context input: &Input, effects: &mut Effects;
    clock u32;
    journal;

    state Alive {
        when self.hearts == 0 => Dead;

        region Legs {
            on Hit { from } if self.is(Exposed) => Hurt((self.body.feet.x - from.x).signum());
            // `reenter`, because a player who is already hurt can be knocked into the water.
            when self.body.is_under_water() => reenter Hurt(0.0) {
                effects.burst(Stuff::Frost, self.body.centre(), 24);
                self.body.feet = self.checkpoint;
            }

            state Grounded {
                on Jump => Jumping;
                on Dash => Dashing;
                when !self.body.is_on_ground() => Coyote;

                fn on_enter(&mut self) {
                    self.has_dash = true;
                }
                fn steer(&mut self, input: &Input) {
                    self.run(input, 0.35);
                }

                state Standing { when input.direction() != 0.0 => Running; }
                state Running { when input.direction() == 0.0 => Standing; }
            }

            state Airborne {
                on Dash if self.has_dash => Dashing;
                on Bounce => Jumping { self.has_dash = true; }
                when self.body.is_on_ground() => Grounded { effects.burst(Stuff::Dust, self.body.feet, 5); }

                fn steer(&mut self, input: &Input) {
                    self.run(input, 0.2);
                }

                state Falling {
                    buffer Jump for GRACE;
                    when self.body.is_at_wall(input.direction()) => WallSlide(input.direction());
                }

                /// Just off a ledge, where a jump still works.
                state Coyote {
                    on Jump => Jumping;
                    after GRACE => Falling;
                }

                state Jumping {
                    when self.body.velocity.y >= 0.0 => Falling;

                    fn on_enter(&mut self, effects: &mut Effects) {
                        self.body.velocity.y = -4.8;
                        effects.burst(Stuff::Dust, self.body.feet, 4);
                    }
                    fn steer(&mut self, input: &Input) {
                        // Letting go of the key makes a lower jump.
                        if !input.holds(Key::Jump) {
                            self.body.fall();
                        }
                        super.steer(input);
                    }
                }

                state WallSlide(side: f32) {
                    on Jump => WallKick;
                    when input.direction() == -self.side || !self.body.is_at_wall(self.side) => Coyote;

                    fn on_enter(&mut self) {
                        self.has_dash = true;
                        self.body.facing = -self.side;
                    }
                    fn steer(&mut self, _input: &Input) {
                        self.body.velocity = Vec2::new(0.0, 0.7);
                    }
                }

                /// Flies clear of the wall, whatever the keys say.
                state WallKick {
                    after 8 => Falling;

                    fn on_enter(&mut self, effects: &mut Effects) {
                        self.body.velocity = Vec2::new(self.body.facing * RUN_SPEED, -4.4);
                        effects.burst(Stuff::Dust, self.body.feet, 6);
                    }
                    fn steer(&mut self, _input: &Input) {
                        self.body.fall();
                    }
                }
            }

            state Dashing {
                // Nothing can touch a dash.
                on Hit => {}
                after 11 => Falling;

                fn on_enter(&mut self, effects: &mut Effects) {
                    self.has_dash = false;
                    self.body.velocity = Vec2::new(self.body.facing * 4.6, 0.0);
                    effects.burst(Stuff::Frost, self.body.centre(), 10);
                }
                fn on_exit(&mut self) {
                    self.body.velocity.x *= 0.4;
                }
            }

            state Hurt(push: f32) {
                after 20 => Falling;

                fn on_enter(&mut self, effects: &mut Effects) {
                    self.hearts = self.hearts.saturating_sub(1);
                    self.body.velocity = Vec2::new(self.push * 1.4, -2.6);
                    effects.burst(Stuff::Blood, self.body.centre(), 14);
                    effects.shake = 12;
                }
                fn steer(&mut self, _input: &Input) {
                    self.body.fall();
                }
            }
        }

        region Weapon {
            state Ready {
                on Fire if !self.is(Hurt) => Drawn;
                on Parry if !self.is(Hurt) => Parrying;
            }

            state Parrying { after 12 => Cooling; }

            state Drawn {
                when self.is(Hurt) => Cooling;
                when !input.holds(Key::Fire) => Cooling {
                    let power = if self.is(Charged) { CHARGED_POWER } else { 1 };
                    effects.shoot(self.body.centre(), self.body.facing, power);
                }

                state Charging { after 35 => Charged; }
                state Charged;
            }

            state Cooling { after 12 => Ready; }
        }

        region Cloak {
            state Exposed { when self.is(Hurt) => Shielded; }
            state Shielded { after 90 => Exposed; }
        }
    }

    state Dead {
        fn on_enter(&mut self, effects: &mut Effects) {
            effects.burst(Stuff::Ember, self.body.centre(), 48);
        }
        fn steer(&mut self, _input: &Input) {
            self.body.velocity = Vec2::ZERO;
        }
    }
}

impl Player {
    pub fn update(&mut self, input: &Input, effects: &mut Effects) {
        for key in &input.pressed {
            let event = match key {
                Key::Jump => PlayerEvent::Jump,
                Key::Dash => PlayerEvent::Dash,
                Key::Fire => PlayerEvent::Fire,
                Key::Parry => PlayerEvent::Parry,
                _ => continue,
            };
            self.send(event, input, effects);
        }
        self.steer(input);
        self.body.advance();
        self.tick(1, input, effects);
    }

    pub fn rest_at(&mut self, checkpoint: Vec2) {
        self.checkpoint = checkpoint;
        self.hearts = FULL_HEARTS;
    }

    fn run(&mut self, input: &Input, grip: f32) {
        let direction = input.direction();
        if direction != 0.0 {
            self.body.facing = direction;
        }
        self.body.velocity.x += (direction * RUN_SPEED - self.body.velocity.x).clamp(-grip, grip);
        self.body.fall();
    }
}
