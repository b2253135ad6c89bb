//! Pushes and pops, as transitions and as requests.

use fsm_runtime::chart::StackMove;
use fsm_runtime::{Outcome, StateMachine, stateful};

use crate::panic_message;

stateful! {
    #[derive(Debug, Clone, PartialEq)]
    struct Game { log: Vec<&'static str> = Vec::new(), panics_in: &'static str = "" }
    events { Start, Escape, Menu, Again, Quit }
    clock u32;
    stack;

    on Quit => Title;

    state Title { on Start => Playing; }
    state Playing {
        field score: u32 = 7;
        on Escape => push Paused;
        after 5 => Title;
        fn on_exit(&mut self) {
            assert_eq!(self.score, 7);
            assert_ne!(self.panics_in, "exit playing");
            self.log.push("exit playing");
        }
        fn on_suspend(&mut self) {
            assert_ne!(self.panics_in, "suspend");
            self.log.push("suspend");
        }
        fn on_resume(&mut self) {
            assert_ne!(self.panics_in, "resume");
            self.log.push("resume");
        }
    }
    state Paused {
        on Escape => pop;
        on Menu => push Options(1);
        on Again => reenter Paused;
        after 100 => pop;
        fn on_exit(&mut self) { self.log.push("exit paused") }
    }
    state Options(page: u8 = 0) {
        on Escape => pop;
        on Again => push Paused;
        fn on_exit(&mut self) { self.log.push("exit options") }
    }
}
use GameEvent::*;
use GameState::*;

fn after(events: &[GameEvent]) -> Game {
    let mut game = Game::new();
    events.iter().for_each(|event| _ = game.send(*event));
    game
}

#[test]
fn time_stands_still_beneath_and_goes_on_within_the_tick_that_pops() {
    let mut game = after(&[Start]);
    game.tick(2);
    game.send(Escape);
    game.tick(102);
    assert_eq!(game.state(), Playing);
    game.tick(1);
    assert_eq!(game.log, ["suspend", "exit paused", "resume", "exit playing"]);
}

#[test]
fn a_suspended_state_is_not_active_but_has_its_fields() {
    let mut game = after(&[Start, Escape]);
    game.as_playing_mut().unwrap().score = 9;
    assert_eq!(GameState::ALL.map(|state| game.is_suspended(state)), [false, true, false, false]);
    assert_eq!((game.is(Playing), game.active().collect::<Vec<_>>()), (false, vec![Paused]));
    assert_eq!(
        format!("{:?}", game.state),
        "Paused { state_time: 0, after: [100 (100 left)] } \
         (suspended: [Playing { score: 9, state_time: 0, after: [5 (5 left)] }])"
    );
}

#[test]
fn pushing_a_state_that_is_on_the_stack_leaves_it_and_all_above() {
    let game = after(&[Start, Escape, Menu, Again]);
    assert_eq!(game.log, ["suspend", "exit options", "exit paused"]);
    assert_eq!(game.state, after(&[Start, Escape]).state);
}

#[test]
fn entering_the_active_state_again_keeps_the_stack() {
    assert!(after(&[Start, Escape, Again]).is_suspended(Playing));
}

#[test]
fn a_plain_transition_to_a_suspended_state_leaves_the_whole_stack() {
    let mut game = after(&[Start, Escape, Menu]);
    game.goto(Paused);
    assert_eq!(game.log, ["suspend", "exit options", "exit paused", "exit playing"]);
    assert_eq!(format!("{:?}", game.state), "Paused { state_time: 0, after: [100 (100 left)] }");
}

#[test]
fn with_nothing_beneath_a_pop_is_passed_over() {
    let mut game = Game::new();
    game.goto(Paused);
    game.pop();
    game.tick(1000);
    assert_eq!((game.can(Escape), game.send(Escape), game.state()), (false, Outcome::Ignored, Paused));
}

#[test]
fn a_panic_on_the_way_out_leaves_the_stack_as_it_was() {
    for (events, event, hook) in [(&[Start][..], Escape, "suspend"), (&[Start, Escape, Menu], Quit, "exit playing")] {
        let mut game = after(events);
        game.panics_in = hook;
        assert!(panic_message(|| game.send(event)).contains(hook));
        assert_eq!(game.state, after(events).state);
    }
}

#[test]
fn after_a_panic_in_on_resume_the_state_is_resumed() {
    let mut game = after(&[Start, Escape]);
    game.panics_in = "resume";
    assert!(panic_message(|| game.send(Escape)).contains("resume"));
    game.send(Quit);
    assert_eq!(game.log, ["suspend", "exit paused", "exit playing"]);
}

#[test]
fn the_chart_and_its_diagrams_show_pushes_and_pops() {
    let rows = Game::CHART.transitions.iter().filter(|row| row.source == Some(Options.index()));
    let moves: Vec<_> = rows.map(|row| (row.stack, row.target)).collect();
    assert_eq!(moves, [(Some(StackMove::Pop), None), (Some(StackMove::Push), Some(Paused.index()))]);
    let diagram = Game::CHART.mermaid().to_string();
    assert!(diagram.contains("s1 --> s2 : Escape (push)"), "{diagram}");
    assert!(diagram.contains("s2 --> suspended : Escape (pop)"), "{diagram}");
}

