//! Many table machines, each with an event of its own.

use std::hint::black_box;

use fsm_benches::report::{self, fastest};
use fsm_benches::timing::{Contender, race, random, timed};

use crate::embers::{self, Ember, EmberEvent};
use crate::motion::{self, ByHand, Motion, MotionEvent, Mover, RustFsm, Smlang, Statig};

const CROWD: usize = 1_000_000;
const HAS_SIMD: bool = cfg!(feature = "simd");

/// Frames take turns, so that the machines never settle.
const FRAMES: u64 = 2;

/// Twice the last cache of most processors.
const OTHER_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Cache {
    /// One frame follows another at once.
    Warm,
    /// Other work between the frames has pushed the crowd out.
    Cold,
}

pub fn measure() {
    motion::check_that_all_agree();
    for cache in [Cache::Warm, Cache::Cold] {
        against_peers(cache);
        with_every_cell_active(cache);
    }
}

fn title(table: &str, cache: Cache) -> String {
    let cache = if cache == Cache::Warm { "warm" } else { "cold" };
    format!("`step_all_into`, 1M of {table}, {cache} cache{}", if HAS_SIMD { ", `simd`" } else { "" })
}

fn frames<E: Copy>(all: &[E]) -> Vec<Vec<E>> {
    (0..FRAMES).map(|frame| random(frame, all, CROWD)).collect()
}

/// A contender that gives the next frame's events to `step` in each turn, along with `crowd`.
fn playing<C: 'static, E: 'static>(
    name: &'static str,
    cache: Cache,
    mut crowd: C,
    mut frames: Vec<Vec<E>>,
    step: impl Fn(&mut C, &[E]) + 'static,
) -> Contender<'static> {
    let mut other_data = vec![0_u8; if cache == Cache::Cold { OTHER_BYTES } else { 0 }];
    let turn = move || {
        black_box(&mut other_data).iter_mut().for_each(|byte| *byte = byte.wrapping_add(1));
        frames.rotate_left(1);
        timed(|| step(black_box(&mut crowd), black_box(&frames[0])))
    };
    (name, Box::new(turn))
}

/// States, and room for their outputs.
type Crowd<M> = (Vec<M>, Vec<u8>);

fn crowd<M>(new: impl Fn() -> M) -> Crowd<M> {
    ((0..CROWD).map(|_| new()).collect(), vec![0; CROWD])
}

fn one_by_one<M, E>(step: impl Fn(&mut M, &E) -> u8) -> impl Fn(&mut Crowd<M>, &[E]) {
    move |(machines, outputs), events| {
        for ((machine, event), output) in machines.iter_mut().zip(events).zip(outputs) {
            *output = step(machine, event);
        }
    }
}

fn check_that_they_agree<C: Clone + PartialEq, E>(
    start: &C,
    frames: &[Vec<E>],
    ours: impl Fn(&mut C, &[E]),
    theirs: impl Fn(&mut C, &[E]),
) {
    let (mut our_crowd, mut their_crowd) = (start.clone(), start.clone());
    for events in frames.iter().cycle().take(8) {
        ours(&mut our_crowd, events);
        theirs(&mut their_crowd, events);
        assert!(our_crowd == their_crowd, "the contenders give other results");
    }
}

fn against_peers(cache: Cache) {
    fn peer<M: Mover + 'static>(cache: Cache) -> Contender<'static> {
        let frames = frames(&MotionEvent::ALL).iter().map(|events| M::events(events)).collect();
        playing(M::NAME, cache, crowd(M::new), frames, one_by_one(M::step))
    }
    let work = title("12 active cells", cache);
    let (start, frames) = (crowd(|| Motion::INITIAL), frames(&MotionEvent::ALL));
    let all = |(states, outputs): &mut Crowd<Motion>, events: &[_]| Motion::step_all_into(states, events, outputs);
    check_that_they_agree(&start, &frames, all, one_by_one(<Motion as Mover>::step));

    let ours = playing(Motion::NAME, cache, start, frames, all);
    let contenders =
        [ours, peer::<ByHand>(cache), peer::<Statig>(cache), peer::<Smlang>(cache), peer::<RustFsm>(cache)];
    let [ours, by_hand, peers @ ..] = race(&work, CROWD, contenders);
    let target = (cache == Cache::Warm).then_some(if HAS_SIMD { 100.0 } else { 20.0 });
    report::speed(&work, ours, fastest(&peers), target);
    report::speed(&work, ours, by_hand, None);
}

fn with_every_cell_active(cache: Cache) {
    let work = title("25 active cells", cache);
    let (start, frames) = ((random(8, &Ember::ALL, CROWD), vec![0; CROWD]), frames(&EmberEvent::ALL));
    let all = |(states, outputs): &mut Crowd<Ember>, events: &[_]| Ember::step_all_into(states, events, outputs);
    let by_hand = one_by_one(|ember, event| embers::step_by_hand(ember, *event));
    check_that_they_agree(&start, &frames, all, &by_hand);

    let ours = playing(Motion::NAME, cache, start.clone(), frames.clone(), all);
    let [ours, by_hand] = race(&work, CROWD, [ours, playing(ByHand::NAME, cache, start, frames, by_hand)]);
    report::speed(&work, ours, by_hand, None);
}
