//! Regions, history, timers and a jump buffer: `cargo run --example hero`.

mod machine;

use machine::{Hero, HeroEvent};

fn main() {
    use HeroEvent::{Fire, Hit, Jump, Pause, Run, Stop};

    let mut hero = Hero::new();
    let script = [
        ("run", Run, 0.1),
        ("fire", Fire, 0.1),
        ("fire too soon", Fire, 0.1),
        ("jump", Jump, 0.1),
        ("pause", Pause, 5.0),
        ("resume", Pause, 0.4),
        ("jump too soon", Jump, 0.7),
        ("stop", Stop, 0.1),
        ("take a hit", Hit(2), 0.1),
        ("take another", Hit(2), 0.1),
    ];
    for (deed, event, wait) in script {
        let outcome = hero.send(event);
        println!("{deed:14} {:12} {}", format!("{outcome:?}"), active_states(&hero));
        let before = active_states(&hero);
        hero.tick(wait);
        if active_states(&hero) != before {
            println!("{:27} {}", format!("{wait} s later"), active_states(&hero));
        }
    }
    println!("shots fired: {}", hero.shots);
}

fn active_states(hero: &Hero) -> String {
    hero.active().map(|state| state.name()).collect::<Vec<_>>().join(" ")
}

#[cfg(feature = "explore")]
#[test]
fn the_hero_can_always_land_and_a_pause_gains_no_time() {
    use HeroEvent::{Fire, Hit, Jump, Pause, Run, Stop};
    use machine::HeroState::{Airborne, Cooling, Dead, Standing};

    let report = fsm_test::Explorer::new(Hero::new())
        .events([Run, Stop, Fire, Hit(1), Pause])
        .ticks([0.1])
        // Jumps with no time between them would pile up in the buffer without end.
        .with_move("Jump", |hero| {
            hero.send(Jump);
            hero.tick(0.1);
        })
        .after_each_move(|hero| hero.shots = 0)
        .always("a pause prolongs no jump and no cooldown", |hero| {
            let mut paused = hero.clone();
            paused.send(Pause);
            paused.send(Pause);
            paused.tick(0.25);
            let mut played = hero.clone();
            played.tick(0.25);
            [Airborne, Cooling].into_iter().all(|state| played.is(state) || !paused.is(state))
        })
        .can_always("stand or be dead", |hero| hero.is(Standing) || hero.is(Dead))
        .run()
        .unwrap();
    assert!(report.is_exhaustive() && report.never_taken().is_empty(), "{report}");
}
