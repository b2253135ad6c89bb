//! A timer without a label is known by as much of its text as is the same.

use serde::{Deserialize, Serialize};
use serde_json::{Value, to_value};

use super::formats::{through_json, through_postcard};

/// Declares a version of a machine with these timers. Actions add their letter to `log`.
macro_rules! version {
    ($name:ident $($timers:tt)*) => {
        fsm_runtime::stateful! {
            #[derive(Debug, PartialEq, Serialize, Deserialize)]
            struct $name { log: String = String::new() }
            clock u32;
            state Wait { $($timers)* }
            #[serde(alias = "Ended")]
            #[allow(unreachable_state)]
            state Over(pub score: u8 = 0);
        }
    };
}

/// A save after three ticks, in formats 3 and 1.
macro_rules! saves {
    ($name:ident) => {{
        let mut old = $name::new();
        old.tick(3);
        [to_value(&old).unwrap(), in_format_1(&old)]
    }};
}

/// The log and the state of a loaded save, once this much more time has passed.
macro_rules! played {
    ($name:ident, $save:expr, $time:expr) => {{
        let mut new: $name = through_json($save);
        new.tick($time);
        format!("{} {}", new.log, new.state())
    }};
}

fn in_format_1(machine: &impl Serialize) -> Value {
    let mut save = to_value(machine).unwrap();
    for timer in save["state"]["active"]["Wait"]["timers"].as_array_mut().unwrap() {
        timer.as_object_mut().unwrap().remove("action").unwrap();
    }
    save
}

version!(Paying after 2 => { self.log.push('a'); } after 5 => Over;);
version!(Two after 2 => { self.log.push('a'); } after 5 => { self.log.push('b'); });

#[test]
fn retuned_timers_keep_their_own_states() {
    version!(Retuned after 1 => { self.log.push('a'); } after 2 => Over;);
    for save in &saves!(Paying) {
        assert_eq!([played!(Retuned, save, 1), played!(Retuned, save, 2)], ["a Wait", "a Over"]);
    }
}

#[test]
fn actions_tell_timers_apart_and_without_them_a_doubtful_one_is_an_error() {
    version!(Retuned after 1 => { self.log.push('a'); } after 2 => { self.log.push('b'); });
    version!(Twinned after 2 => { self.log.push('n'); } after 2 => { self.log.push('a'); } after 5 => Over;);
    let [two, two_in_format_1] = saves!(Two);
    let [paying, paying_in_format_1] = saves!(Paying);
    assert_eq!([played!(Retuned, &two, 9), played!(Twinned, &paying, 1)], ["ab Wait", "an Wait"]);
    for error in
        [Retuned::deserialize(two_in_format_1).unwrap_err(), Twinned::deserialize(paying_in_format_1).unwrap_err()]
    {
        assert!(error.to_string().contains("a timer `2` of `Wait` had fired"), "{error}");
    }
}

#[test]
fn timers_that_are_only_moved_added_or_left_alone_need_no_actions() {
    version!(Grown after 4 => { self.log.push('n'); } after 5 => { self.log.push('b'); } after 2 => { self.log.push('a'); });
    version!(OneRetuned after 2 => { self.log.push('a'); } after 6 => { self.log.push('b'); });
    for save in &saves!(Two) {
        assert_eq!([played!(Grown, save, 9), played!(OneRetuned, save, 9)], ["anb Wait", "ab Wait"]);
    }
}

#[test]
fn another_action_or_argument_is_the_same_timer_but_another_target_is_not() {
    version!(Acting after 2 => { self.log.push('n'); });
    version!(Scoring after 2 => { self.log.push('a'); } after 9 => Over(1););
    version!(Leaving after 2 => Over;);
    version!(Marked #[serde(default)] after 2 => Over;);
    for save in &saves!(Paying) {
        assert_eq!([played!(Acting, save, 1), played!(Scoring, save, 2)], ["a Wait", "a Over"]);
    }
    for save in &saves!(Two) {
        assert!(Leaving::deserialize(save).unwrap_err().to_string().contains("had fired"));
        assert_eq!(played!(Marked, save, 1), "a Over");
    }
}

#[test]
fn timers_that_do_the_same_are_retuned_in_order() {
    version!(Old after 2 => { self.log.push('a'); } after 5 => { self.log.push('a'); });
    version!(Later after 3 => { self.log.push('a'); } after 6 => { self.log.push('a'); });
    assert_eq!(played!(Later, &saves!(Old)[0], 9), "aa Wait");
}

#[test]
fn a_new_guard_a_renamed_target_and_formatting_change_nothing() {
    version!(Edited after 2 if self.log.len() < 9 => { self.log.push('a',) } after 9 => Over;);
    for save in saves!(Paying) {
        let save: Value = serde_json::from_str(&save.to_string().replace("Over", "Ended")).unwrap();
        assert_eq!(played!(Edited, &save, 2), "a Over");
    }
}

#[test]
fn an_unchanged_machine_loads_format_1_exactly() {
    version!(Alike
        after { self.log.push('.'); self.log.len() as u32 } => { self.log.push('a'); }
        after 9 => Over(1);
        after { self.log.push('.'); self.log.len() as u32 } => { self.log.push('b'); }
        after 4 => { self.log.push('c'); }
        after 9 => Over(2);
        after { self.log.push('.'); self.log.len() as u32 } => { self.log.push('d'); }
    );
    let mut alike = Alike::new();
    for _ in 0..8 {
        assert_eq!(through_json::<Alike>(&in_format_1(&alike)), alike);
        assert_eq!(through_postcard::<Alike>(&alike), alike);
        alike.tick(1);
    }
}
