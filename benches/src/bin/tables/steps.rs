//! One table machine and a long stream of events.

use std::hint::black_box;

use fsm_benches::report::{self, fastest};
use fsm_benches::timing::{Contender, contender, cycle, race, random};

use crate::motion::{self, ByHand, Motion, MotionEvent, Mover, RustFsm, Smlang, Statig};

const EVENTS: usize = 1_000_000;

pub fn measure() {
    use MotionEvent::{Jump, Land, Run, Stop, Walk};
    motion::check_that_all_agree();
    let (random, cyclic) = (random(2, &MotionEvent::ALL, EVENTS), cycle(&[Walk, Run, Jump, Land, Walk, Stop], EVENTS));
    compare("`step`, random events", 2.75, all_stepping(&random));
    compare("`run`, random events", 10.0, all_running(&random));
    compare("`step`, events in a cycle", 1.0, all_stepping(&cyclic));
}

fn compare(work: &str, target: f64, contenders: [Contender; 5]) {
    let [ours, by_hand, peers @ ..] = race(work, EVENTS, contenders);
    report::speed(work, ours, fastest(&peers), Some(target));
    report::speed(work, ours, by_hand, None);
}

fn all_stepping(events: &[MotionEvent]) -> [Contender<'static>; 5] {
    [stepping::<Motion>, stepping::<ByHand>, stepping::<Statig>, stepping::<Smlang>, stepping::<RustFsm>]
        .map(|contender| contender(events))
}

/// Adds up the outputs.
fn stepping<M: Mover + 'static>(events: &[MotionEvent]) -> Contender<'static> {
    #[inline(never)]
    fn total<M: Mover>(machine: &mut M, events: &[M::Event]) -> u32 {
        events.iter().map(|event| u32::from(machine.step(event))).sum()
    }
    let (mut machine, events) = (M::new(), M::events(events));
    contender(M::NAME, move || total(black_box(&mut machine), black_box(&events)))
}

fn all_running(events: &[MotionEvent]) -> [Contender<'_>; 5] {
    let run = move || {
        let mut machine = black_box(Motion::INITIAL);
        machine.run(black_box(events));
        machine
    };
    assert_eq!(run(), events.iter().fold(Motion::INITIAL, |state, event| state.next(*event)));
    let ours = contender(Motion::NAME, run);
    [ours, running::<ByHand>(events), running::<Statig>(events), running::<Smlang>(events), running::<RustFsm>(events)]
}

/// Only keeps the last state, as `run` does.
fn running<M: Mover + 'static>(events: &[MotionEvent]) -> Contender<'static> {
    let events = M::events(events);
    contender(M::NAME, move || {
        let mut machine = black_box(M::new());
        for event in black_box(&events) {
            machine.step(event);
        }
        machine
    })
}
