//! What `fsm-test` tells situations apart by, and how it finds the machines inside a value of the user's own.
//!
//! It formats that value with `Debug`. Meanwhile a machine prints only the user's values, and notes the rest here, less
//! what makes no difference to its future: the time on a clock that has passed its timers, and the rounding of floats.

mod reader;

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::cmp::Ordering;
use core::fmt::{self, Debug, Formatter, Write};
use core::hash::Hasher;

use super::Source;
use crate::engine::time::{Time, grain};
use crate::view::{Show, Value, View};

/// A value with machines in it. Two that have the same `text`, `place` and `times` have the same future.
#[derive(Default)]
pub struct Situation {
    /// Its `Debug`, with only the user's values of each machine.
    pub text: String,
    /// The states, waits and phases of timers of its machines, and what they remember of states.
    pub place: Vec<u8>,
    /// Their clocks and delays.
    pub times: Vec<u8>,
    /// Whether time that was left out may matter after all, by deciding which of two overdue timers goes first.
    pub is_ambiguous: bool,
    /// Its machines, if they were asked for.
    pub machines: Vec<Found>,
    options: Options,
}

/// How a situation is read.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Whether float times count to their last bit.
    pub is_exact: bool,
    /// Whether to list the machines.
    pub lists_machines: bool,
}

/// A machine that has been found, with positions in its chart.
pub struct Found {
    /// Which machine it is.
    pub source: &'static Source,
    /// Its active states.
    pub active: Vec<usize>,
    /// Its suspended states.
    pub suspended: Vec<usize>,
}

std::thread_local! {
    static IS_READING: Cell<bool> = const { Cell::new(false) };
    static SITUATION: RefCell<Situation> = RefCell::default();
    static HAD_TINY_TICK: Cell<bool> = const { Cell::new(false) };
}

/// Reads `value`, and gives what `visit` makes of that.
///
/// # Panics
/// If its `Debug` fails.
pub fn read<R>(value: &dyn Debug, options: Options, visit: impl FnOnce(&mut Situation) -> R) -> R {
    struct Reading;
    impl Drop for Reading {
        fn drop(&mut self) {
            IS_READING.set(false);
        }
    }
    SITUATION.with(|situation| {
        let mut text = situation.borrow_mut().reset(options);
        IS_READING.set(true);
        let reading = Reading;
        write!(text, "{value:?}").expect("`Debug` has failed");
        drop(reading);
        let mut situation = situation.borrow_mut();
        situation.text = text;
        visit(&mut situation)
    })
}

/// Whether this thread has had a tick that rounding could hide, since the last call.
pub fn take_tiny_tick() -> bool {
    HAD_TINY_TICK.take()
}

/// The least `dt` that is not tiny.
const ORDINARY: f64 = 4.0 * grain(f64::MAX);

/// Whether `dt` is a span of time, and not so short that it needs a [note](note_tick).
#[inline(always)]
pub(crate) fn is_ordinary<T: Time>(dt: T) -> bool {
    matches!(dt.as_float(), None | Some(ORDINARY..=f64::MAX))
}

/// Notes a `dt` that is not ordinary.
#[cold]
pub(crate) fn note_tick<T: Time>(dt: T) {
    if dt > T::zero() {
        HAD_TINY_TICK.set(true);
    }
}

impl Situation {
    /// Empties it, and lends out its text.
    fn reset(&mut self, options: Options) -> String {
        self.text.clear();
        self.place.clear();
        self.times.clear();
        self.machines.clear();
        self.is_ambiguous = false;
        self.options = options;
        core::mem::take(&mut self.text)
    }

    /// Notes a time that counts towards `delay`.
    fn add_rounded<T: Time>(&mut self, time: T, delay: Option<f64>) {
        match time.as_float() {
            Some(time) if !self.options.is_exact => {
                let grains = time / grain(delay.filter(|delay| *delay > 0.0).unwrap_or(f64::MAX));
                self.add_exact(grains.round());
            }
            _ => self.add_exact(time),
        }
    }

    fn add_exact<T: Time>(&mut self, time: T) {
        time.hash_bits(&mut Bytes(&mut self.times));
    }

    fn compare<T: Time>(&self, a: T, b: T) -> Option<Ordering> {
        match (a.as_float(), b.as_float()) {
            (Some(a), Some(b)) if !self.options.is_exact && (a - b).abs() < grain(f64::MAX) => Some(Ordering::Equal),
            _ => a.partial_cmp(&b),
        }
    }
}

/// Keeps what it is given to hash.
struct Bytes<'a>(&'a mut Vec<u8>);

impl Hasher for Bytes<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes are read instead")
    }
}

pub(crate) fn is_reading() -> bool {
    IS_READING.get()
}

/// Stands in for a machine's `Debug` while a situation is read.
pub(crate) fn write<'v, V: Value + Show<true>>(machine: &'v dyn View<'v, V>, f: &mut Formatter<'_>) -> fmt::Result {
    SITUATION.with(|situation| reader::follow(machine, situation, f))
}