#[derive(StateMachine, Default)]
#[machine(
    events { Poke, Talk, Leave }
    context said: &mut Vec<String>;

    region Body {
        state Asleep { on Poke => push Wave(2); }
        state Awake {
            stack;
            state Stand { on Talk => { self.push(Wave(3)); self.goto(Asleep); } }
            state Wave(times: u8) {
                on Leave => { self.pop(); self.goto(Asleep); }
                fn finish(&mut self, said: &mut Vec<String>) { self.step_back(said) }
                fn on_exit(&mut self, to: NpcState, said: &mut Vec<String>) { said.push(format!("{} {to}", self.times)) }
            }
        }
    }
    region Mind {
        stack;
        state Calm { when self.is_alarmed => push Alarmed; }
        state Alarmed { when !self.is_alarmed && self.is_suspended(Calm) => pop; }
    }
    fn step_back(&mut self, said: &mut Vec<String>) { self.pop() }
)]
struct Npc {
    is_alarmed: bool,
    #[state]
    state: NpcMachine,
}

#[test]
fn a_push_into_a_body_that_is_not_active_is_a_plain_transition() {
    let (mut npc, said) = (Npc::default(), &mut Vec::new());
    npc.send(NpcEvent::Poke, said);
    assert_eq!((npc.state(), npc.is_suspended(NpcState::Stand)), (NpcState::Wave, false));
    npc.send(NpcEvent::Leave, said);
    assert_eq!(*said, ["2 Asleep"], "a `goto` after a `pop` that finds nothing still runs");
}

#[test]
fn a_push_or_a_pop_drops_the_later_requests_of_its_state() {
    let (mut npc, said) = (Npc::default(), &mut Vec::new());
    npc.goto(Npc::Awake, said);
    npc.send(NpcEvent::Talk, said);
    npc.send(NpcEvent::Leave, said);
    npc.push(Npc::Wave(4), said);
    npc.finish(said);
    assert_eq!(*said, ["3 Stand", "4 Stand"]);
}

#[test]
fn each_region_has_its_own_stack() {
    let (mut npc, said) = (Npc { is_alarmed: true, ..Npc::default() }, &mut Vec::new());
    npc.start(said);
    npc.pop(said);
    assert!(npc.is_suspended(NpcState::Calm), "from outside, `pop` looks around `state()` only");
    npc.is_alarmed = false;
    npc.send(NpcEvent::Leave, said);
    assert!(npc.is(NpcState::Calm));
}

#[test]
fn without_a_stack_its_words_are_ordinary_names() {
    stateful! {
        struct Crate { items: Vec<u8> = Vec::new() }
        events { Shove }
        state Still {
            on Shove => { self.push(1); self.on_suspend(); }
            fn on_suspend(&mut self) { self.push(2) }
        }
    }
    impl Crate {
        fn push(&mut self, item: u8) {
            self.items.push(item);
        }
    }
    let mut it = Crate::new();
    it.send(CrateEvent::Shove);
    assert_eq!(it.items, [1, 2]);
}

#[test]
fn a_restart_in_the_action_of_a_pop_leaves_a_new_machine() {
    stateful! {
        #[derive(Debug, PartialEq)]
        struct Quiz;
        events { Next }
        stack;
        state Question { on Next => push Hint; }
        state Hint { on Next => pop { *self = Self::new(); } }
    }
    let mut quiz = Quiz::new();
    quiz.send(QuizEvent::Next);
    quiz.send(QuizEvent::Next);
    assert_eq!(quiz, Quiz::new());
}

#[test]
fn the_journal_notes_suspension_innermost_first_and_resumption_outermost_first() {
    use fsm_runtime::Change::*;
    stateful! {
        struct Dog;
        journal;
        stack;
        state Walk { state Trot; }
        state Sniff;
    }
    use DogState::*;
    let mut dog = Dog::new();
    dog.push(Sniff);
    dog.pop();
    let notes: Vec<_> = dog.journal().skip(2).collect();
    assert_eq!(notes, [Suspended(Trot), Suspended(Walk), Entered(Sniff), Exited(Sniff), Resumed(Walk), Resumed(Trot)]);
}

#[test]
fn a_state_that_is_resumed_in_a_later_tick_has_had_all_its_time_and_tries_its_guards_again() {
    stateful! {
        struct Miner { is_tired: bool = false, dug: u32 = 0 }
        clock u32;
        stack;
        state Dig {
            sequence { loop { let dt = wait tick; self.dug += dt; } }
            after 1 if self.is_tired => Sleep;
            after 2 => push Drink;
        }
        state Drink { after 10 => pop; }
        state Sleep;
    }
    let mut miner = Miner::new();
    miner.tick(3);
    miner.tick(20);
    miner.tick(4);
    assert_eq!(miner.dug, 2 + 11 + 4);
    let mut tired = Miner::new();
    tired.tick(3);
    tired.is_tired = true;
    tired.tick(20);
    assert_eq!(tired.state(), MinerState::Sleep);
}
