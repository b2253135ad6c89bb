//! Checks each kernel that this processor can run, on random tables, against the first rule that applies.

extern crate std;

use std::vec::Vec;

use super::crowd::block::Batch;
use super::crowd::comparisons::Comparisons;
use super::crowd::{Kernel, broadcast_by, step_all_by, step_all_into_by};
use super::{Rules, Table, next, outcome_grid, output, output_grid, run, target_grid};
use crate::Chart;
use crate::chart::rows::chart;

/// Lengths around each width of a vector, and of a block.
const LENGTHS: [usize; 16] = [0, 1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 191, 700];

const ANY: u16 = u16::MAX;

/// A source, an event, a target and an output, from a generator that can run at compile time.
const fn random_rule(index: usize, [states, events, outputs]: [usize; 3]) -> [u16; 4] {
    let mut bits = ((index + 1 + states * 1000 + events) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let [source, event, target, output, any_event, no_target] =
        [bits >> 4, bits >> 14, bits >> 24, bits >> 34, bits >> 44, bits >> 54];
    [
        if index < 2 { ANY } else { (source % states as u64) as u16 },
        if any_event % 32 == 0 { ANY } else { (event % events as u64) as u16 },
        if no_target % 8 == 0 { ANY } else { (target % states as u64) as u16 },
        (output % outputs as u64) as u16,
    ]
}

const fn random_rules<const RULES: usize>(sizes: [usize; 3]) -> [[u8; 10]; RULES] {
    let (mut bytes, mut at) = ([[0; 10]; RULES], 0);
    while at < RULES * 8 {
        bytes[at / 8][at % 8] = random_rule(at / 8, sizes)[at % 8 / 2].to_le_bytes()[at % 2];
        at += 1;
    }
    bytes
}

const fn counting<const LENGTH: usize>(first: u16) -> [u16; LENGTH] {
    let (mut numbers, mut at) = ([0; LENGTH], 0);
    while at < LENGTH {
        numbers[at] = first + at as u16;
        at += 1;
    }
    numbers
}

trait Numbers: Table<State = u16, Event = u16, Output = u16> {}

impl<T: Table<State = u16, Event = u16, Output = u16>> Numbers for T {}

#[derive(Debug, Clone, Copy)]
enum Way {
    OneByOne,
    Comparisons,
    #[cfg(feature = "simd")]
    Shuffles(fearless_simd::Level),
}

impl Kernel for Way {
    fn take(self, batch: impl Batch) -> bool {
        match self {
            Self::OneByOne => return false,
            Self::Comparisons => Comparisons::run(batch),
            #[cfg(feature = "simd")]
            Self::Shuffles(level) => super::crowd::shuffles::run(level, batch),
        }
        true
    }
}

fn ways() -> Vec<Way> {
    let ways = [Way::OneByOne, Way::Comparisons].into_iter();
    #[cfg(feature = "simd")]
    let ways = {
        use fearless_simd::Level;
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels =
            [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2), best.as_avx512().map(Level::Avx512)];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        ways.chain(levels.into_iter().flatten().map(Way::Shuffles))
    };
    ways.collect()
}

fn check_lookups<T: Numbers>(rules: usize) {
    let sizes = [T::STATES.len(), T::EVENTS, T::OUTPUTS.len()];
    let rules: Vec<_> = (0..rules).map(|index| random_rule(index, sizes)).collect();
    for &state in T::STATES {
        for event in 0..T::EVENTS {
            let first = |source| rules.iter().find(|rule| rule[0] == source && [event as u16, ANY].contains(&rule[1]));
            let [.., target, number] = first(state).or(first(ANY)).copied().unwrap_or([ANY, ANY, ANY, 0]);
            assert_eq!(next::<T>(state.into(), event), if target == ANY { state } else { target });
            assert_eq!(output::<T>(state.into(), event), T::OUTPUTS[usize::from(number)]);
        }
    }
}

