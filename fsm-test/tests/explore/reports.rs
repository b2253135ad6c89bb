use fsm_runtime::stateful;
use fsm_test::Explorer;

use crate::{LiftEvent, assert_says, lift};

#[test]
fn what_nothing_reached_is_listed_with_its_file_and_line() {
    let report = lift().run().unwrap();
    // Down, three frames of Rising, and Up, each jammed or not.
    assert_eq!((report.is_exhaustive(), report.situations()), (true, 10));
    assert_eq!(report.never_entered(), ["Roof"]);
    assert_eq!(report.never_taken(), ["Up: on Ring if false => Roof"]);

    let line_of = |text| 1 + include_str!("main.rs").lines().position(|line| line.contains(text)).unwrap();
    let state = format!("main.rs:{}: Roof", line_of("state Roof"));
    let transition = format!("main.rs:{}: Up: on Ring", line_of("on Ring"));
    assert_says(report, &["was exhaustive", &state, &transition]);
}

#[test]
fn each_kind_of_transition_is_followed_and_named() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Mill { grain: u8 = 0 }
        events { Pour(u8), Rest, Wake }
        clock u32;
        stack;

        state Idle {
            on Pour(1..) if self.grain == 0 => deep history Busy;
            on Rest => push Asleep;
        }
        state Busy {
            buffer Wake for 1;
            every 2 => { self.grain = 0; }
            when self.grain == 0 && false => reenter Busy;
            done => Idle;
            state Grinding { sequence { wait 3; self.goto(Ground); } }
            final state Ground;
        }
        state Asleep { on Wake => pop; }
    }
    assert_eq!(
        Explorer::new(Mill::new()).run().unwrap().never_taken(),
        [
            "Idle: on Pour(1..) if self.grain == 0 => deep history Busy",
            "Idle: on Rest => push Asleep",
            "Busy: buffer Wake for 1",
            "Busy: every 2",
            "Busy: when self.grain == 0 && false => reenter Busy",
            "Busy: done => Idle",
            "Asleep: on Wake => pop",
            "Grinding: in `sequence` => Ground",
        ]
    );
    let explorer = Explorer::new(Mill::new())
        .with_move("pour", |mill| mill.send(MillEvent::Pour(1)))
        .with_move("rest", |mill| mill.send(MillEvent::Rest))
        .with_move("wake and wait", |mill| (mill.send(MillEvent::Wake), mill.tick(1)));
    assert_eq!(explorer.run().unwrap().never_taken(), ["Busy: when self.grain == 0 && false => reenter Busy"]);
}

#[test]
fn what_a_rule_tries_on_a_clone_is_not_reached() {
    let explorer = Explorer::new(crate::Lift::new())
        .ticks([1])
        .always("it can be called", |it| it.clone().send(LiftEvent::Call) == fsm_runtime::Outcome::Transitioned);
    assert_eq!(explorer.run().unwrap().never_entered(), ["Rising", "Up", "Roof"]);
}

#[test]
fn a_report_says_so_if_it_saw_no_machine() {
    assert_says(Explorer::new(true).with_move("flip", |it| *it = !*it).run().unwrap(), &["No machine was seen"]);
}
