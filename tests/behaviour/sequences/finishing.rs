//! `final`, `done` and `is_done`.

use fsm_runtime::stateful;

#[test]
fn the_innermost_done_goes_first_and_a_guard_tells_endings_apart() {
    stateful! {
        struct Quest { log: Vec<&'static str> = Vec::new() }
        events { Win, Lose }
        state Outer {
            done => Over { self.log.push("outer"); }
            state Trial {
                done if self.is(Lost) => Trial { self.log.push("again"); }
                done => Passed { self.log.push("passed"); }
                state Trying { on Win => Won; on Lose => Lost; }
                final state Won;
                final state Lost;
            }
            final state Passed;
        }
        final state Over;
    }
    let mut quest = Quest::new();
    quest.send(QuestEvent::Lose);
    assert_eq!((quest.state(), quest.is_done()), (QuestState::Trying, false));
    quest.send(QuestEvent::Win);
    assert_eq!((quest.is_done(), quest.log), (true, vec!["again", "passed", "outer"]));
}

#[test]
fn a_done_waits_for_its_guard_and_loops_its_own_state() {
    stateful! {
        struct Guard { laps: u32 = 0, may_go: bool = true }
        clock u32;
        state Patrol { sequence { wait 2; self.laps += 1; } done if self.may_go => Patrol; }
    }
    let mut guard = Guard::new();
    guard.tick(7);
    guard.may_go = false;
    guard.tick(100);
    assert_eq!(guard.laps, 4);
    guard.may_go = true;
    guard.tick(2);
    assert_eq!(guard.laps, 5);
}

#[test]
fn regions_finish_when_all_of_them_have() {
    stateful! {
        struct Launch;
        events { Abort }
        clock u32;
        region Fuel { sequence { wait 5; } }
        region Crew {
            state Boarding { after 2 => Seated; }
            final state Seated { on Abort => Boarding; }
        }
    }
    let mut launch = Launch::new();
    launch.tick(4);
    assert!(!launch.is_done());
    launch.tick(1);
    assert!(launch.is_done());
    launch.send(LaunchEvent::Abort);
    assert!(!launch.is_done());
}

#[test]
fn a_done_comes_after_whens_sequences_and_queued_events() {
    stateful! {
        struct Order { log: Vec<&'static str> = Vec::new() }
        events { Late }
        on Late => { self.log.push("event"); }
        state Outer {
            sequence { self.send(Late); }
            done => Last { self.log.push("done"); }
            state First { when true => Second { self.log.push("when"); } }
            state Second { sequence { self.log.push("stretch"); } }
        }
        state Last;
    }
    assert_eq!(Order::new().log, ["when", "stretch", "event", "done"]);
}

#[test]
fn diagrams_show_endings_rounds_and_the_gotos_of_sequences() {
    stateful! {
        struct Bomb;
        state Armed { every 0.5 => {} sequence { wait 3.0; self.goto(Spent); } done => Spent; }
        final state Spent;
    }
    let (mermaid, dot) = (Bomb::CHART.mermaid().to_string(), Bomb::CHART.dot().to_string());
    for line in ["s0 : every 0.5", "s0 --> s1 : done", "s0 --> s1 : goto in sequence", "s1 --> [*]"] {
        assert!(mermaid.contains(line), "{line} in {mermaid}");
    }
    assert!(dot.contains("s1 [label=\"Spent\", peripheries=2]"), "{dot}");
}
