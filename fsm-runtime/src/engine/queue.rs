//! The requests made within a step, and the flags that say whether one is running.

use core::hash::{Hash, Hasher};

use super::faults;
use super::route::{Origin, Target};
use super::states::{Slot, States, is_left_for};
use crate::Outcome;

/// A step is running.
pub(crate) const BUSY: u8 = 1;
/// `init` and the first `on_enter` have not run.
pub(crate) const FRESH: u8 = 2;
/// There may be requests: from the step that is running, or from one that had no context to run them with.
pub(crate) const ASKED: u8 = 4;

/// Something asked for within a step.
#[derive(Debug, Clone, Copy)]
pub enum Request<S, A, E, T> {
    /// A `goto`, with the state that it belongs to.
    Goto(Target<S, A>, Option<S>),
    /// A `send`.
    Event(E),
    /// A `tick`.
    Tick(T),
    /// The requests before this one wait for a queued `tick` to finish.
    Barrier,
}

/// An inline queue. The requests are at the front of `slots`, without gaps.
pub struct Queue<S, Slots: ?Sized> {
    pub(crate) flags: u8,
    /// The state whose code is the innermost one running. A helper's `goto` belongs to it.
    pub running: Option<S>,
    /// Set by each `goto`, so that a cascade can stop.
    pub(crate) has_goto: bool,
    /// The method that is the innermost one running.
    pub origin: Origin,
    slots: Slots,
}

/// The queue that a machine stores.
pub type QueueOf<S, A, E, T, const N: usize> = Queue<S, [Option<Request<S, A, E, T>>; N]>;

/// A queue of any length.
pub type Requests<S, R> = Queue<S, [Option<R>]>;

impl<S, R, const N: usize> Queue<S, [Option<R>; N]> {
    /// The empty queue of a machine that has or has not started.
    #[inline]
    pub const fn new(started: bool) -> Self {
        Self {
            flags: if started { 0 } else { FRESH },
            running: None,
            has_goto: false,
            origin: Origin::UNKNOWN,
            slots: [const { None }; N],
        }
    }
}

impl<S, Slots: ?Sized> Queue<S, Slots> {
    /// Whether `init` and the first `on_enter` have begun to run.
    #[inline]
    pub fn started(&self) -> bool {
        self.flags & FRESH == 0
    }

    /// Whether no step is running, and nothing waits for one.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.flags == 0
    }
}

impl<S: States, A, E, T> Requests<S, Request<S, A, E, T>> {
    /// Most steps ask for nothing, so the code for those that do is kept out of their way.
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        let is_empty = self.slots[0].is_none();
        if !is_empty {
            core::hint::cold_path();
        }
        is_empty
    }

    pub(crate) fn push(&mut self, request: Request<S, A, E, T>) {
        let length = self.slots.len();
        self.flags |= ASKED;
        match self.slots.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => *slot = Some(request),
            None => faults::queue_full(S::MACHINE, length),
        }
    }

    /// The position of the request that runs next.
    #[inline]
    pub(crate) fn front(&self) -> usize {
        let barrier = |slot: &Option<_>| matches!(slot, Some(Request::Barrier));
        if const { size_of::<T>() == 0 } {
            0
        } else {
            self.slots.iter().rposition(barrier).map_or(0, |barrier| barrier + 1)
        }
    }

    #[inline]
    pub(crate) fn goto_is_next(&self) -> bool {
        matches!(self.slots.get(self.front()), Some(Some(Request::Goto(..))))
    }

    #[inline]
    pub(crate) fn remove(&mut self, position: usize) -> Option<Request<S, A, E, T>> {
        let request = self.slots.get_mut(position)?.take();
        for next in position + 1..self.slots.len() {
            if self.slots[next].is_none() {
                break;
            }
            self.slots.swap(next - 1, next);
        }
        request
    }

    /// Drops the `goto`s of the states in `slot`, which are being left.
    #[inline]
    pub(crate) fn silence(&mut self, slot: Slot) {
        // The flag comes first because the optimiser often knows it.
        if self.flags & ASKED != 0 && !self.is_empty() {
            self.drop_gotos(slot);
        }
    }

    #[cold]
    fn drop_gotos(&mut self, slot: Slot) {
        let silenced = |request: &Option<_>| matches!(request, Some(Request::Goto(_, Some(by))) if slot.holds(*by));
        while let Some(position) = self.slots.iter().position(silenced) {
            self.remove(position);
        }
    }

    /// Queues a `goto` behind other requests, unless its owner has already asked to be left.
    #[inline(never)]
    fn push_later_goto(&mut self, target: Target<S, A>, owner: Option<S>) {
        if !owner.is_some_and(|owner| self.has_asked_to_leave(owner)) {
            self.push(Request::Goto(target, owner));
        }
    }

    fn has_asked_to_leave(&self, state: S) -> bool {
        self.slots.iter().map_while(Option::as_ref).any(|request| {
            matches!(request, Request::Goto(target, Some(by)) if *by == state && is_left_for(state, target.state))
        })
    }

    #[cold]
    pub(crate) fn clear(&mut self) {
        self.origin = Origin::UNKNOWN;
        self.slots.fill_with(|| None);
    }
}

/// Queues a `goto` that belongs to `owner`, or else to the state that is running.
///
/// The queue comes last so that the target's arguments may use the whole machine.
#[inline]
pub fn queue_goto<S: States, A, E, T>(
    target: Target<S, A>,
    owner: Option<S>,
    queue: &mut Requests<S, Request<S, A, E, T>>,
) {
    let owner = owner.or(queue.running);
    #[cfg(feature = "tracing")]
    let target = Target { origin: Origin { method: target.origin.method.or(queue.origin.method) }, ..target };
    queue.has_goto = true;
    if queue.flags & ASKED == 0 {
        queue.flags |= ASKED;
        queue.slots[0] = Some(Request::Goto(target, owner));
    } else {
        queue.push_later_goto(target, owner);
    }
}

/// Queues an event.
pub fn queue_event<S: States, A, E, T>(event: E, queue: &mut Requests<S, Request<S, A, E, T>>) -> Outcome {
    queue.push(Request::Event(event));
    Outcome::Queued
}

/// A clone is outside any step, so the requests need not be `Clone`.
#[allow(clippy::non_canonical_clone_impl, reason = "a copy between steps is the same as this clone")]
impl<S, R, const N: usize> Clone for Queue<S, [Option<R>; N]> {
    fn clone(&self) -> Self {
        Self::new(self.started())
    }
}

impl<S: Copy, R: Copy, const N: usize> Copy for Queue<S, [Option<R>; N]> {}

impl<S, Slots> PartialEq for Queue<S, Slots> {
    fn eq(&self, other: &Self) -> bool {
        self.started() == other.started()
    }
}

impl<S, Slots> Eq for Queue<S, Slots> {}

impl<S, Slots> Hash for Queue<S, Slots> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.started().hash(hasher);
    }
}
