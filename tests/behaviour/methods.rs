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
