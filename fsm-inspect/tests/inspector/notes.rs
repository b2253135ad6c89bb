//! What is recorded of a machine's steps.

use std::cell::Cell;

use fsm_inspect::{Inspect, Inspector};
use fsm_runtime::{StateMachine, stateful};

use crate::reading::{Recording, culprits, items};

fn record<M: Inspect>(mut machine: M, play: impl FnOnce(&mut M)) -> Recording {
    let mut inspector = Inspector::new();
    inspector.watch("it", &mut machine);
    inspector.end_frame();
    play(&mut machine);
    inspector.watch("it", &mut machine);
    inspector.end_frame();
    Recording::of(&inspector)
}

struct Opaque;

stateful! {
    struct Lock {
        key: Option<u8> = Some(3),
        tries: Cell<u32> = Cell::new(0),
    }
    events { Turn(u8), Knock, Kick, Show { badge: Opaque, rank: u8 } }
    clock u32;

    state Shut {
        on Turn(force) if self.count() && force > 1 && force < 9 => Open;
        on Turn(force) if let Some(key) = self.key && key > force => Jammed;
        on Knock | Kick => Shut;
        on Show { rank, .. } if rank == 1 || rank == 2 && self.key.is_none() => Open;
        after 5 if self.key.is_some() && self.tries.get() > 99 => Open;
        when self.key.is_some() && self.tries.get() > 50 => Jammed;
    }
    state Open {
        on Kick => Shut;
        fn slam(&mut self) { self.goto(Shut); }
    }
    state Jammed { fn slam(&mut self) { self.goto(Shut); } }
}

impl Lock {
    fn count(&self) -> bool {
        self.tries.set(self.tries.get() + 1);
        true
    }
}

#[test]
fn each_refusal_names_its_operand_and_no_guard_runs_twice() {
    let recording = record(Lock::new(), |lock| {
        lock.send(LockEvent::Turn(20));
        lock.send(LockEvent::Show { badge: Opaque, rank: 2 });
        lock.tick(5);
        assert_eq!(lock.tries.get(), 1);
    });
    let expected = [
        "Turn(20) ignored [force < 9] [key > force]",
        "Show { badge: <inspector::notes::Opaque>, rank: 2 } ignored [rank == 1 || rank == 2 && self.key.is_none()]",
        "after 5 refused [self.tries.get() > 99]",
    ];
    assert_eq!(recording.story("it"), expected);
    let conditions = &recording.track("it")["entries"][1]["conditions"];
    assert_eq!(culprits(recording.kind("it"), conditions), " [self.tries.get() > 50]");
}

#[test]
fn a_question_is_not_recorded() {
    let recording = record(Lock::new(), |lock| {
        assert!(!lock.can(LockEvent::Turn(20)));
        lock.send(LockEvent::Show { badge: Opaque, rank: 1 });
    });
    assert_eq!(recording.story("it")[0], "Show { badge: <inspector::notes::Opaque>, rank: 1 }");
}

#[test]
fn each_transition_is_its_own_row() {
    let recording = record(Lock::new(), |lock| {
        lock.send(LockEvent::Kick);
        lock.goto(LockState::Open);
        lock.send(LockEvent::Kick);
        lock.goto(LockState::Jammed);
        lock.slam();
    });
    let taken: Vec<_> = recording.story("it").into_iter().filter(|note| note.contains(':') || note == "goto").collect();
    assert_eq!(taken, ["Shut: Kick", "goto", "Open: Kick", "goto", "Jammed: in slam"]);
}

#[test]
fn states_transitions_and_waits_lead_to_their_lines() {
    let recording = record(Scene::new(), |_| {});
    let kind = recording.kind("it");
    let line = |site: &serde_json::Value| {
        assert_eq!(site["file"], file!());
        include_str!("notes.rs").lines().nth(site["line"].as_u64().unwrap() as usize - 1).unwrap().trim()
    };
    assert_eq!(line(&kind["states"][0]["site"]), "state Playing {");
    assert_eq!(line(&kind["transitions"][0]["written"]["site"]), "on Pause => push Paused;");
    assert_eq!(line(&kind["sequences"][0]["waits"][1]["site"]), "wait 3;");
    let [excerpt] = items(&kind["excerpts"]).collect::<Vec<_>>()[..] else { panic!("there is one excerpt") };
    assert_eq!(line(&excerpt["site"]), "struct Scene;");
    assert!(excerpt["text"].as_str().unwrap().ends_with("buffer Pick(_);\n    }"));
}

stateful! {
    struct Scene;
    events { Pause, Back, Pick(u8) }
    clock u32;
    stack;

    state Playing {
        on Pause => push Paused;
        sequence {
            wait on Pick(answer) if answer > 0 && answer < 4;
            wait 3;
        }
    }
    state Paused {
        on Back => pop;
        buffer Pick(_);
    }
}

#[test]
fn stacks_buffers_and_sequences_are_followed() {
    let recording = record(Scene::new(), |scene| {
        for event in [SceneEvent::Pick(7), SceneEvent::Pause, SceneEvent::Pick(2), SceneEvent::Back] {
            scene.send(event);
        }
        scene.tick(3);
    });
    let expected = [
        ["Pick(7) ignored [answer < 4]", "Pause", "Playing: Pause", "suspended Playing", "entered Paused"],
        ["Pick(2)", "Paused: Pick", "Back", "Paused: Back", "exited Paused"],
    ];
    let story = recording.story("it");
    assert_eq!(story[..10], expected.concat());
    assert_eq!(story[10..], ["resumed Playing", "Pick(2)", "#2 wait 3", "ended"]);
}

enum Signal {
    Go,
    Stop,
}

#[derive(Default, StateMachine)]
#[machine(
    events Signal;
    state Red { on Go => Green; }
    state Green { region Left { state Flash { when true => Steady; } state Steady; } }
)]
struct Light<T> {
    #[allow(dead_code)]
    bulb: Option<T>,
    #[state]
    state: LightMachine<T>,
}

#[test]
fn a_derived_struct_reports_states_that_are_shorter_than_a_step() {
    let recording = record(Light::<u8>::default(), |light| {
        light.send(Signal::Stop);
        light.send(Signal::Go);
    });
    let expected = [
        ["entered Red", "(other) ignored", "Go", "Red: Go", "exited Red", "entered Green"].as_slice(),
        &["entered Left", "entered Flash", "Flash: when", "exited Flash", "entered Steady"],
    ];
    assert_eq!(recording.story("it"), expected.concat());
}

#[derive(Clone, Copy, StateMachine)]
#[machine(events { Flip, Reset, Wait } on Reset => Off;)]
enum Switch {
    #[on(Flip => On)]
    Off,
    On,
}

#[test]
fn a_table_reports_from_send_and_goto() {
    let recording = record(Switch::Off, |switch| {
        for event in [SwitchEvent::Flip, SwitchEvent::Wait, SwitchEvent::Reset] {
            switch.send(event);
        }
        switch.goto(Switch::On);
    });
    let expected = [
        ["Flip", "Off: Flip", "exited Off", "entered On", "Wait ignored", "Reset"],
        ["any: Reset", "exited On", "entered Off", "goto", "exited Off", "entered On"],
    ];
    assert_eq!(recording.story("it"), expected.concat());
}

#[test]
fn a_flood_of_events_is_cut_and_says_so() {
    let recording = record(Switch::Off, |switch| (0..50_000).for_each(|_| _ = switch.send(SwitchEvent::Wait)));
    let story = recording.story("it");
    assert_eq!((story.len(), &*story[1999]), (2000, "overflowed"));
}
