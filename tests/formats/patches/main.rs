//! After any edit that `build.rs` makes, a load is an error, or else nothing runs twice and no stored value is lost.

use fsm_runtime::{Receive, Tick};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy)]
enum Event {
    EarnInWorld,
    EarnInCamp,
    ShowInWorld,
    ShowInCamp,
    Leave,
    Return,
}

trait Game: Default + Tick<u32> + Receive<Event> {
    fn log(&self) -> &[String];
}

struct Expected {
    /// Whether every save with names must load.
    must_fit: bool,
    /// The values that are there before and after the patch. Each is its own `id`.
    kept: &'static [u32],
    locals: &'static [u32],
}

fn check<Old: Game + Serialize, New: Game + DeserializeOwned>(expected: &Expected) {
    for (time, is_away) in (0..12).flat_map(|time| [(time, false), (time, true)]) {
        let mut old = Old::default();
        old.send(Event::EarnInWorld);
        old.send(Event::EarnInCamp);
        old.tick(time);
        if is_away {
            old.send(Event::Leave);
        }
        let text = serde_json::to_string(&old).unwrap();
        let from_text = serde_json::from_str::<New>(&text);
        if let Err(error) = from_text.as_ref().map_err(ToString::to_string) {
            assert!(!expected.must_fit, "{error}: {text}");
            assert!(error.contains("Camp") && error.contains("#[serde("), "{error}");
        }
        let from_binary = bincode::deserialize::<New>(&bincode::serialize(&old).unwrap());
        from_text.into_iter().chain(from_binary).for_each(|new| play_on(new, is_away, expected, &text));
    }
}

fn play_on(mut game: impl Game, is_away: bool, expected: &Expected, save: &str) {
    // What ran in a state that has been left may run again after a new entry, or in the state that it has moved to.
    if !is_away {
        game.tick(100);
    }
    for event in [Event::Return, Event::ShowInWorld, Event::ShowInCamp] {
        game.send(event);
    }
    let log = game.log();
    let count = |entry: &String| log.iter().filter(|other| *other == entry).count();
    assert!(log.iter().all(|entry| count(entry) == 1), "something ran twice: {log:?} after {save}");
    for id in expected.kept.iter().chain(expected.locals.iter().filter(|_| !is_away)) {
        assert!(log.contains(&format!("{id} is {id}")), "the value {id} is lost: {log:?} after {save}");
    }
}

macro_rules! version {
    ($name:ident, $derive:path, { $($items:tt)* }) => {
        fsm_runtime::stateful! {
            #[derive($derive)]
            struct $name { log: Vec<String> = Vec::new() }
            events Event;
            clock u32;
            fn note(&mut self, id: &str) { self.log.push(id.into()); }
            fn show(&mut self, id: u32, value: u32) { self.log.push(format!("{id} is {value}")); }
            $($items)*
        }

        impl Game for $name {
            fn log(&self) -> &[String] {
                &self.log
            }
        }
    };
}

macro_rules! patch {
    ($name:ident, $expected:expr, $old:tt, $new:tt) => {
        #[test]
        fn $name() {
            version!(Before, serde::Serialize, $old);
            version!(After, serde::Deserialize, $new);
            check::<Before, After>(&$expected);
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/patches.rs"));
