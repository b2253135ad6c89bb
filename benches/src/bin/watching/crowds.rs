//! The whole scenes, and crowds whose steps are as short as can be, so that any cost of the probe shows.

#[path = "../scenes/anglers.rs"]
mod anglers;
#[path = "../scenes/arrows.rs"]
mod arrows;
#[path = "../scenes/miners.rs"]
mod miners;

use std::hint::black_box;

use fsm_benches::scene::{DT, time_machines};
use fsm_benches::timing::{contender, race};
use fsm_runtime::{StateMachine, stateful};

const CROWD: usize = 10_000;

pub const WORKS: [&str; 7] = [
    "miners",
    "anglers",
    "arrows",
    "enemies on timers",
    "enemies with `when`",
    "fighters with regions",
    "tables, by `send`",
];

stateful! {
    pub struct Turret { pause: f32, shots: u32 = 0 }
    state Aiming { after self.pause => Firing { self.shots += 1; } }
    state Firing { after 0.25 => Aiming; }
}

stateful! {
    pub struct Wolf { x: i32, health: u32 = 9 }
    context prey: i32;
    state Prowling { when (self.x - prey).abs() < 40 && self.health > 2 => Chasing; }
    state Chasing {
        when (self.x - prey).abs() > 90 => Prowling;
        after 1.5 => Resting;
    }
    state Resting { after 1.0 => Prowling; }
}

stateful! {
    pub struct Fighter { x: f32, speed: f32 = 1.5, meter: u32 = 0, health: u32 = 100 }
    events { Jab, Special, Hit(u32) }
    state Fighting {
        when self.health == 0 => reenter Fighting { self.health = 100; }
        region Arms {
            state Ready { on Jab => Jabbing { self.meter += 5; } }
            state Jabbing {
                on Special if self.meter >= 20 && self.state_time < 0.2 => Ready { self.meter -= 20; }
                after 0.3 => Ready;
            }
        }
        region Legs {
            state Walking {
                on Hit(damage) => Reeling { self.health = self.health.saturating_sub(damage); }
                sequence {
                    loop {
                        let dt = wait tick;
                        self.x += self.speed * dt;
                    }
                }
            }
            state Reeling { after 0.4 => Walking; }
        }
    }
}

#[derive(Clone, Copy, StateMachine)]
#[machine(events { Flip, Wait })]
pub enum Switch {
    #[on(Flip => On)]
    Off,
    #[on(Flip => Off)]
    On,
}

/// A frame of one fighter, which gets an event in about every fifth.
pub fn fight(fighter: &mut Fighter, beat: usize) {
    match beat % 32 {
        0 | 16 => _ = fighter.send(FighterEvent::Jab),
        4 | 14 | 20 => _ = fighter.send(FighterEvent::Special),
        9 if beat.is_multiple_of(3) => _ = fighter.send(FighterEvent::Hit(7)),
        _ => {}
    }
    fighter.tick(black_box(DT));
}

/// The nanoseconds of a step in each of the `WORKS`.
pub fn times() -> [f64; WORKS.len()] {
    let flip = |switch: &mut Switch, beat: usize| _ = switch.send(SwitchEvent::ALL[beat % 2]);
    [
        time_machines::<miners::Mine>(),
        time_machines::<anglers::Lake>(),
        time_machines::<arrows::Field>(),
        time(|number| Turret::new((40 + number % 80) as f32 * DT), |turret, _| turret.tick(black_box(DT))),
        time(|number| Wolf::new(number as i32 % 1000), |wolf, beat| wolf.tick(black_box(DT), (beat % 1024) as i32)),
        time(|number| Fighter::new(number as f32), fight),
        time(|_| Switch::Off, flip),
    ]
}

fn time<M>(spawn: impl Fn(usize) -> M, step: impl Fn(&mut M, usize)) -> f64 {
    let mut crowd: Vec<_> = (0..CROWD).map(spawn).collect();
    let mut frame = 0;
    let mut play = || {
        frame += 1;
        crowd.iter_mut().enumerate().for_each(|(number, machine)| step(machine, frame + number / 64));
    };
    (0..200).for_each(|_| play());
    race("crowd", CROWD, [contender("crowd", play)])[0].value
}
