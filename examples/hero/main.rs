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
