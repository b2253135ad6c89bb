//! What the pass makes of small sequences.

use quote::format_ident;
use syn::parse_quote;

use super::*;
use crate::syntax::waits::{Within, find, markers};
use crate::text::text;

fn try_cut(code: &str) -> Result<Cut, Vec<Error>> {
    let found = find(code.parse().unwrap(), Within::Sequence, &mut markers::marked);
    let statements = found.code;
    let frame = format_ident!("Frame");
    let has_defers = !found.defers.is_empty();
    let signature = Signature { name: None, frame, parameters: Vec::new(), result: None, has_defers };
    cut(&Source {
        signature: &signature,
        signatures: &[],
        callable: Vec::new(),
        body: &parse_quote!({ #statements }),
        waits: &found.waits,
        time: &parse_quote!(f32),
        fields: vec![(&format_ident!("hp"), &parse_quote!(u8))],
        first_code: 0,
    })
}

/// For each wait, the fields that it stores. A held guard has a `?`.
fn stored(code: &str) -> Vec<String> {
    let field = |stored: &Stored| format!("{}{}", stored.field, if stored.is_held { "?" } else { "" });
    let cut = try_cut(code).unwrap_or_else(|_| panic!("`{code}` has a mistake"));
    cut.pauses.iter().map(|pause| pause.stored.iter().map(field).collect::<Vec<_>>().join(" ")).collect()
}

fn mistake(code: &str) -> String {
    let errors = try_cut(code).err().expect("a mistake");
    assert_eq!(errors.len(), 1);
    errors[0].to_string()
}

#[test]
fn a_local_is_stored_from_its_value_to_its_last_use() {
    let code = "let a: u8 = 1; let b: u8; wait 1; b = a; wait 2; use_it(b); wait 3;";
    assert_eq!(stored(code), ["a", "b", ""]);
}

#[test]
fn a_loop_needs_what_its_next_round_does() {
    assert_eq!(stored("let a: u8 = 1; for i in 0..3 { use_it(a); wait 1; use_it(i); }"), ["a range i"]);
    assert_eq!(stored("let list: Vec<u8> = make(); for item in &list { wait 1; }"), ["list position"]);
}

#[test]
fn of_two_namesakes_the_inner_keeps_its_name() {
    assert_eq!(stored("let a: u8 = 1; { let a: u8 = 2; wait 1; use_it(a); } use_it(a);"), ["a_2 a"]);
}

#[test]
fn a_guard_is_held_once_no_code_names_it() {
    let code = "let _a: Lock = lock(); wait 1; _a.touch(); { let _b: Lock = lock(); wait 2; } drop(_a); wait 3;";
    assert_eq!(stored(code), ["_a", "_a _b?", ""]);
    assert!(mistake("let _a: Lock = lock(); if ready() { drop(_a); } wait 1;").contains("may have been moved"));
}

#[test]
fn a_defer_keeps_its_locals_at_each_wait_under_it() {
    let code = "let a = self.hp; wait 1; { defer { use_it(a); } loop { wait 2; } } wait 3;";
    assert_eq!(stored(code), ["a", "a", ""]);
    let cleanups = try_cut(code).ok().unwrap().pauses.into_iter().map(|pause| pause.cleanup.is_some());
    assert_eq!(Vec::from_iter(cleanups), [false, true, false]);
}

#[test]
fn a_race_stores_what_any_of_its_arms_needs() {
    let code = "let a = 1u8; let b = 2u8; let c = 3u8; wait first { until a > 0 => {} c => { wait 1; use_it(b) } }";
    assert_eq!(stored(code), ["a b", "b"]);
}

#[test]
fn only_code_that_a_wait_leads_to_is_cut() {
    let pieces = |code| try_cut(code).ok().unwrap().pieces.len();
    assert_eq!(pieces("for _ in 0..3 { step(); } if ready() { go(); }"), 1);
    assert_eq!(pieces("if ready() { wait 1; return; } go();"), 2);
    assert_eq!(pieces("if ready() { wait 1; } go();"), 3);
}

#[test]
fn an_endless_loop_is_seen() {
    let can_end = |code| try_cut(code).ok().unwrap().can_end;
    assert!(!can_end("loop { wait 1; }"));
    assert!(can_end("loop { wait 1; if ready() { break; } }"));
    assert!(can_end("loop { wait 1; leave_if!(ready()); }"));
}

/// This is the example in `docs/contributing.md`.
#[test]
fn the_pieces_hand_their_variables_on() {
    let cut = try_cut("let aim = self.hp; if far() { wait 0.5; } fire(aim);").ok().unwrap();
    let pieces: Vec<_> = cut.pieces.iter().map(|piece| text(&cut.code[piece.code].1)).collect();
    let [first, after_wait, last] = &pieces[..] else { panic!("{pieces:?}") };
    let jump = format!("__local_0 = __fsm::Some(aim); break '__piece {}usize", cut.pieces[2].number);
    let take = "let aim: u8 = __fsm::take(&mut __local_0);";
    assert!(first.contains("__next.wait(__awaited, Frame::Wait1 { aim: aim, })") && first.contains(&jump), "{first}");
    assert!(after_wait.contains(take) && after_wait.contains(&jump), "{after_wait}");
    assert!(last.contains(take) && last.contains("fire(aim);"), "{last}");
}
