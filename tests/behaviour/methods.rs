//! Methods: their signatures, which definition runs, `super` and `#[cascade]`.

use std::fmt::Display;
use std::task::{Context, Poll, Waker};

use fsm_runtime::stateful;

mod zoo {
    use super::*;

    stateful! {
        pub struct Parrot { pub said: Vec<String> = Vec::new() }

        fn say(&mut self, what: impl Display) -> usize { self.said.push(what.to_string()); self.said.len() }
        fn perch(&mut self) -> Option<&mut u8> { None }
        fn size<T>(&self) -> usize { 0 }
        fn sell(self) -> String { "tame".into() }
        async fn fetch(&self) -> u8 { 0 }

        state Awake {
            field height: u8 = 1;
            pub fn say(&mut self, word: impl Display) -> usize { super.say(format!("{word}!")) }
            pub fn perch(&mut self) -> Option<&mut u8> { Some(&mut self.height) }
            pub fn size<T>(&self) -> usize { size_of::<T>() }
            pub fn sell(self) -> String { format!("wild, at {}", self.height) }
            pub async fn fetch(&self) -> u8 { self.height }
            pub fn hop(&mut self, (up, down): (u8, u8), mut times: u8) {
                times += 1;
                self.height += (up - down) * times;
            }

            state Calm;
            state Excited {
                fn say(&mut self, word: impl Display) -> usize { self.goto(Asleep); super.say(&word); super.say(word) }
            }
        }
        state Asleep;
    }
}

use zoo::{Parrot, ParrotState};

#[test]
fn a_call_runs_the_innermost_definition_and_super_the_next_one_out() {
    let mut parrot = Parrot::new();
    assert_eq!(parrot.say("a"), 1);
    parrot.goto(Parrot::Excited);
    assert_eq!((parrot.say('b'), parrot.state()), (3, ParrotState::Asleep));
    parrot.say(3);
    assert_eq!(parrot.said, ["a!", "b!", "b!", "3"]);
}

#[test]
fn any_signature_works() {
    let mut parrot = Parrot::new();
    parrot.hop((3, 1), 1);
    *parrot.perch().unwrap() += 1;
    assert_eq!(parrot.size::<u32>(), 4);
    assert_eq!(std::pin::pin!(parrot.fetch()).poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(6));
    assert_eq!(parrot.sell(), "wild, at 6");
}

#[test]
fn without_a_definition_a_method_does_nothing() {
    let mut parrot = Parrot::builder().start_in(Parrot::Asleep).build();
    parrot.hop((3, 1), 1);
    assert_eq!((parrot.perch().is_none(), parrot.size::<u32>(), parrot.sell()), (true, 0, "tame".into()));
}

#[test]
fn a_step_may_return_impl_trait() {
    stateful! {
        struct Bag;
        state Open {
            field items: Vec<u8> = vec![1, 2];
            fn empty(&mut self) -> impl Iterator<Item = u8> {
                self.goto(Open);
                std::mem::take(&mut self.items).into_iter()
            }
            fn peek(&self) -> impl Iterator<Item = &u8> { self.items.iter() }
        }
    }
    let mut bag = Bag::new();
    assert_eq!(bag.empty().chain(bag.peek().copied()).collect::<Vec<_>>(), [1, 2, 1, 2]);
}

