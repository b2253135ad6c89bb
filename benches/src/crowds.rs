//! Many table machines, each with an event of its own.

use std::hint::black_box;

use crate::motion::{self, ByHand, Dense, DenseEvent, Motion, MotionEvent, Mover, RustFsm, Smlang, Statig};
use crate::report::{Ratio, fastest};
use crate::timing::{Contender, contender, race, random};

const CROWD: usize = 1_000_000;

/// Frames in a turn. With new events for each, the machines never settle.
const FRAMES: usize = 2;

pub fn measure_portable() -> Vec<Ratio> {
    let mut rows = against_peers("1M machines, `step_all_into`", 20.0);
    rows.push(growth("1M machines, `step_all_into`"));
    rows
}

pub fn measure_simd() -> Vec<Ratio> {
    let mut rows = against_peers("1M machines, `step_all_into`, `simd`", 100.0);
    rows.extend([against_xor(), against_lookups(), growth("1M machines, `step_all_into`, `simd`")]);
    rows
}

fn frames<E: Copy>(all: &[E], crowd: usize) -> Vec<Vec<E>> {
    (0..FRAMES).map(|frame| random(frame as u64, all, crowd)).collect()
}

/// A contender that gives each frame's events to `step`, along with `crowd`.
fn playing<C: 'static, E: 'static>(
    name: &'static str,
    mut crowd: C,
    frames: Vec<Vec<E>>,
    step: impl Fn(&mut C, &[E]) + 'static,
) -> Contender<'static> {
    contender(name, move || frames.iter().for_each(|events| step(black_box(&mut crowd), black_box(events))))
}

fn ours(name: &'static str, crowd: usize) -> Contender<'static> {
    let (states, frames) = ((vec![Motion::INITIAL; crowd], vec![0; crowd]), frames(&MotionEvent::ALL, crowd));
    playing(name, states, frames, |(states, outputs), events| Motion::step_all_into(states, events, outputs))
}

fn peer<M: Mover + 'static>() -> Contender<'static> {
    let crowd: (Vec<M>, _) = ((0..CROWD).map(|_| M::new()).collect(), vec![0; CROWD]);
    let frames = frames(&MotionEvent::ALL, CROWD).iter().map(|events| M::events(events)).collect();
    playing(M::NAME, crowd, frames, |(machines, outputs), events| {
        for ((machine, event), output) in machines.iter_mut().zip(events).zip(outputs) {
            *output = machine.step(event);
        }
    })
}

fn check_against_single_steps() {
    let (mut crowd, mut outputs) = (vec![Motion::INITIAL; CROWD], vec![0; CROWD]);
    for events in frames(&MotionEvent::ALL, CROWD) {
        let (mut singles, mut without_outputs) = (crowd.clone(), crowd.clone());
        let expected: Vec<u8> = singles.iter_mut().zip(&events).map(|(state, event)| state.step(*event)).collect();
        Motion::step_all_into(&mut crowd, &events, &mut outputs);
        Motion::step_all(&mut without_outputs, &events);
        assert!(crowd == singles && without_outputs == singles && outputs == expected);
    }
}

fn against_peers(work: &str, target: f64) -> Vec<Ratio> {
    motion::check_that_all_agree();
    check_against_single_steps();
    let contenders =
        [ours(Motion::NAME, CROWD), peer::<ByHand>(), peer::<Statig>(), peer::<Smlang>(), peer::<RustFsm>()];
    let [ours, by_hand, peers @ ..] = race(work, CROWD * FRAMES, contenders);
    vec![Ratio::speed(work, ours, fastest(&peers), Some(target)), Ratio::speed(work, ours, by_hand, None)]
}

/// An XOR of two arrays moves the same bytes and does next to nothing with them.
fn against_xor() -> Ratio {
    let work = "1M machines, `step_all`, `simd`";
    let ours =
        playing(Motion::NAME, vec![Motion::INITIAL; CROWD], frames(&MotionEvent::ALL, CROWD), |states, events| {
            Motion::step_all(states, events);
        });
    let xor = playing("XOR of arrays", vec![0_u8; CROWD], frames(&[1, 2, 3], CROWD), |left, right| {
        left.iter_mut().zip(right).for_each(|(left, right)| *left ^= right);
    });
    let [ours, xor] = race(work, CROWD * FRAMES, [ours, xor]);
    Ratio::cost(work, ours, xor, Some(2.0))
}

fn against_lookups() -> Ratio {
    fn one_by_one(states: &mut [Dense], events: &[DenseEvent]) {
        states.iter_mut().zip(events).for_each(|(state, event)| state.step(*event));
    }
    let work = "1M machines of 16 x 16, `step_all`, `simd`";
    let (start, frames) = (random(9, &Dense::ALL, CROWD), frames(&DenseEvent::ALL, CROWD));
    let (mut crowd, mut singles) = (start.clone(), start.clone());
    Dense::step_all(&mut crowd, &frames[0]);
    one_by_one(&mut singles, &frames[0]);
    assert!(crowd == singles);

    let ours = playing(Motion::NAME, start.clone(), frames.clone(), |states, events| Dense::step_all(states, events));
    let scalar = playing("scalar table", start, frames, |states, events| one_by_one(states, events));
    let [ours, scalar] = race(work, CROWD * FRAMES, [ours, scalar]);
    Ratio::speed(work, ours, scalar, Some(5.0))
}

fn growth(work: &str) -> Ratio {
    let contenders = [ours("1M machines", CROWD), ours("100,000 machines", CROWD / 10)];
    let [large, small] = race(&format!("{work}: a whole frame"), FRAMES, contenders);
    Ratio::cost(work, large, small, Some(10.0))
}
