//! What happens within one step: guards, restarts, copies, long queues and the journal.

use std::cell::Cell;

use fsm_runtime::stateful;

use crate::panic_message;

#[test]
fn a_parents_guard_runs_once_however_many_regions_ask() {
    stateful! {
        struct Robot { asked: Cell<u8> = Cell::new(0) }
        events { Stop }
        state On {
            on Stop if self.asked.replace(self.asked.get() + 1) == 1 => Off;
            region Legs { state Walk; }
            region Arms { state Swing; }
            region Head { state Look; }
        }
        state Off;
    }
    let mut robot = Robot::new();
    robot.send(RobotEvent::Stop);
    assert_eq!((robot.asked.get(), robot.is(RobotState::On)), (1, true));
    robot.send(RobotEvent::Stop);
    assert_eq!((robot.asked.get(), robot.state()), (2, RobotState::Off));
}

#[test]
fn a_question_mark_in_an_argument_never_falls_back_on_the_default() {
    stateful! {
        struct Archer { target: Option<u8> }
        events { Aim }
        #[allow(question_mark_in_argument)]
        state Idle { on Aim => Aiming(self.target?); }
        state Aiming(at: u8 = 0);
    }
    let mut archer = Archer::new(None);
    assert!(panic_message(|| archer.send(ArcherEvent::Aim)).contains("`?`"));
    assert_eq!(archer.state(), ArcherState::Idle);
    archer.target = Some(3);
    archer.send(ArcherEvent::Aim);
    assert_eq!(archer.as_aiming().map(|aiming| aiming.at), Some(3));
}

#[test]
fn a_machine_that_restarts_within_a_step_starts_like_a_new_one() {
    stateful! {
        struct Match;
        events { Rematch, Skip }
        context log: &mut Vec<&'static str>;
        on Rematch => { *self = Self::new(); }
        on Skip => Play { *self = Self::new(); }
        fn init(&mut self, log: &mut Vec<&'static str>) { log.push("init") }
        state Lobby { fn on_enter(&mut self, log: &mut Vec<&'static str>) { log.push("lobby") } }
        state Play { fn on_enter(&mut self, log: &mut Vec<&'static str>) { log.push("play") } }
    }
    let (mut game, log) = (Match::new(), &mut Vec::new());
    game.send(MatchEvent::Rematch, &mut Vec::new());
    game.start(log);
    game.send(MatchEvent::Skip, log);
    assert_eq!(*log, ["init", "lobby", "init", "lobby", "play"]);
}

stateful! {
    #[derive(Clone, Copy)]
    struct Coin;
    events { Flip }
    state Heads {
        on Flip => Tails;
        #[allow(clippy::clone_on_copy, reason = "a clone is what is tested")]
        fn cloned(&mut self) -> Self { self.clone() }
        fn taken(&mut self) -> Self { std::mem::replace(self, Self::new()) }
    }
    state Tails { on Flip => Heads; }
    fn cloned(&mut self) -> Self { Self::new() }
    fn taken(&mut self) -> Self { Self::new() }
}

#[test]
fn a_clone_of_a_copy_machine_is_outside_the_step_that_made_it() {
    let mut clone = Coin::new().cloned();
    clone.send(CoinEvent::Flip);
    assert_eq!(clone.state(), CoinState::Tails);
}

#[test]
fn a_machine_that_was_moved_out_of_its_step_says_so() {
    let mut moved = Coin::new().taken();
    let message = panic_message(|| (0..5).for_each(|_| _ = moved.send(CoinEvent::Flip)));
    assert!(message.contains("mem::swap"), "{message}");
}

#[test]
fn the_default_queue_has_room_for_a_goto_from_each_region() {
    seq_macro::seq!(N in 0..6 {
        stateful! {
            struct Lamps;
            #(region Lamp~N { state Off~N { fn flip(&mut self) { self.goto(On~N) } } state On~N; })*
        }
    });
    let mut lamps = Lamps::new();
    lamps.flip();
    assert_eq!(lamps.active().filter(|state| state.name().starts_with("On")).count(), 6);
}

#[test]
fn the_states_can_be_borrowed_beside_the_structs_fields() {
    stateful! {
        struct Runner { x: u8 = 0 }
        state Dash { field speed: u8 = 3; }
    }
    let mut runner = Runner::new();
    let dash = runner.state.as_dash_mut().unwrap();
    runner.x += dash.speed;
    dash.speed -= 1;
    assert_eq!((runner.x, runner.state.as_dash().map(|dash| dash.speed)), (3, Some(2)));
}

#[test]
fn an_unbounded_queue_takes_more_requests_than_a_loop_may_have_transitions() {
    stateful! {
        struct Wall { hits: Vec<u32> = Vec::new() }
        events { Hit(u32) }
        queue unbounded;
        state Standing {
            on Hit(by) => { self.hits.push(by); }
            fn collide(&mut self) { for by in 0..5000 { self.send(Hit(by)); } }
        }
    }
    let mut wall = Wall::new();
    wall.collide();
    assert!(wall.hits.into_iter().eq(0..5000));
}

#[test]
fn the_journal_has_states_that_were_passed_through_and_clones_leave_it_out() {
    use fsm_runtime::Change::{Entered, Exited};
    stateful! {
        #[derive(Debug, Clone, PartialEq)]
        struct Door;
        journal;
        state Shut;
        state Moving { state Opening { when true => Open; } }
        state Open;
    }
    use DoorState::*;
    let mut door = Door::new();
    door.goto(Moving);
    let mut clone = door.clone();
    assert_eq!((clone.journal().count(), clone), (0, door.clone()));
    let way = [Entered(Moving), Entered(Opening), Exited(Opening), Exited(Moving), Entered(Open)];
    assert!(door.journal().eq([Entered(Shut), Exited(Shut)].into_iter().chain(way)));
    assert_eq!(door.journal().count(), 0);
}
