//! What the feature `tracing` reports.
//!
//! This is a program of its own, since `tracing` mutes a call site that a thread without a subscriber reaches first.

#![cfg(feature = "tracing")]

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use fsm_runtime::stateful;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Keeps each event as its fields' values, in one line.
#[derive(Clone, Default)]
struct Lines(Arc<Mutex<Vec<String>>>);

impl Subscriber for Lines {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "fsm_runtime"
    }
    fn event(&self, event: &Event<'_>) {
        let mut values = Vec::new();
        event.record(&mut |_: &Field, value: &dyn Debug| values.push(format!("{value:?}").replace('"', "")));
        self.0.lock().unwrap().push(values.join(", "));
    }
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn traced(play: impl FnOnce()) -> Vec<String> {
    let lines = Lines::default();
    tracing::subscriber::with_default(lines.clone(), play);
    lines.0.lock().unwrap().clone()
}

stateful! {
    struct Cat { is_fed: bool = false }
    events { Pet, Feed, Call }

    fn scare(&mut self) { self.goto(Hiding) }

    state Napping { on Pet => Purring; on Feed => { self.is_fed = true; } when self.is_fed => Hiding; }
    state Purring { after 1.0 => Napping; fn bore(&mut self) { self.doze() } }
    state Hiding { fn on_enter(&mut self) { self.is_fed = false; self.goto(Purring) } }
}

impl Cat {
    fn doze(&mut self) {
        self.goto(Cat::Napping);
    }
}

#[test]
fn each_transition_comes_with_its_cause() {
    let lines = traced(|| {
        let mut cat = Cat::new();
        cat.send(CatEvent::Call);
        cat.send(CatEvent::Pet);
        cat.tick(1.0);
        cat.send(CatEvent::Feed);
        cat.bore();
        cat.scare();
        cat.doze();
    });
    let expected = [
        "ignored, Cat, Napping, Call",
        "transition, Cat, Napping, Purring, event Pet",
        "transition, Cat, Purring, Napping, timer",
        "handled, Cat, Napping, event Feed",
        "transition, Cat, Napping, Hiding, when",
        "transition, Cat, Hiding, Purring, goto in on_enter",
        "transition, Cat, Purring, Napping, goto in bore",
        "transition, Cat, Napping, Hiding, goto in scare",
        "transition, Cat, Hiding, Purring, goto in on_enter",
        "transition, Cat, Purring, Napping, goto",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn each_region_reports_its_own() {
    stateful! {
        struct Pair;
        events { Go, Nothing }
        region Left { state A { on Go => B; } state B; }
        region Right { state C { on Go => D; } state D; }
    }
    let lines = traced(|| PairEvent::ALL.into_iter().for_each(|event| _ = Pair::new().send(event)));
    assert_eq!(
        lines,
        ["transition, Pair, A, B, event Go", "transition, Pair, C, D, event Go", "ignored, Pair, A, Nothing"]
    );
}

#[test]
fn a_table_reports_from_send_and_goto() {
    #[derive(Clone, Copy, fsm_runtime::StateMachine)]
    #[machine(events { Flip, Dust })]
    enum Lamp {
        #[on(Flip => On, Dust => {})]
        Off,
        On,
    }
    let lines = traced(|| {
        let mut lamp = Lamp::Off;
        [LampEvent::Dust, LampEvent::Flip, LampEvent::Flip].into_iter().for_each(|event| _ = lamp.send(event));
        lamp.goto(Lamp::Off);
        lamp.step(LampEvent::Flip);
    });
    let expected = [
        "handled, Lamp, Off, event Dust",
        "transition, Lamp, Off, On, event Flip",
        "ignored, Lamp, On, Flip",
        "transition, Lamp, On, Off, goto",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn each_stretch_is_reported_with_the_wait_that_it_ends_at() {
    stateful! {
        struct Owl;
        sequence blink() { 'shut: wait 1.0; }
        state Watching { sequence { wait blink(); } done => Asleep; }
        state Asleep;
    }
    let expected = [
        "sequence waits, Owl, Watching, #1 wait blink() > start",
        "sequence waits, Owl, Watching, #1 wait blink() > 'shut: wait 1.0",
        "sequence waits, Owl, Watching, #1 wait blink()",
        "sequence ended, Owl, Watching",
        "transition, Owl, Watching, Asleep, done",
    ];
    assert_eq!(traced(|| Owl::new().tick(1.0)), expected);
}

#[test]
fn pushes_pops_and_rounds_have_their_own_words() {
    stateful! {
        struct Game;
        events { Escape }
        stack;
        state Playing { on Escape => push Paused; every 1.0 => {} }
        state Paused { on Escape => pop; }
    }
    let lines = traced(|| {
        let mut game = Game::new();
        game.send(GameEvent::Escape);
        game.send(GameEvent::Escape);
        game.tick(1.0);
        game.push(Game::Paused);
        game.pop();
    });
    let expected = [
        "push, Game, Playing, Paused, event Escape",
        "pop, Game, Paused, Playing, event Escape",
        "handled, Game, Playing, every",
        "push, Game, Playing, Paused, goto",
        "pop, Game, Paused, Playing, goto",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_race_is_reported_with_its_arms() {
    stateful! {
        struct Heron;
        events { Splash }
        sequence stalk() { 'still: wait 2.0; }
        state Fishing { sequence { wait first { stalk(), on Splash } } }
    }
    let expected = [
        "sequence waits, Heron, Fishing, #1 wait first { stalk(), on Splash } > start",
        "sequence waits, Heron, Fishing, #1 wait first { stalk(), on Splash } > 'still: wait 2.0",
        "handled, Heron, Fishing, event Splash",
        "sequence ended, Heron, Fishing",
    ];
    assert_eq!(traced(|| _ = Heron::new().send(HeronEvent::Splash)), expected);
}
