//! `wait first` and `wait all`. `tests/random_sequences` tries them in all kinds of code.

use fsm_runtime::{Outcome, stateful};

use crate::panic_message;

/// A machine with these items, whose clock counts frames and whose `log` takes anything that can be displayed.
macro_rules! stage {
    ($name:ident { $($items:tt)* }) => {
        stateful! {
            #[derive(Debug, Clone, PartialEq, Eq, Hash)]
            #[allow(dead_code)]
            struct $name { log: Vec<String> = Vec::new(), x: u32 = 0, foe: Option<u32> = None }
            clock u32;
            fn note(&mut self, what: impl std::fmt::Display) { self.log.push(what.to_string()) }
            fn told(&mut self) -> String { std::mem::take(&mut self.log).join(", ") }
            $($items)*
        }
    };
}
pub(super) use stage;

#[test]
fn on_a_tie_the_earlier_arm_wins() {
    stage! { Ties {
        sequence nap(time: u32) { wait time; }
        sequence frame() { wait tick; }
        state Racing { sequence {
            wait first { nap(2) => self.note("nap"), 2 => self.note("delay") }
            wait first { 2 => self.note("delay"), nap(2) => self.note("nap") }
            wait first { tick => self.note("tick"), frame() => self.note("frame") }
            wait first { frame() => self.note("frame"), tick => self.note("tick") }
            wait first { until true => self.note("first"), until true => self.note("second") }
        } }
    } }
    let mut ties = Ties::new();
    (0..6).for_each(|_| ties.tick(1));
    assert_eq!(ties.told(), "nap, delay, tick, frame, first");
}

#[test]
fn a_loser_at_a_tick_gets_its_time_at_any_frame_rate() {
    stage! { Walker {
        sequence walk() { loop { let dt = wait tick; self.x += dt; } }
        sequence bored() { wait 3; }
        state Walking { sequence {
            wait first { walk(), 7 }
            self.note(self.x);
            wait first { bored(), walk() }
            self.note(self.x);
        } }
    } }
    for dt in [1, 2, 3, 4, 12] {
        let mut walker = Walker::new();
        (0..12 / dt).for_each(|_| walker.tick(dt));
        assert_eq!(walker.told(), "7, 10", "in ticks of {dt}");
    }
}

#[test]
fn a_loser_that_ends_in_the_time_that_it_is_owed_wins_if_it_is_earlier() {
    stage! { Runner {
        sequence run() { while self.x < 4 { let dt = wait tick; self.x += dt; } }
        state Running { sequence { wait first { run() => self.note("arrived"), 6 => self.note("late") } } }
    } }
    let mut runner = Runner::new();
    runner.tick(100);
    assert_eq!(runner.told(), "arrived");
}

#[test]
fn an_event_goes_to_each_arm_until_the_wait_is_over() {
    stage! { Crowd {
        #[derive(Clone)]
        events { Say(String) }
        sequence hear(who: char) { wait on Say(word); self.note(format!("{who} {word}")); }
        sequence relay(who: char) { wait hear(who); }
        sequence listen(who: char) { loop { wait hear(who); } }
        state Listening { sequence {
            wait all { hear('a'), on Say(_), relay('b') }
            wait first { listen('c'), relay('d'), hear('e') }
            wait first { listen('f'), on Say(word) if word == "stop" => self.note(word) }
        } }
    } }
    let mut crowd = Crowd::new();
    let heard = ["one", "two", "three", "stop"].map(|word| {
        assert_eq!(crowd.send(CrowdEvent::Say(word.to_owned())), Outcome::Handled);
        crowd.told()
    });
    assert_eq!(heard, ["a one, b one", "c two, d two", "f three", "f stop, stop"]);
    assert_eq!(crowd.send(CrowdEvent::Say(String::new())), Outcome::Ignored);
}

#[test]
fn an_event_that_only_one_arm_binds_need_not_be_clone() {
    struct Key(u32);
    enum Gift {
        Give(Key),
    }
    stateful! {
        struct Guard { opened: u32 = 0 }
        events Gift;
        sequence accept() { wait on Give(key); self.opened = key.0; }
        state Waiting { sequence { wait all { accept(), on Give(_) } self.opened += 1; } }
    }
    let mut guard = Guard::new();
    guard.send(Gift::Give(Key(4)));
    assert_eq!(guard.opened, 5);
}

#[test]
fn arms_bind_results_and_nest() {
    stage! { Quiz {
        #[derive(Clone)]
        events { Pick(u32) }
        sequence ask(patience: u32) -> Option<u32> { wait first { on Pick(n) => Some(n), patience => None } }
        sequence sum() -> Option<u32> {
            wait all { quick = ask(1), slow = ask(9) }
            self.note(format!("{quick:?}"));
            Some(slow? + 1)
        }
        state Asking { sequence {
            for _ in 0..2 {
                let answer = wait first { total = sum() => total, 20 => Some(0) };
                wait 1;
                self.note(format!("{answer:?}"));
            }
        } }
    } }
    let mut quiz = Quiz::new();
    quiz.tick(3);
    quiz.send(QuizEvent::Pick(4));
    quiz.tick(11);
    assert_eq!(quiz.told(), "None, Some(5), None, None");
}

