//! A machine with every part that a save can have, and random play for it.
//!
//! The fixtures of save format 1 are saves of this machine, so it must not change.

use fsm_runtime::{Holds, stateful};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
pub struct Shield(pub u8);

/// An entity.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Arm(pub Option<Shield>);

impl Holds<Shield> for Arm {
    fn insert(&mut self, shield: Shield) {
        self.0 = Some(shield);
    }

    fn remove(&mut self) -> Option<Shield> {
        self.0.take()
    }

    fn contains(&self) -> bool {
        self.0.is_some()
    }
}

pub type Log = Vec<String>;

stateful! {
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
    #[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
    pub struct Knight {
        pub hp: i32 = 10,
        pub heartbeats: u32 = 0,
    }

    #[derive(Clone, Copy)]
    events { Jump, Guard, Swing, Hit(i32), Pause, Resume }
    context log: &mut Log;
    clock f64;
    keep component shield: Shield = Shield(9);

    fn init(&mut self, log: &mut Log) { log.push("init".into()); }
    fn on_transition(&mut self, from: KnightState, to: KnightState, log: &mut Log) {
        log.push(format!("{from} to {to}"));
    }
    after 2.5 if self.heartbeats < 9 => { self.heartbeats += 1; self.state_time = 0.0; }

    state Alive {
        keep field lives: u32 = 0;
        fn on_enter(&mut self, log: &mut Log) { self.lives += 1; log.push(format!("life {}", self.lives)); }
        on Hit(damage) => { self.hp -= damage; }
        on Pause => Paused;
        when self.hp <= 0 => Dead(1.5);

        region Legs {
            state Standing { on Jump => Airborne; }
            state Airborne(height: f32 = 2.0) {
                keep field jumps: u32 = 0;
                fn on_enter(&mut self) { self.jumps += 1; }
                after 0.1 => { log.push(format!("peak {}", self.height)); }
                after f64::from(self.jumps % 4) / 3.0 + 0.2 if self.hp % 3 != 0 => Standing;
            }
        }
        region Arms {
            state Ready { on Guard => Guarding; on Swing => Attacking; }
            state Guarding { with shield; on Guard => Ready; after f64::INFINITY => Ready; }
            state Attacking {
                state Windup { after 0.25 => Strike; }
                state Strike { after 0.5 => Ready; }
            }
        }
    }
    state Paused { on Pause => deep history Alive; on Resume => history Attacking; }
    state Dead(mourning: f64) { after self.mourning => Alive { self.hp = 10; } }
}

/// A machine with all that it acts on.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Game {
    pub knight: Knight,
    pub arm: Arm,
    pub log: Log,
}

impl Game {
    /// One frame, which depends only on the game and `seed`.
    pub fn play(&mut self, seed: u64) {
        use KnightEvent::{Guard, Hit, Jump, Pause, Resume, Swing};
        let mut random = fastrand::Rng::with_seed(seed);
        match [Jump, Guard, Swing, Hit(random.i32(1..5)), Pause, Resume].get(random.usize(..10)) {
            Some(event) => drop(self.knight.send(*event, &mut self.log)),
            None => self.knight.tick(random.f64() * 0.4, &mut self.log),
        }
        self.knight.sync(&mut self.arm);
        if let Some(shield) = &mut self.arm.0 {
            shield.0 = shield.0.wrapping_add(1);
        }
    }
}

/// Plays twice from each of many seeds, and in one of the two replaces the machine at random points.
pub fn assert_unnoticed(replace: impl Fn(&Knight) -> Knight) {
    let mut visited = [false; KnightState::COUNT];
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let starts = [Knight::builder(), Knight::builder().start_in(Knight::Dead(0.3))];
        let knight = starts.into_iter().nth(random.usize(..2)).unwrap().build();
        let mut steady = Game { knight, ..Game::default() };
        let mut interrupted = steady.clone();
        for frame in 0..120 {
            if random.u8(..3) == 0 {
                interrupted.knight = replace(&interrupted.knight);
                assert_eq!(interrupted, steady, "seed {seed}, before frame {frame}");
                // A loaded machine has to learn what is on its entity before it changes state.
                interrupted.knight.sync(&mut interrupted.arm);
            }
            let input = random.u64(..);
            steady.play(input);
            interrupted.play(input);
            assert_eq!(interrupted, steady, "seed {seed}, after frame {frame}");
            steady.knight.active().for_each(|state| visited[state.index()] = true);
        }
    }
    assert_eq!(visited, [true; KnightState::COUNT], "the play should reach every state");
}
