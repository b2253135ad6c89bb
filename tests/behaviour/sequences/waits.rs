//! When each wait goes on, and what a stretch may do.

use fsm_runtime::{Outcome, StateMachine, stateful};

use crate::panic_message;

#[test]
fn a_delay_fires_in_order_with_the_timers_and_ignores_state_time() {
    stateful! {
        struct Fuse { log: Vec<(&'static str, u32)> = Vec::new() }
        clock u32;
        state Lit {
            after 3 => { self.log.push(("before", self.state_time)); }
            sequence {
                wait 3;
                self.log.push(("first", self.state_time));
                self.state_time = 100;
                wait 4;
                self.log.push(("second", self.state_time));
                wait 0;
                self.log.push(("at once", self.state_time));
            }
            after 3 => { self.log.push(("behind", self.state_time)); }
        }
    }
    let mut fuse = Fuse::new();
    fuse.tick(50);
    assert_eq!(fuse.log, [("before", 3), ("first", 3), ("behind", 100), ("second", 104), ("at once", 104)]);
}

#[test]
fn a_wait_for_a_tick_ends_with_the_next_to_begin_and_gets_all_its_time() {
    stateful! {
        struct Frames { log: Vec<u32> = Vec::new() }
        clock u32;
        region Deep { state Inner { sequence { loop { wait tick; self.log.push(2); } } } }
        region Shallow {
            after 6 => { self.log.push(0); }
            sequence {
                wait 1;
                let dt = wait tick;
                self.log.push(dt);
            }
        }
    }
    let mut frames = Frames::new();
    frames.tick(3);
    assert_eq!(frames.log, [2]);
    frames.tick(7);
    assert_eq!(frames.log, [2, 0, 9, 2]);
}

#[test]
fn a_condition_is_tried_once_as_the_machine_settles_and_after_the_whens() {
    stateful! {
        struct Gate { is_open: bool = false, is_lost: bool = false, passed: u32 = 0 }
        context tries: &mut u32;
        state Waiting {
            when self.is_lost => Lost;
            sequence {
                wait until { *tries += 1; self.is_open };
                wait until self.is_open;
                self.passed += 1;
            }
        }
        state Lost;
    }
    let (mut gate, mut lost, mut tries) = (Gate::new(), Gate::new(), 0);
    gate.start(&mut tries);
    gate.is_open = true;
    gate.tick(0.0, &mut tries);
    assert_eq!((gate.passed, tries), (1, 2));
    lost.start(&mut tries);
    (lost.is_open, lost.is_lost) = (true, true);
    lost.tick(0.0, &mut tries);
    assert_eq!((lost.passed, lost.state()), (0, GateState::Lost));
}

#[test]
fn an_event_goes_to_inner_states_then_to_the_wait_then_to_its_state() {
    stateful! {
        struct Ear { heard: Vec<String> = Vec::new() }
        events { Say(String), Hush }
        state Listening {
            on Say(_) => { self.heard.push("own".into()); }
            sequence {
                let least: usize = 2;
                wait on Say(words) if words.len() >= least;
                self.heard.push(words);
                wait on Say(_) | Hush;
            }
            state Keen { on Say(words) if words == "inner" => { self.heard.push("keen".into()); } }
        }
    }
    let mut ear = Ear::new();
    assert!(!ear.can(EarEvent::Hush));
    for words in ["inner", "a", "hello"] {
        assert_eq!(ear.send(EarEvent::Say(words.into())), Outcome::Handled);
    }
    assert_eq!(ear.heard, ["keen", "own", "hello"]);
    assert_eq!([ear.send(EarEvent::Hush), ear.send(EarEvent::Hush)], [Outcome::Handled, Outcome::Ignored]);
}

#[test]
fn each_region_gets_the_payload() {
    stateful! {
        struct Pair { heard: String = String::new() }
        #[derive(Clone)]
        events { Say(String) }
        sequence listen() { wait on Say(words); self.heard += &words; }
        region Left { sequence { wait listen(); } }
        region Middle { on Say(words) => { self.heard += &words.to_uppercase(); } }
        region Right { sequence { wait listen(); } }
    }
    let mut pair = Pair::new();
    pair.send(PairEvent::Say("a".into()));
    assert_eq!(pair.heard, "aAa");
}

#[test]
fn named_sequences_nest_see_their_own_fields_and_return_alone() {
    stateful! {
        struct Walker { x: u32 = 0, log: Vec<u32> = Vec::new() }
        clock u32;
        sequence step(by: u32) { wait 1; self.x += by; }
        state Outside {
            field pace: u32 = 2;
            sequence walk(mut steps: u32) {
                loop {
                    if steps == 0 { return; }
                    wait step(self.pace);
                    steps -= 1;
                }
            }
            state Hurrying {
                field pace: u32 = 50;
                sequence {
                    wait walk(0);
                    wait walk(2);
                    self.log.push(self.x + self.pace);
                }
            }
        }
    }
    let mut walker = Walker::new();
    walker.tick(2);
    assert_eq!(walker.log, [54]);
}

#[test]
fn a_goto_belongs_to_the_waiting_state_and_runs_at_the_next_wait() {
    stateful! {
        struct Runner { log: Vec<&'static str> = Vec::new() }
        fn flee(&mut self) { self.goto(Away); }
        sequence leave() { self.flee(); self.goto(Wrong); self.log.push("left"); wait linger(); }
        sequence linger() { self.log.push("lingered"); }
        state Here { sequence { wait leave(); } }
        state Away;
        state Wrong;
    }
    let runner = Runner::new();
    assert_eq!((runner.state(), runner.log), (RunnerState::Away, vec!["left"]));
}

#[test]
fn queued_events_and_ticks_come_after_the_stretches() {
    stateful! {
        struct Echo { log: Vec<u32> = Vec::new() }
        events { Ping(u32) }
        clock u32;
        state Calling {
            sequence {
                for round in 0..6 {
                    self.send(Ping(round));
                    wait on Ping(echo);
                    self.log.push(echo);
                }
                self.tick(9);
                let dt = wait tick;
                self.log.push(dt);
            }
        }
    }
    assert_eq!(Echo::new().log, [0, 1, 2, 3, 4, 5, 9]);
}

#[test]
fn stretches_with_no_time_passing_are_an_endless_loop() {
    stateful! { struct Spinner; state Spinning { sequence { loop { wait 0.0; } } } }
    stateful! { struct Eager; state Ready { sequence { loop { wait until true; } } } }
    assert!(panic_message(|| Spinner::new().tick(1.0)).ends_with("through `Spinning`"));
    assert!(panic_message(Eager::new).contains("endless loop"));
}

#[test]
fn a_panic_ends_the_sequence() {
    stateful! {
        struct Fragile { delay: f32 }
        state Working { sequence { wait 1.0; assert!(self.delay != 0.0, "zero"); wait self.delay; } done => Over; }
        state Over;
    }
    for (delay, message) in [(0.0, "zero"), (f32::NAN, "the delay of a `wait` in `Working` is NaN")] {
        let mut fragile = Fragile::new(delay);
        assert!(panic_message(|| fragile.tick(1.0)).starts_with(message));
        fragile.tick(0.0);
        assert_eq!(fragile.state(), FragileState::Over);
    }
}

#[test]
fn a_machine_put_in_its_place_keeps_its_own_sequence() {
    stateful! {
        struct Phoenix { age: u32 = 0 }
        clock u32;
        state Living { sequence { self.age += 1; wait 5; *self = Self::new(); wait 1; self.age = 100; } }
    }
    let mut phoenix = Phoenix::new();
    phoenix.tick(8);
    assert_eq!(phoenix.age, 1);
}

#[test]
fn the_derive_and_generic_machines_have_sequences() {
    #[derive(StateMachine, Default)]
    #[machine(
        clock u32;
        derive(Debug, Clone);
        sequence { let first: T = T::default(); wait repeat(first); }
        sequence repeat(item: T) { for _ in 0..2 { wait 1; self.items.push(item.clone()); } }
        state Idle;
    )]
    struct Filler<T: Default + Clone> {
        items: Vec<T>,
        #[state]
        state: FillerMachine<T>,
    }
    let mut filler = Filler::<u8>::default();
    filler.tick(2);
    assert_eq!((filler.is_done(), filler.items), (true, vec![0, 0]));
}

#[test]
fn several_waits_for_a_tick_each_get_its_time_and_a_suspended_one_stays_owed() {
    stateful! {
        struct Puppet { lifted: f32 = 0.0, walked: f32 = 0.0 }
        events { Rise }
        region Arms {
            sequence {
                for round in 0.. {
                    let dt = wait tick;
                    self.lifted += dt;
                    if round == 1 { self.push(Tripping); }
                }
            }
        }
        region Legs {
            stack;
            state Walking { sequence { loop { let dt = wait tick; self.walked += dt; } } }
            state Tripping { on Rise => pop; }
        }
    }
    let mut puppet = Puppet::new();
    puppet.tick(0.25);
    assert_eq!((puppet.lifted, puppet.walked), (0.25, 0.25));
    puppet.tick(0.5);
    puppet.tick(8.0);
    assert_eq!((puppet.lifted, puppet.walked), (8.75, 0.25));
    puppet.send(PuppetEvent::Rise);
    puppet.tick(1.0);
    assert_eq!((puppet.lifted, puppet.walked), (9.75, 1.75));
}
