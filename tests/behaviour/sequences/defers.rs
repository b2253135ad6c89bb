//! `defer`, and guards that are held.

use std::cell::RefCell;
use std::rc::Rc;

use fsm_runtime::stateful;

use super::arms::stage;

#[test]
fn it_runs_on_each_way_out_of_its_block() {
    stage! { Ways {
        sequence find(limit: u32) -> Option<u32> {
            defer { self.note("found"); }
            for round in 0..9 {
                defer { self.note(round); }
                if round == 0 { continue; }
                wait 1;
                limit.checked_sub(round)?;
                if round == 2 { break; }
            }
            let last = { defer { self.x += 1; } self.x };
            Some(last)
        }
        state Going { sequence {
            defer { self.note("end"); }
            let short = wait find(0);
            let long = wait find(5);
            self.note(format!("{short:?} {long:?} {}", self.x));
            if long.is_some() { return; }
            self.note("never");
        } }
    } }
    let mut ways = Ways::new();
    ways.tick(9);
    assert_eq!(ways.told(), "0, 1, found, 0, 1, 2, found, None Some(0) 1, end");
}

#[test]
#[allow(clippy::useless_format, reason = "a name inside a string is a use too")]
fn it_means_the_locals_that_it_was_written_after() {
    stage! { Shadows {
        events { Leave }
        state Going {
            on Leave => Gone;
            sequence {
                let mut name: String = "outer".to_owned();
                defer { name.push('!'); self.note(format!("{name}")); }
                name.push('?');
                let name: u32 = 7;
                wait 1;
                self.note(name);
            }
        }
        state Gone;
    } }
    let mut ended = Shadows::new();
    let mut left = ended.clone();
    ended.tick(1);
    left.send(ShadowsEvent::Leave);
    assert_eq!([ended.told(), left.told()], ["7, outer?!", "outer?!"]);
}

#[test]
fn it_sees_the_context_and_may_send() {
    stateful! {
        struct Scene;
        events { Skip, Unlocked }
        context locks: &mut Vec<&'static str>;
        state Playing {
            field name: &'static str = "scene";
            on Skip => Skipped;
            sequence { locks.push(self.name); defer { locks.retain(|lock| *lock != self.name); self.send(Unlocked); } wait 9.0; }
        }
        state Skipped { on Unlocked => Free; }
        state Free;
    }
    let mut locks = vec!["other"];
    let mut scene = Scene::new();
    scene.start(&mut locks);
    assert_eq!(locks, ["other", "scene"]);
    scene.send(SceneEvent::Skip, &mut locks);
    assert_eq!((scene.state(), locks), (SceneState::Free, vec!["other"]));
}

type Log = Rc<RefCell<Vec<&'static str>>>;

struct Lock(&'static str, Log);

impl Drop for Lock {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

#[test]
fn guards_and_defers_go_last_first_but_only_guards_with_the_machine() {
    stateful! {
        struct Vault { log: Log }
        events { Leave }
        fn lock(&self, name: &'static str) -> Lock { Lock(name, self.log.clone()) }
        sequence hold(_given: Lock) { wait 1.0; }
        state Locked {
            on Leave => Open;
            sequence {
                let _outer: Lock = self.lock("outer");
                defer { self.log.borrow_mut().push("defer"); }
                let _inner: Lock = self.lock("inner");
                wait all { hold(self.lock("left")), hold(self.lock("right")) }
            }
        }
        state Open;
    }
    let log = Log::default();
    let mut vault = Vault::new(log.clone());
    assert_eq!(log.take(), [""; 0]);
    vault.tick(1.0);
    assert_eq!(log.take(), ["left", "right", "inner", "defer", "outer"]);
    Vault::new(log.clone()).send(VaultEvent::Leave);
    assert_eq!(log.take(), ["right", "left", "inner", "defer", "outer"]);
    drop(Vault::new(log.clone()));
    assert_eq!(log.take(), ["right", "left", "inner", "outer"]);
}

#[test]
fn a_guard_lasts_until_its_scope_ends_or_it_is_moved() {
    stateful! {
        struct Door { log: Log }
        fn lock(&self, name: &'static str) -> Lock { Lock(name, self.log.clone()) }
        state Busy {
            sequence {
                let _early: Lock = self.lock("early");
                let mut _swapped: Lock = self.lock("swapped");
                for _ in 0..2 {
                    let _round: Lock = self.lock("round");
                    let _round: Lock = self.lock("again");
                    if self.log.borrow().is_empty() { wait tick; }
                }
                drop(_early);
                wait tick;
                _swapped = self.lock("last");
                wait tick;
            }
        }
    }
    let log = Log::default();
    let mut door = Door::new(log.clone());
    let dropped = [(); 3].map(|()| {
        door.tick(1.0);
        log.take().join(" ")
    });
    assert_eq!(dropped, ["again round again round early", "swapped", "last"]);
}

#[test]
fn it_runs_for_the_jumps_that_are_written_beside_a_macro_or_in_its_arguments() {
    macro_rules! run_if {
        ($condition:expr, $jump:expr) => {
            if $condition {
                $jump
            }
        };
    }
    macro_rules! leave {
        () => {
            break
        };
    }
    stage! { Jumps { state Going { sequence {
        'rounds: for round in 0..9 {
            defer { self.note(format!("round {round}")); }
            run_if!(round == 0, continue);
            while self.x < 9 {
                defer { self.note(self.x); }
                self.x += 1;
                loop { leave!(); }
                run_if!(self.x == 3, break 'rounds);
                if self.x == 2 { break; }
            }
            wait 1;
        }
        let last: u32 = loop { defer { self.note("last"); } wait 1; run_if!(true, break 7); };
        self.note(last);
    } } } }
    let mut jumps = Jumps::new();
    jumps.tick(2);
    assert_eq!(jumps.told(), "round 0, 1, 2, round 1, 3, round 2, last, 7");
}
