//! A boss with three phases of attack patterns, written as sequences. The fight is saved in the middle of a volley,
//! and the loaded game plays out as the first does.
//!
//! Run it with `cargo run --example boss --features serde`.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

/// What the boss does to the world, with the frame that it happens in.
#[derive(Debug, Default, Clone, PartialEq)]
struct Arena {
    frame: u32,
    log: Vec<(u32, String)>,
}

impl Arena {
    fn show(&mut self, what: impl Into<String>) {
        self.log.push((self.frame, what.into()));
    }
}

stateful! {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    struct Boss {
        hp: i32 = 90,
        x: i32 = 0,
    }

    events { Hit(i32), Parry }
    context arena: &mut Arena;
    // In frames.
    clock u32;

    sequence walk_to(goal: i32) {
        while self.x != goal {
            wait tick;
            self.x += (goal - self.x).signum();
        }
        arena.show(format!("stands at {goal}"));
    }

    state Fighting {
        on Hit(damage) => { self.hp -= damage; }
        when self.hp <= 0 => Defeated;

        state Shooting {
            when self.hp <= 60 => Duelling;
            sequence {
                let side: i32 = if self.x > 0 { -1 } else { 1 };
                wait walk_to(8 * side);
                for shot in 0..4 {
                    arena.show(format!("fires at {} degrees", -side * 15 * shot));
                    'volley: wait 6;
                }
            }
            done => Shooting;
        }

        state Duelling {
            when self.hp <= 30 => Raging;
            done => Duelling;

            state Approaching {
                sequence {
                    wait walk_to(0);
                    arena.show("raises its sword");
                    wait 10;
                }
                done => Swinging;
            }
            /// The window for a parry.
            state Swinging {
                sequence {
                    wait on Parry;
                    arena.show("is parried");
                    self.hp -= 10;
                }
                done => Staggered;
                after 5 => Recovered { arena.show("strikes home"); }
            }
            state Staggered { after 20 => Recovered; }
            final state Recovered;
        }

        state Raging {
            every 15 => { arena.show("shakes a rock loose"); }
            sequence {
                let mut pause: u32 = 16;
                loop {
                    arena.show("stamps");
                    wait pause;
                    pause = (pause / 2).max(4);
                }
            }
        }
    }

    final state Defeated {
        fn on_enter(&mut self, arena: &mut Arena) {
            arena.show("falls");
        }
    }
}

/// One frame, with a player who hits and parries to a fixed rhythm.
fn advance(boss: &mut Boss, arena: &mut Arena) {
    arena.frame += 1;
    if arena.frame.is_multiple_of(25) {
        boss.send(BossEvent::Hit(10), arena);
    }
    if arena.frame.is_multiple_of(8) {
        boss.send(BossEvent::Parry, arena);
    }
    boss.tick(1, arena);
}

fn fight_to_the_end(mut boss: Boss, mut arena: Arena) -> Arena {
    while !boss.is_done() {
        advance(&mut boss, &mut arena);
    }
    arena
}

fn main() -> Result<(), serde_json::Error> {
    let (mut boss, mut arena) = (Boss::new(), Arena::default());
    (0..17).for_each(|_| advance(&mut boss, &mut arena));
    let save = serde_json::to_string(&boss)?;
    println!("saved in {:?}\n{save}\n", boss.state);

    let loaded = fight_to_the_end(serde_json::from_str(&save)?, arena.clone());
    assert_eq!(loaded, fight_to_the_end(boss, arena));
    for (frame, what) in loaded.log {
        println!("{frame:>4}  {what}");
    }
    Ok(())
}

#[cfg(feature = "explore")]
#[test]
fn the_boss_can_always_be_beaten() {
    let report = fsm_test::Explorer::new(Boss::new())
        .with_move("hit", |boss| boss.send(BossEvent::Hit(10), &mut Arena::default()))
        .with_move("parry", |boss| boss.send(BossEvent::Parry, &mut Arena::default()))
        .with_move("frame", |boss| boss.tick(1, &mut Arena::default()))
        .always("it falls when its health is gone", |boss| boss.is_done() == (boss.hp <= 0))
        .always("it stays in the arena", |boss| boss.x.abs() <= 8)
        .can_always_reach(BossState::Defeated)
        .run()
        .unwrap();
    assert!(report.is_exhaustive() && report.never_taken().is_empty(), "{report}");
}