stateful! {
    struct Mech { is_broken: bool = false }

    #[cascade]
    fn check(&mut self, log: &mut Vec<String>, tag: String) { log.push(tag + " mech"); }
    fn draw(&self, log: &mut Vec<&'static str>) { log.push("outline"); }

    state On {
        fn range(&self) -> u8 { 0 }
        region Left {
            fn check(&mut self, log: &mut Vec<String>, tag: String) { log.push(tag + " left"); self.fail_if_broken(); }
            state Fist { fn check(&mut self, log: &mut Vec<String>, tag: String) { log.push(tag + " fist"); } }
            state Gun {
                fn draw(&self, log: &mut Vec<&'static str>) { log.push("gun"); }
                fn range(&self) -> u8 { 9 }
            }
        }
        region Right {
            state Hand { fn check(&mut self, log: &mut Vec<String>, tag: String) { log.push(tag + " hand"); } }
            state Shield { fn draw(&self, log: &mut Vec<&'static str>) { log.push("shield"); } }
        }
    }
}

impl Mech {
    fn fail_if_broken(&mut self) {
        if self.is_broken {
            self.goto(Mech::Gun);
        }
    }
}

#[test]
fn the_definition_outside_the_regions_runs_only_if_none_of_them_has_one() {
    let (mut mech, mut log) = (Mech::new(), Vec::new());
    let ranges = [Mech::Fist, Mech::Shield, Mech::Gun].map(|target| {
        mech.goto(target);
        mech.draw(&mut log);
        mech.range()
    });
    assert_eq!((log, ranges), (vec!["outline", "shield", "gun", "shield"], [0, 0, 9]));
}

#[test]
fn a_goto_in_a_cascade_skips_only_the_definitions_inside() {
    let (mut mech, mut log) = (Mech::new(), Vec::new());
    mech.check(&mut log, "1".into());
    mech.is_broken = true;
    mech.check(&mut log, "2".into());
    assert_eq!(log, ["1 mech", "1 left", "1 fist", "1 hand", "2 mech", "2 left", "2 hand"]);
    assert_eq!(mech.state(), MechState::Gun);
}

#[test]
fn a_method_that_takes_self_by_value_can_write_and_move_fields() {
    stateful! {
        struct Chest { owner: String = "elf".into() }
        state Full {
            field coins: Vec<u32> = vec![1];
            field bonus: u32 = 2;
            fn topped_up(mut self) -> Self { self.coins.push(self.bonus); self }
            fn total(self) -> u32 { self.coins.into_iter().sum::<u32>() + self.bonus }
            fn loot(mut self: Box<Self>) -> (String, Vec<u32>) {
                self.bonus += 1;
                self.coins.push(self.bonus + 1);
                (self.owner, self.coins)
            }
        }
    }
    assert_eq!(Chest::new().topped_up().total(), 5);
    assert_eq!(Box::new(Chest::new()).loot(), ("elf".into(), vec![1, 4]));
}

#[test]
fn track_caller_sees_through_steps_cascades_and_super() {
    use std::panic::Location;

    stateful! {
        struct Spy { lines: Vec<u32> = Vec::new() }
        context reports: &mut u8;

        #[track_caller]
        fn note(&mut self) { self.lines.push(Location::caller().line()) }
        #[cascade]
        #[track_caller]
        fn report(&mut self, reports: &mut u8) { *reports += 1; self.note() }

        state Hiding {
            #[track_caller]
            fn note(&mut self) { super.note() }
            #[track_caller]
            fn line(&self) -> u32 { Location::caller().line() }
            #[track_caller]
            fn report(&mut self, reports: &mut u8) { self.note(); self.goto(Hiding) }
            fn on_enter(&mut self, reports: &mut u8) { *reports += 10 }
        }
    }
    let (mut spy, mut reports) = (Spy::new(), 0);
    let line = line!();
    spy.note();
    spy.report(&mut reports);
    assert_eq!(spy.line(), line + 3);
    assert_eq!((spy.lines, reports), (vec![line + 1, line + 2, line + 2], 21));
}

#[test]
fn is_takes_several_states() {
    stateful! {
        struct Runner;
        fn is_slow(&self) -> bool { !self.is(Dash | RunnerState::Slide) }
        state Walk;
        state Dash;
        state Slide;
    }
    let slow =
        [Runner::Walk, Runner::Dash, Runner::Slide].map(|state| Runner::builder().start_in(state).build().is_slow());
    assert_eq!(slow, [true, false, false]);
}
