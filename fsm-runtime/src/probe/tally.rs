//! The states and transitions that the machines of one thread pass through.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::marker::PhantomData;

use super::{Everyone, Inspect, Report, Source};
use crate::Change;

/// A position in a chart that a machine has reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Passage {
    /// A state was entered.
    State(usize),
    /// A table was in this state when it got an event or a `goto`. Nothing enters the state that one begins in.
    Resting(usize),
    /// A transition was taken.
    Transition(usize),
}

type Passages = Vec<(&'static Source, Passage)>;

std::thread_local! {
    static PASSAGES: RefCell<Option<Passages>> = const { RefCell::new(None) };
}

/// Collects the passages of every machine that steps on this thread while it lives.
pub struct Tally {
    /// Those of a tally that this one interrupts.
    outer: Option<Passages>,
    _everyone: Everyone,
    _on_this_thread: PhantomData<*const ()>,
}

impl Tally {
    /// Starts to collect. That takes some microseconds, so one tally should serve many steps.
    pub fn start() -> Self {
        Self { outer: PASSAGES.replace(Some(Vec::new())), _everyone: Everyone::watch(), _on_this_thread: PhantomData }
    }

    /// Gives the passages since the last call, each with the source of its machine. `visit` must not step a machine.
    pub fn drain(&self, mut visit: impl FnMut(&'static Source, Passage)) {
        PASSAGES.with_borrow_mut(|all| {
            for (source, passage) in all.iter_mut().flat_map(|all| all.drain(..)) {
                visit(source, passage);
            }
        });
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        PASSAGES.set(self.outer.take());
    }
}

pub(super) fn is_running() -> bool {
    // A machine may step as its thread ends, when this is gone.
    PASSAGES.try_with(|all| all.borrow().is_some()).unwrap_or(false)
}

pub(super) fn note(machine: &dyn Inspect, report: &Report<'_>) {
    let passage = match *report {
        Report::Taken { row: Some(row) } => Passage::Transition(row),
        Report::Changed(Change::Entered(state)) => Passage::State(state),
        _ => return,
    };
    add(machine.fsm_source(), passage);
}

pub(super) fn add(source: &'static Source, passage: Passage) {
    _ = PASSAGES.try_with(|all| all.borrow_mut().as_mut().map(|all| all.push((source, passage))));
}