#[test]
fn a_condition_that_binds_is_evaluated_once_and_before_the_losers_clean_up() {
    stateful! {
        struct Sorter { inbox: Vec<String> = Vec::new(), foe: Option<u32> = None, log: Vec<String> = Vec::new() }
        clock u32;
        sequence patrol() { defer { self.foe = None; } wait 99; }
        state Sorting { sequence {
            loop {
                wait first {
                    until let Some(letter) = self.inbox.pop() && !letter.is_empty() => self.log.push(letter),
                    until let Some(foe) = self.foe => { self.log.push(format!("{foe} {:?}", self.foe)); break }
                    patrol(),
                }
            }
            wait until let Some(letter) = self.inbox.last();
            self.log.push(letter.to_uppercase());
        } }
    }
    let mut sorter = Sorter::new();
    sorter.inbox = vec!["a".into(), "b".into()];
    sorter.tick(1);
    sorter.foe = Some(3);
    sorter.tick(1);
    sorter.inbox.push("c".into());
    sorter.tick(1);
    assert_eq!(sorter.log, ["b", "a", "3 None", "C"]);
}

#[test]
fn a_suspended_race_stands_still() {
    stage! { Paused {
        events { Pause }
        stack;
        sequence count() { loop { let dt = wait tick; self.x += dt; } }
        state Racing { on Pause => push Menu; sequence { wait first { count(), 5 } self.note(self.x); } }
        state Menu { after 10 => pop; }
    } }
    let mut paused = Paused::new();
    paused.tick(2);
    paused.send(PausedEvent::Pause);
    paused.tick(12);
    assert_eq!(paused.told(), "");
    paused.tick(1);
    assert_eq!(paused.told(), "5");
}

#[test]
fn debug_and_equality_see_each_arm() {
    stage! { Scene {
        events { Go }
        sequence nap(time: u32) { wait time; }
        state Playing { sequence { 'both: wait all { nap(1), nap(5), on Go, 3 } } }
    } }
    let mut scene = Scene::new();
    scene.tick(2);
    let mut later = scene.clone();
    assert_eq!(later, scene);
    later.send(SceneEvent::Go);
    assert_ne!(later, scene);
    let arms = "[ended, #1 wait time at 2 of 5 (3 left), over, 3 at 2 of 3 (1 left)]";
    let text = format!("Playing {{ sequence: 'both: wait all {{ nap(1), nap(5), on Go, 3 }} > {arms} }}");
    assert_eq!(format!("{:?}", later.state), text);
}

#[test]
fn a_delay_of_an_arm_that_is_nan_panics() {
    stateful! {
        struct Odd;
        state Racing { sequence { wait first { 1.0, f32::NAN } } }
    }
    assert!(panic_message(Odd::new).contains("NaN"));
}

#[test]
fn arms_work_in_a_generic_derive_beside_regions_and_timers() {
    #[derive(Clone, Copy, Default, fsm_runtime::StateMachine)]
    #[machine(
        derive(Clone, Copy);
        clock u32;
        sequence echo(value: T, time: u32) -> T { wait time; value }
        sequence { wait all { value = echo(self.given, 2), 4 } self.heard = value; }
        region Left { every 1 => { self.beats += 1; } sequence { wait first { echo(self.given, 9), 3 } self.beats += 100; } }
        region Right { sequence { wait all { tick, 1 } self.beats += 10; } }
    )]
    struct Cave<T: Copy + Default> {
        #[state]
        state: CaveMachine<T>,
        given: T,
        heard: T,
        beats: u32,
    }
    let mut cave = Cave { given: 'x', ..Cave::default() };
    cave.tick(3);
    assert_eq!((cave.heard, cave.beats), ('\0', 113));
    cave.tick(1);
    assert_eq!(cave.heard, 'x');
}

#[cfg(feature = "bevy")]
#[test]
fn reflection_rebuilds_each_arm() {
    use bevy_reflect::{FromReflect, Reflect};
    stateful! {
        #[derive(Debug, Clone, PartialEq, Reflect)]
        struct Pair { sum: u32 = 0 }
        clock u32;
        sequence nap(time: u32) -> u32 { wait time; time }
        state Napping { sequence { for _ in (0..2).rev() { wait all { a = nap(1), b = nap(5), 3 } self.sum += a + b; } } }
    }
    let mut pair = Pair::new();
    pair.tick(2);
    let mut rebuilt = Pair::from_reflect(&pair).unwrap();
    assert_eq!(rebuilt, pair);
    rebuilt.tick(3);
    assert_eq!(rebuilt.sum, 6);
}
