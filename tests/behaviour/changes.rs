//! The order of a transition, steps that run to completion, and whose `goto` counts.

use fsm_runtime::stateful;

stateful! {
    struct Trip { log: Vec<String> = Vec::new() }
    events { Go }

    fn on_transition(&mut self, from: TripState, to: TripState) {
        self.log.push(format!("{from} to {to}, still in {}", self.state()));
    }

    state Home {
        fn on_exit(&mut self, to: TripState) { self.log.push(format!("exit Home for {to}")); }
        state Bed {
            field bags: u32 = 1;
            on Go => Away(self.bags) { self.bags += 1; self.log.push("action".into()); }
            fn on_exit(&mut self) { self.log.push("exit Bed".into()); }
        }
    }
    state Away(bags: u32 = 0) {
        fn on_enter(&mut self, from: Option<TripState>) {
            self.log.push(format!("enter Away from {from:?} with {}", self.bags));
        }
        state Beach { fn on_enter(&mut self) { self.log.push("enter Beach".into()); } }
    }
}

#[test]
fn exits_then_action_then_on_transition_then_entries() {
    let mut trip = Trip::new();
    trip.send(TripEvent::Go);
    let expected = [
        "exit Bed",
        "exit Home for Away",
        "action",
        "Bed to Away, still in Bed",
        "enter Away from Some(Bed) with 2",
        "enter Beach",
    ];
    assert_eq!(trip.log, expected);
}

#[test]
fn an_active_target_is_entered_afresh_and_the_states_around_it_stay() {
    let mut trip = Trip::builder().start_in(Trip::Away(5)).build();
    trip.log.clear();
    trip.goto(Trip::Beach);
    assert_eq!((&trip.log[1..], trip.as_away().unwrap().bags), (&["enter Beach".to_owned()][..], 5));
}

stateful! {
    struct Relay { seen: Vec<RelayState> = Vec::new() }
    events { Ping, Drop }
    queue 2;

    fn on_transition(&mut self, to: RelayState) { self.seen.push(to); }
    fn detour(&mut self) { self.goto(C); self.goto(B); }

    state A {
        fn many(&mut self) { (0..100).for_each(|_| self.goto(B)); self.goto(C); }
        fn through_helper(&mut self) { self.detour(); self.detour(); }
        fn after_an_event(&mut self) { self.send(Ping); self.goto(C); }
        fn by_value(&mut self, target: RelayGoto) { self.goto(target); }
        fn twice_inside(&mut self) { self.goto(A2); self.goto(A1); }
        on Ping => B;
        on Drop => Level(1);
        state A1;
        state A2;
    }
    state B { fn on_exit(&mut self) { self.detour(); } }
    state C;
    state Level(_number: u32) {
        on Ping => C { self.goto(Boss); }
        state Entrance;
        state Boss;
    }
}

fn seen_after(step: impl FnOnce(&mut Relay)) -> Vec<RelayState> {
    let mut relay = Relay::new();
    step(&mut relay);
    relay.seen
}

#[test]
fn a_state_that_has_asked_to_leave_takes_no_more_room() {
    assert_eq!(seen_after(Relay::many), [RelayState::B]);
    assert_eq!(seen_after(Relay::through_helper), [RelayState::C]);
    assert_eq!(seen_after(|relay| relay.by_value(Relay::C)), [RelayState::C]);
}

#[test]
fn gotos_that_do_not_leave_their_state_all_run() {
    assert_eq!(seen_after(Relay::twice_inside), [RelayState::A2, RelayState::A1]);
}

#[test]
fn a_goto_is_dropped_once_its_state_has_been_left() {
    assert_eq!(seen_after(Relay::after_an_event), [RelayState::B]);
}

#[test]
fn outside_a_step_a_helpers_goto_runs_at_once_and_one_in_on_exit_never() {
    assert_eq!(seen_after(Relay::detour), [RelayState::C, RelayState::B]);
    assert_eq!(
        seen_after(|relay| [Relay::B, Relay::A].into_iter().for_each(|to| relay.goto(to))),
        [RelayState::B, RelayState::A]
    );
}

#[test]
fn a_goto_into_a_parent_that_needs_arguments_and_has_been_left_is_dropped() {
    let seen =
        seen_after(|relay| [RelayEvent::Drop, RelayEvent::Ping].into_iter().for_each(|event| _ = relay.send(event)));
    assert_eq!(seen, [RelayState::Level, RelayState::C]);
}

#[test]
fn a_clone_made_within_a_step_is_outside_it() {
    stateful! {
        #[derive(Clone)]
        struct Twin;
        state One { fn split(&mut self, out: &mut Vec<Self>) { out.push(self.clone()); self.goto(Two); } }
        state Two;
        state Three;
    }
    let (mut twin, mut clones) = (Twin::new(), Vec::new());
    twin.split(&mut clones);
    assert_eq!((twin.state(), clones[0].state()), (TwinState::Two, TwinState::One));
    clones[0].goto(Twin::Three);
    assert_eq!(clones[0].state(), TwinState::Three);
}
