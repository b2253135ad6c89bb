//! Checks each kernel that this processor can run, on random tables, against the cells that they were made from.

extern crate std;

use std::vec::Vec;

use super::crowd::block::Batch;
use super::crowd::comparisons::Comparisons;
use super::crowd::{Kernel, broadcast_by, step_all_by, step_all_into_by};
use super::{Cell, Cells, IGNORE, STAY, Table, enter, next, outcome_grid, output, output_grid, run, target_grid};
use crate::Chart;
use crate::chart::rows::chart;

/// Lengths around each width of a vector, and of a block.
const LENGTHS: [usize; 16] = [0, 1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 191, 700];

/// A cell that does something one time in two, from a generator that can run at compile time.
const fn random_cell(state: usize, event: usize, [states, events, outputs]: [usize; 3]) -> Cell {
    let mut bits = ((state * events + event + 1 + states * 1000) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let target = (bits >> 24) as u16 as usize % states;
    let output = (bits >> 40) as u16 as usize % outputs;
    match bits >> 61 {
        0..4 => IGNORE,
        4 => STAY.giving(output),
        _ => enter(target).giving(output),
    }
}

const fn random_cells<const STATES: usize, const EVENTS: usize>(outputs: usize) -> [[Cell; EVENTS]; STATES] {
    let mut cells = [[IGNORE; EVENTS]; STATES];
    let mut at = 0;
    while at < STATES * EVENTS {
        cells[at / EVENTS][at % EVENTS] = random_cell(at / EVENTS, at % EVENTS, [STATES, EVENTS, outputs]);
        at += 1;
    }
    cells
}

const fn counting<const LENGTH: usize>(first: u16) -> [u16; LENGTH] {
    let mut numbers = [0; LENGTH];
    let mut at = 0;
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

fn check_lookups<T: Numbers>() {
    for state in 0..T::STATES.len() {
        for event in 0..T::EVENTS {
            let cell = random_cell(state, event, [T::STATES.len(), T::EVENTS, T::OUTPUTS.len()]);
            assert_eq!(next::<T>(state, event), T::STATES[cell.next(state)]);
            assert_eq!(output::<T>(state, event), T::OUTPUTS[cell.output]);
        }
    }
}

fn check_kernels<T: Numbers>() {
    let mut rng = fastrand::Rng::with_seed(T::STATES.len() as u64);
    let after = |state: u16, event: u16| next::<T>(state.into(), event.into());
    for (way, length) in ways().into_iter().flat_map(|way| LENGTHS.map(|length| (way, length))) {
        let mut random = |below: usize| (0..length).map(|_| rng.u16(..below as u16)).collect::<Vec<_>>();
        let start = random(T::STATES.len());
        let events = random(T::EVENTS);
        let pairs = || start.iter().copied().zip(events.iter().copied());
        let expected: Vec<_> = pairs().map(|(state, event)| after(state, event)).collect();

        let mut states = start.clone();
        step_all_by::<T>(way, &mut states, &events);
        assert_eq!(states, expected, "step_all by {way:?}");

        let mut states = start.clone();
        let mut outputs = std::vec![0; length];
        step_all_into_by::<T>(way, &mut states, &events, &mut outputs);
        assert_eq!(states, expected, "step_all_into by {way:?}");
        let expected = pairs().map(|(state, event)| output::<T>(state.into(), event.into()));
        assert_eq!(outputs, expected.collect::<Vec<_>>(), "outputs by {way:?}");

        let mut states = start.clone();
        let event = rng.u16(..T::EVENTS as u16);
        broadcast_by::<T>(way, &mut states, event);
        assert_eq!(states, start.iter().map(|state| after(*state, event)).collect::<Vec<_>>(), "broadcast by {way:?}");

        let first = rng.u16(..T::STATES.len() as u16);
        let mut state = first;
        run::<T>(&mut state, &events);
        assert_eq!(state, events.iter().copied().fold(first, after));
    }
}

macro_rules! random_tables {
    ($($name:ident: $states:literal x $events:literal, $outputs:literal outputs;)*) => {$(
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
                const CELLS: Cells = Cells::spelled(&random_cells::<$states, $events>($outputs));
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
            check_lookups::<Random>();
            check_kernels::<Random>();
        }
    )*};
}

random_tables! {
    one_state: 1 x 3, 3 outputs;
    two_states: 2 x 5, 2 outputs;
    three_states: 3 x 5, 2 outputs;
    one_shuffle: 4 x 4, 2 outputs;
    two_shuffles: 5 x 6, 4 outputs;
    an_odd_number_of_shuffles: 7 x 6, 32 outputs;
    a_fold_with_a_short_upper_half: 8 x 31, 3 outputs;
    the_most_states_in_a_word: 10 x 9, 5 outputs;
    too_many_states_for_a_word: 11 x 13, 16 outputs;
    every_key_and_every_code: 16 x 16, 16 outputs;
    no_room_for_the_outputs: 16 x 8, 17 outputs;
    states_of_more_than_four_bits: 17 x 15, 8 outputs;
    the_most_events_for_keys: 1 x 256, 256 outputs;
    the_most_states_for_vectors: 64 x 4, 4 outputs;
    too_many_keys_for_all_but_broadcast: 33 x 8, 2 outputs;
    states_of_more_than_a_byte: 300 x 3, 9 outputs;
}