fn check_kernels<T: Numbers>() {
    let mut rng = fastrand::Rng::with_seed(T::STATES.len() as u64);
    let after = |state: u16, event: u16| next::<T>(state.into(), event.into());
    for (way, length) in ways().into_iter().flat_map(|way| LENGTHS.map(|length| (way, length))) {
        let mut random = |below: usize| (0..length).map(|_| rng.u16(..below as u16)).collect::<Vec<_>>();
        let (start, events) = (random(T::STATES.len()), random(T::EVENTS));
        let pairs = || start.iter().copied().zip(events.iter().copied());
        let expected: Vec<_> = pairs().map(|(state, event)| after(state, event)).collect();

        let mut states = start.clone();
        step_all_by::<T>(way, &mut states, &events);
        assert_eq!(states, expected, "step_all by {way:?}");

        let (mut states, mut outputs) = (start.clone(), std::vec![0; length]);
        step_all_into_by::<T>(way, &mut states, &events, &mut outputs);
        assert_eq!(states, expected, "step_all_into by {way:?}");
        let expected = pairs().map(|(state, event)| output::<T>(state.into(), event.into()));
        assert_eq!(outputs, expected.collect::<Vec<_>>(), "outputs by {way:?}");

        let (mut states, event) = (start.clone(), rng.u16(..T::EVENTS as u16));
        broadcast_by::<T>(way, &mut states, event);
        assert_eq!(states, start.iter().map(|state| after(*state, event)).collect::<Vec<_>>(), "broadcast by {way:?}");

        let first = rng.u16(..T::STATES.len() as u16);
        let mut state = first;
        run::<T>(&mut state, &events);
        assert_eq!(state, events.iter().copied().fold(first, after));
    }
}

macro_rules! random_tables {
    ($($name:ident: $states:literal x $events:literal, $outputs:literal outputs, $rules:literal rules;)*) => {$(
        #[test]
        fn $name() {
            const WIDTH: usize = usize::next_power_of_two($states);
            struct Random;
            impl Table for Random {
                type State = u16;
                type Event = u16;
                type Output = u16;
                const STATES: &[u16] = &counting::<$states>(0);
                const EVENTS: usize = $events;
                const OUTPUTS: &[u16] = &counting::<$outputs>(1000);
                const RULES: Rules = Rules::new(random_rules::<$rules>([$states, $events, $outputs]).as_flattened());
                const CHART: Chart = chart("Random", &[], &[], &[]);
                const CONVERTS_FREELY: bool = $states <= 64;
                const TARGET_GRID: &[u16] = target_grid::<Self, WIDTH, { $events + 1 }>().as_flattened();
                const OUTPUT_GRID: &[u16] = output_grid::<Self, WIDTH, { $events + 1 }>().as_flattened();
                const OUTCOME_GRID: &[u8] = outcome_grid::<Self, WIDTH, { $events + 1 }>().as_flattened();

                fn state_index(state: u16) -> usize {
                    state.into()
                }

                fn event_index(event: u16) -> usize {
                    event.into()
                }
            }
            check_lookups::<Random>($rules);
            check_kernels::<Random>();
        }
    )*};
}

random_tables! {
    one_state: 1 x 3, 3 outputs, 4 rules;
    two_states: 2 x 5, 2 outputs, 9 rules;
    three_states: 3 x 5, 2 outputs, 14 rules;
    one_shuffle: 4 x 4, 2 outputs, 12 rules;
    two_shuffles: 5 x 6, 4 outputs, 15 rules;
    six_states: 6 x 5, 3 outputs, 30 rules;
    an_odd_number_of_shuffles: 7 x 6, 32 outputs, 40 rules;
    an_odd_number_of_events_folded: 8 x 31, 3 outputs, 200 rules;
    an_even_number_of_events_folded: 8 x 32, 3 outputs, 200 rules;
    the_most_states_in_a_word: 10 x 9, 5 outputs, 70 rules;
    too_many_states_for_a_word: 11 x 13, 16 outputs, 100 rules;
    every_key_and_every_code: 16 x 16, 16 outputs, 400 rules;
    no_room_for_the_outputs: 16 x 8, 17 outputs, 100 rules;
    states_of_more_than_four_bits: 17 x 15, 8 outputs, 200 rules;
    the_most_events_for_keys: 1 x 256, 256 outputs, 200 rules;
    the_most_states_for_vectors: 64 x 4, 4 outputs, 200 rules;
    too_many_keys_for_all_but_broadcast: 33 x 8, 2 outputs, 200 rules;
    states_of_more_than_a_byte: 300 x 3, 9 outputs, 500 rules;
}
