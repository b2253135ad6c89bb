//! What a `for` that holds a wait runs over, and the types that need not be written.

use fsm_runtime::stateful;

use super::arms::stage;
use crate::panic_message;

/// Checks that a loop with a wait in it sees the items that a plain one does.
macro_rules! same_as_plain {
    ($($test:ident: $item:pat in $items:expr => $shown:expr;)*) => {$(
        #[test]
        fn $test() {
            stateful! {
                struct Looper { seen: Vec<String> = Vec::new() }
                state Looping { sequence { for $item in $items { self.seen.push(format!("{:?}", $shown)); wait 1.0; } } }
            }
            let mut looper = Looper::new();
            looper.tick(500.0);
            let mut seen = Vec::new();
            for $item in $items {
                seen.push(format!("{:?}", $shown));
            }
            assert_eq!(looper.seen, seen);
        }
    )*};
}

const NAMES: [&str; 3] = ["ash", "elm", "oak"];

same_as_plain! {
    a_reversed_range: n in (-2..3i8).rev() => n;
    a_step_from_the_far_end: n in (0..=255u8).rev().step_by(50) => n;
    a_reversed_step: n in (1..20u32).step_by(4).rev() => n;
    two_steps: n in (0..50).step_by(2).step_by(7) => n;
    an_empty_range_reversed: n in (NAMES.len()..2).rev() => n;
    a_constant: name in NAMES => name;
    a_borrowed_constant: &name in &NAMES => name;
    a_list_reversed_and_then_counted: (at, name) in NAMES.iter().rev().enumerate() => (at, name);
    a_list_counted_and_then_reversed: (at, name) in NAMES.iter().cloned().enumerate().rev() => (at, name);
    an_array_of_tuples: (x, y) in [(1, -1.5), (2, 0.5)] => (x, y);
    the_letters_of_a_literal: letter in "añb".chars().rev() => letter;
}

#[test]
fn a_field_gives_clones_and_is_read_anew_in_each_round() {
    stage! { Reader {
        state Reading {
            field lines: Vec<String> = vec!["a".into(), "b".into()];
            sequence {
                for line in self.lines {
                    if line == "a" { self.lines.push("c".into()); }
                    self.note(line);
                    wait 1;
                }
                for (at, &byte) in b"xy".iter().enumerate() { self.note(at); self.note(byte); wait 1; }
                for line in &self.lines { let length = line.len(); self.note(length); wait 1; }
            }
        }
    } }
    let mut reader = Reader::new();
    reader.tick(99);
    assert_eq!(reader.told(), "a, b, c, 0, 120, 1, 121, 1, 1, 1");
}

#[test]
fn a_range_without_an_end_panics_when_its_type_runs_out() {
    stage! { Waves { state Spawning { sequence { for wave in 254u8.. { wait 1; self.note(wave); } } } } }
    let mut waves = Waves::new();
    waves.tick(1);
    assert!(panic_message(|| waves.tick(1)).contains("overflowed"));
    assert_eq!(waves.told(), "254, 255");
}

#[test]
fn evident_types_last() {
    stage! { Notes {
        sequence two() -> u8 { 2 }
        state Noting {
            field name: char = 'n';
            sequence {
                let (mut sum, (name, unused)) = (-1i64, (self.name, String::new()));
                drop(unused);
                let result = wait two();
                let copy = result;
                let won = wait first { 1 => { wait 1; (true, self.x as u16) } 2 => return };
                for round in 0..2 { let earlier = round; wait 1; sum += earlier; }
                self.note(format!("{sum} {name} {copy} {won:?}"));
            }
        }
    } }
    let mut notes = Notes::new();
    notes.tick(4);
    assert_eq!(notes.told(), "0 n 2 (true, 0)");
}
