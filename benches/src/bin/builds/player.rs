// A platformer's player, as a game would write it: 23 states, 15 sequences, regions, a stack and saves.
// This is no module, but the source of a project whose builds `edits.rs` times.

use serde::{Deserialize, Serialize};

const GRAVITY: f32 = 40.0;
const RUN: f32 = 8.0;
const LEAP: f32 = 14.0;

#[derive(Default)]
pub struct World {
    pub stick: f32,
    pub floor: f32,
    pub wall: f32,
    pub sounds: Vec<&'static str>,
    pub blows: Vec<(f32, u32)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

fsm_runtime::stateful! {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    pub struct Player {
        pub place: Point = Point::default(),
        speed: Point = Point::default(),
        checkpoint: Point = Point::default(),
        facing: f32 = 1.0,
        pub health: u32 = 5,
        potions: u32 = 2,
        arrows: u32 = 10,
        opacity: f32 = 1.0,
    }
    events { Jump, Release, Dash, Crouch, Attack, Aim, Drink, Hit(u32), Ledge(Point), Talk(u32), Next }
    context world: &mut World;

    fn is_on_floor(&self, world: &World) -> bool {
        self.place.y <= world.floor && self.speed.y <= 0.0
    }
    fn is_at_wall(&self, world: &World) -> bool {
        (self.place.x - world.wall).abs() < 0.1
    }
    fn steer(&mut self, world: &World, dt: f32) {
        self.speed.x = world.stick * RUN;
        if world.stick != 0.0 {
            self.facing = world.stick.signum();
        }
        self.place.x += self.speed.x * dt;
    }
    fn fall(&mut self, gravity: f32, dt: f32) {
        self.speed.y -= gravity * dt;
        self.place.y += self.speed.y * dt;
    }

    sequence slide(speed: f32, seconds: f32) {
        let mut left: f32 = seconds;
        while left > 0.0 {
            let dt = wait tick;
            self.place.x += self.facing * speed * dt;
            left -= dt;
        }
    }
    sequence fade_to(goal: f32) {
        while self.opacity != goal {
            let dt = wait tick;
            self.opacity += (goal - self.opacity).clamp(-2.0 * dt, 2.0 * dt);
        }
    }

    state Alive {
        stack;
        when self.health == 0 => Dying;

        state Playing {
            on Hit(damage) => push Hurt { self.health = self.health.saturating_sub(damage); }
            on Talk(lines) => push Talking(lines);

            region Legs {
                state Grounded {
                    fn on_enter(&mut self) {
                        self.speed.y = 0.0;
                        self.checkpoint = self.place;
                    }
                    when !self.is_on_floor(world) => Falling;
                    on Jump => Rising;
                    on Dash => Dashing;

                    state Standing {
                        when world.stick != 0.0 => Running;
                        on Crouch => Crouching;
                    }
                    state Running {
                        field stride: f32 = 0.0;

                        sequence {
                            loop {
                                let dt = wait tick;
                                self.steer(world, dt);
                                self.stride += dt;
                            }
                        }
                        every 0.3 => { world.sounds.push("step"); }
                        when world.stick == 0.0 => Standing;
                        on Crouch if self.stride > 0.5 => Rolling;
                    }
                    state Crouching {
                        on Release => Standing;
                        on Dash => Rolling;
                    }
                    state Rolling {
                        sequence {
                            world.sounds.push("roll");
                            wait slide(12.0, 0.4);
                            wait 0.1;
                        }
                        on Hit(_) => {}
                        done => Standing;
                    }
                }
                state Airborne {
                    field jumps: u32 = 1;

                    when self.is_on_floor(world) => Grounded { world.sounds.push("land"); }
                    on Jump if self.jumps > 0 => Rising { self.jumps -= 1; }
                    on Ledge(edge) => Climbing(edge);
                    on Dash => Dashing;

                    state Rising {
                        fn on_enter(&mut self) { self.speed.y = LEAP; }
                        sequence {
                            while self.speed.y > 0.0 {
                                let dt = wait tick;
                                self.steer(world, dt);
                                self.fall(GRAVITY, dt);
                            }
                        }
                        on Release => Falling { self.speed.y *= 0.4; }
                        done => Falling;
                    }
                    state Falling {
                        sequence {
                            loop {
                                let dt = wait tick;
                                self.steer(world, dt);
                                self.fall(1.5 * GRAVITY, dt);
                            }
                        }
                        when self.is_at_wall(world) => Clinging;
                        on Jump if self.jumps == 0 => Gliding;
                    }
                    state Gliding {
                        field gusts: u32 = 0;

                        fn on_enter(&mut self) { self.speed.y = 0.0; }
                        every 0.1 => {
                            self.gusts += 1;
                            self.steer(world, 0.1);
                            self.fall(0.1 * GRAVITY, 0.1);
                        }
                        when self.gusts > 30 => Falling;
                        on Release => Falling;
                    }
                    state Clinging {
                        sequence {
                            wait 0.2;
                            loop {
                                let dt = wait tick;
                                self.fall(0.2 * GRAVITY, dt);
                            }
                        }
                        on Jump => Rising {
                            self.facing = -self.facing;
                            self.place.x += self.facing * 0.2;
                        }
                    }
                }
                state Dashing {
                    fn on_exit(&mut self) { self.speed = Point::default(); }
                    sequence {
                        wait 0.05;
                        world.sounds.push("dash");
                        wait slide(25.0, 0.15);
                    }
                    done => Falling;
                }
                state Climbing(edge: Point) {
                    sequence {
                        wait on Jump;
                        while self.place.y < self.edge.y {
                            let dt = wait tick;
                            self.place.y += 3.0 * dt;
                        }
                        self.place = self.edge;
                    }
                    on Crouch => Falling;
                    done => Grounded;
                }
            }
            region Arms {
                state Ready {
                    on Attack => Slashing;
                    on Aim if self.arrows > 0 => Aiming;
                    on Drink if self.potions > 0 && self.health < 5 => Drinking;
                }
                state Slashing {
                    sequence {
                        for blow in 1..=3 {
                            wait 0.1;
                            world.blows.push((self.place.x + self.facing, blow));
                            wait 0.15;
                            'chain: wait on Attack;
                        }
                    }
                    after 1.5 => Recovering;
                    done => Recovering;
                }
                state Aiming {
                    field power: u32 = 1;

                    every 0.25 if self.power < 4 => { self.power += 1; }
                    on Release => Shooting(self.power);
                }
                state Shooting(power: u32) {
                    sequence {
                        let reach: f32 = self.facing * 4.0 * self.power as f32;
                        self.arrows -= 1;
                        wait 0.1;
                        world.blows.push((self.place.x + reach, self.power));
                    }
                    done => Recovering;
                }
                state Drinking {
                    sequence {
                        wait 0.5;
                        self.potions -= 1;
                        for _ in 0..3 {
                            self.health = (self.health + 1).min(5);
                            wait 0.2;
                        }
                    }
                    done => Ready;
                }
                state Recovering { after 0.3 => Ready; }
            }
        }
        state Hurt {
            fn on_exit(&mut self) { self.opacity = 1.0; }
            sequence {
                world.sounds.push("ouch");
                wait slide(-6.0, 0.2);
                for blink in 0..6 {
                    self.opacity = if blink % 2 == 0 { 0.3 } else { 1.0 };
                    wait 0.05;
                }
            }
            done => pop;
        }
        state Talking(lines: u32) {
            sequence {
                for _ in 0..self.lines {
                    world.sounds.push("mumble");
                    wait 0.3;
                    'line: wait on Next;
                }
            }
            done => pop;
        }
    }
    state Dying {
        sequence {
            world.sounds.push("dirge");
            wait fade_to(0.0);
            wait 1.0;
            self.place = self.checkpoint;
            self.health = 5;
            wait fade_to(1.0);
        }
        done => Alive;
    }
}

fn main() {
    use PlayerEvent::{Aim, Attack, Dash, Hit, Jump, Release};

    let mut world = World { stick: 1.0, wall: 30.0, ..World::default() };
    let mut player = Player::new();
    for event in [Jump, Attack, Dash, Aim, Release, Hit(2)] {
        player.send(event, &mut world);
        for _ in 0..20 {
            player.tick(1.0 / 60.0, &mut world);
        }
        let save = serde_json::to_string(&player).unwrap();
        let loaded: Player = serde_json::from_str(&save).unwrap();
        assert_eq!(loaded, player.clone());
    }
}
