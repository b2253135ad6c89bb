//! `send` skips the queue where no transition can use it. Each way in which one can must still be seen.

use std::cell::RefCell;

use fsm_runtime::{Outcome, stateful};

/// A machine whose only request is made by `leave`, called from the item given.
macro_rules! asks_from {
    ($test:ident: [$($beside:tt)*] [$($in_first:tt)*] [$($in_second:tt)*] ends in $end:ident) => {
        #[test]
        fn $test() {
            stateful! {
                struct Probe;
                events { Go }
                fn leave(&mut self) -> u8 { self.goto(Third); 0 }
                $($beside)*
                state First { $($in_first)* }
                state Second(_number: u8 = 0) { $($in_second)* }
                state Third;
            }
            let mut probe = Probe::new();
            probe.send(ProbeEvent::Go);
            assert_eq!(probe.state(), ProbeState::$end);
        }
    };
}

asks_from!(an_action: [] [on Go => Second { self.leave(); }] [] ends in Third);
asks_from!(an_argument: [] [on Go => Second(self.leave());] [] ends in Third);
asks_from!(an_entry: [] [on Go => Second;] [fn on_enter(&mut self) { self.leave(); }] ends in Third);
asks_from!(a_delay: [] [on Go => Second;] [after f32::from(self.leave()) + 1.0 => First;] ends in Third);
asks_from!(a_transition_hook:
    [fn on_transition(&mut self, to: ProbeState) { if to == ProbeState::Second { self.leave(); } }]
    [on Go => Second;] [] ends in Third
);
asks_from!(an_exit_has_no_say: [] [on Go => Second; fn on_exit(&mut self) { self.leave(); }] [] ends in Second);
asks_from!(a_method_of_the_state_being_left_has_no_say:
    [] [on Go => Second { self.flee(); } fn flee(&mut self) { self.leave(); }] [] ends in Second
);

#[test]
fn a_machine_whose_transitions_never_ask_still_queues_within_a_method() {
    stateful! {
        struct Lamp;
        events { Flip }
        state Off {
            on Flip => On;
            fn press(&mut self) {
                assert_eq!((self.flip(), self.state()), (Outcome::Queued, LampState::Off));
            }
        }
        state On;
        fn flip(&mut self) -> Outcome { self.send(Flip) }
    }
    let mut lamp = Lamp::new();
    lamp.press();
    assert_eq!(lamp.state(), LampState::On);
}

#[test]
fn an_argument_that_is_cloned_lives_until_the_step_has_ended() {
    #[derive(Clone)]
    struct Note<'a>(&'a RefCell<Vec<&'static str>>);
    impl Drop for Note<'_> {
        fn drop(&mut self) {
            self.0.borrow_mut().push("drop");
        }
    }
    stateful! {
        struct Desk<'a> { log: &'a RefCell<Vec<&'static str>> }
        #[cascade]
        fn read(&mut self, _note: Note<'_>) {}
        state Open { fn read(&mut self, _note: Note<'_>) { self.goto(Shut) } }
        state Shut { fn on_enter(&mut self) { self.log.borrow_mut().push("enter") } }
    }
    let log = RefCell::default();
    Desk::new(&log).read(Note(&log));
    assert_eq!(*log.borrow(), ["drop", "drop", "enter", "drop"]);
}
