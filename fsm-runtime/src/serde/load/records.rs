//! All that a load finds which is not the user's. Generated code builds the machine of this and of its draft.

use crate::engine::clock::{Clock, ClockWith, Phase, Timer};
use crate::engine::faults::not_active;
use crate::engine::history::LastChildren;
use crate::engine::sequence::{Awaited, Sequence};
use crate::engine::stack::Stack;
use crate::engine::time::Time;
use crate::serde::shape::{Owner, Saved};
use crate::serde::time::SavedTime;
use crate::serde::timers::{Kind, ReadTimers, Slot, positions};

/// What a load has found of a state or of the machine.
#[derive(Clone, Copy)]
pub struct Record<S: Saved> {
    /// Whether it is active or suspended.
    pub is_present: bool,
    /// Its place on its parent's stack.
    pub height: Option<usize>,
    /// The active child, or the last region.
    pub child: Option<S>,
    pub last_child: Option<S>,
    pub elapsed: Option<<S::Time as Time>::Exact>,
    /// What its sequence waits for, once its frame is in the draft.
    pub awaited: Option<Awaited<S::Time>>,
    pub has_fields: bool,
    pub has_kept: bool,
}

impl<S: Saved> Record<S> {
    pub const ABSENT: Self = Self {
        is_present: false,
        height: None,
        child: None,
        last_child: None,
        elapsed: None,
        awaited: None,
        has_fields: false,
        has_kept: false,
    };
}

/// What a load has found of a kept field, a component or a local.
#[derive(Clone, Copy, Default)]
pub struct Note {
    /// The save has it in its own place.
    pub is_read: bool,
    /// A kept field: the save names it among those of its own state.
    pub is_listed: bool,
    /// A kept field: the save names it among those of another state.
    pub is_listed_elsewhere: bool,
    /// A kept field: its value has been read from another state.
    pub is_read_elsewhere: bool,
}

/// A save that has been read. The machine is the owner 0, and its states count from 1.
pub struct Loaded<'a, S: Saved> {
    pub(in crate::serde) records: &'a mut [Record<S>],
    /// One for each of [`Saved::TIMERS`].
    pub(in crate::serde) timers: &'a mut [Slot],
    pub(in crate::serde) saved_timers: ReadTimers<'a, S::Time>,
    /// One for each of [`Saved::KEPT`].
    pub(in crate::serde) kept_notes: &'a mut [Note],
    /// Whether `init` has run.
    pub started: bool,
    /// The builder's waiting target, and whether it has arguments.
    pub start_in: Option<(S, bool)>,
}

impl<S: Saved> Loaded<'_, S> {
    pub(in crate::serde) fn record(&mut self, owner: Owner<S>) -> &mut Record<S> {
        &mut self.records[owner.number()]
    }

    /// The active child of an owner that has no regions.
    pub fn child(&self, owner: usize) -> usize {
        Owner(self.records[owner].child).number()
    }

    /// An owner's clock, with its `after`s.
    pub fn clock<const N: usize>(&self, owner: usize) -> ClockWith<S::Time, N> {
        let first = positions(S::TIMERS, owner, Kind::After).start;
        let mut timers = [Timer::unset(); N];
        for (position, timer) in timers.iter_mut().enumerate() {
            *timer = self.after(first + position);
        }
        let elapsed = self.records[owner].elapsed.unwrap_or_else(Time::zero);
        let mut clock = Clock::new(elapsed, timers);
        clock.state_time = S::Time::shown(elapsed);
        clock
    }

    /// The one of [`Saved::TIMERS`] at this position, which is an `after`.
    fn after(&self, position: usize) -> Timer<S::Time> {
        let Some(Clock { timers: [timer], .. }) = self.saved_clock(position) else { return Timer::unset() };
        match (self.timers[position].has_moved, timer.has_fired()) {
            (false, _) => timer,
            // It runs on another clock now, on which its old delay means nothing.
            (true, true) => Timer { delay: Time::zero(), phase: Phase::Fired },
            (true, false) => Timer::unset(),
        }
    }

    fn saved_clock(&self, position: usize) -> Option<ClockWith<S::Time, 1>> {
        self.saved_timers.clocks[self.timers[position].partner?]
    }

    /// The clock of the `every` at `position` among an owner's.
    pub fn every(&self, owner: usize, position: usize) -> ClockWith<S::Time, 1> {
        self.saved_clock(positions(S::TIMERS, owner, Kind::Every).start + position).unwrap_or_default()
    }

    /// An owner's sequence, of the frame in the draft.
    pub fn sequence<F>(&self, owner: usize, frame: &mut Option<F>) -> Sequence<F, S::Time> {
        Sequence { frame: frame.take(), awaited: self.awaited(owner) }
    }

    fn awaited(&self, owner: usize) -> Awaited<S::Time> {
        let Some(awaited) = self.records[owner].awaited else { not_active() };
        awaited
    }

    /// An owner's stack, of what `content` makes of each suspended child.
    pub fn stack<T, const N: usize>(&self, owner: usize, content: &mut dyn FnMut(usize) -> T) -> Stack<T, N> {
        let mut stack = Stack::default();
        let mut height = 0;
        while let Some(child) = self.suspended(owner, height) {
            stack.push(content(child));
            height += 1;
        }
        stack
    }

    fn suspended(&self, owner: usize, height: usize) -> Option<usize> {
        let child = Owner::<S>::numbered(owner)
            .children()
            .find(|child| self.records[Owner(Some(*child)).number()].height == Some(height));
        Some(Owner(Some(child?)).number())
    }

    /// The last active child of each of [`Saved::REMEMBERED`].
    pub fn history<const N: usize>(&self) -> LastChildren<S, N> {
        LastChildren(core::array::from_fn(|at| self.records[Owner(Some(S::REMEMBERED[at])).number()].last_child))
    }

    /// Whether the one of [`Saved::KEPT`] at this position takes the value that was read from another state.
    pub fn has_moved(&self, field: usize) -> bool {
        let note = self.kept_notes[field];
        note.is_read_elsewhere && !note.is_read && !note.is_listed
    }
}
