//! The requests made within a step, and the flags that say whether one is running.

use core::hash::{Hash, Hasher};

use super::faults;
use super::request::{Pop, Request, RequestList};
use super::stacking::PopFrom;
use super::states::{Slot, States, is_left_for};
use super::target::{Origin, Target};
use super::usage::Usage;
use crate::Outcome;

/// A step is running.
pub(crate) const BUSY: u8 = 1;
/// `init` and the first `on_enter` have not run.
pub(crate) const UNSTARTED: u8 = 2;
/// There may be requests: from the step that is running, or from one that had no context to run them with.
pub(crate) const HAS_REQUESTS: u8 = 4;
/// Set by each `goto`, so that a cascade can stop.
pub(crate) const HAS_GOTO: u8 = 8;
/// There may be a [`Request::Barrier`].
pub(crate) const HAS_BARRIER: u8 = 16;
/// A public method has been called within this step.
pub(crate) const REENTERED: u8 = 32;

/// What a machine stores for its steps. Between steps that is nearly always nothing: no flags and no requests.
pub struct Queue<S, List> {
    pub(crate) flags: u8,
    /// The state whose code is the innermost one running. A helper's `goto` belongs to it.
    pub running: Option<S>,
    /// The method that is the innermost one running.
    pub origin: Origin,
    requests: List,
}

impl<S, List: RequestList> Queue<S, List> {
    /// The empty queue of a machine that has or has not started.
    #[inline(always)]
    pub const fn new(started: bool) -> Self {
        let flags = if started { 0 } else { UNSTARTED };
        Self { flags, running: None, origin: Origin::UNKNOWN, requests: List::EMPTY }
    }
}

impl<S, List> Queue<S, List> {
    /// Whether `init` and the first `on_enter` have begun to run.
    #[inline(always)]
    pub fn started(&self) -> bool {
        self.flags & UNSTARTED == 0
    }
}

impl<S: States, A, E, T, List: RequestList<Request = Request<S, A, E, T>>> Queue<S, List> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.requests.get(0).is_none()
    }

    #[inline]
    pub(crate) fn push(&mut self, request: List::Request) {
        self.flags |= HAS_REQUESTS;
        if !self.requests.push(request) {
            faults::queue_full(S::MACHINE, List::CAPACITY.unwrap_or(usize::MAX), self.flags & REENTERED != 0);
        }
    }

    /// The position of the request that runs next.
    #[inline]
    fn front(&self) -> usize {
        if self.flags & HAS_BARRIER == 0 { 0 } else { self.after_last_barrier() }
    }

    fn after_last_barrier(&self) -> usize {
        let barriers = self.requests.iter().enumerate().filter(|(_, request)| matches!(request, Request::Barrier));
        barriers.last().map_or(0, |(position, _)| position + 1)
    }

    #[inline]
    pub(crate) fn goto_is_next(&self) -> bool {
        self.requests.get(self.front()).is_some_and(|request| request.owner_of_move().is_some())
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<List::Request> {
        self.requests.remove(self.front())
    }

    /// Makes the requests so far wait, while later ones run.
    pub(crate) fn push_barrier(&mut self) {
        self.push(Request::Barrier);
        self.flags |= HAS_BARRIER;
    }

    pub(crate) fn remove_barrier(&mut self) {
        if let Some(barrier) = self.after_last_barrier().checked_sub(1) {
            self.requests.remove(barrier);
        }
    }

    /// Drops the `goto`s of the states in `slot`, which are being left or suspended.
    #[inline(always)]
    pub(crate) fn cancel_gotos(&mut self, slot: Slot) {
        if self.flags & HAS_REQUESTS != 0 && !self.is_empty() {
            self.remove_gotos(slot);
        }
    }

    #[cold]
    fn remove_gotos(&mut self, slot: Slot) {
        let mut position = 0;
        while let Some(request) = self.requests.get(position) {
            if request.owner_of_move().flatten().is_some_and(|owner| slot.holds(owner)) {
                self.requests.remove(position);
            } else {
                position += 1;
            }
        }
    }

    /// Queues a `goto` behind other requests, unless its owner has already asked to be left.
    #[inline(never)]
    fn push_later_goto(&mut self, target: Target<S, A>, owner: Option<S>, is_push: bool) {
        let is_leaving = |owner: S| {
            let mut gotos = self.requests.iter().filter_map(Request::as_goto);
            gotos.any(|goto| goto.owner == Some(owner) && is_left_for(owner, goto.target))
        };
        if !owner.is_some_and(is_leaving) {
            self.push(Request::goto(target, owner, is_push));
        }
    }

    /// Queues a `goto` or a `push` that belongs to `owner`, or else to the state that is running.
    #[inline]
    pub(crate) fn push_goto(&mut self, target: Target<S, A>, owner: Option<S>, is_push: bool) {
        let owner = owner.or(self.running);
        #[cfg(feature = "tracing")]
        let target = Target { origin: Origin { method: target.origin.method.or(self.origin.method) }, ..target };
        self.flags |= HAS_GOTO;
        if self.is_empty() {
            self.push(Request::goto(target, owner, is_push));
        } else {
            self.push_later_goto(target, owner, is_push);
        }
    }

    /// Forgets a step that has panicked.
    #[cold]
    pub(crate) fn reset(&mut self) {
        *self = Self::new(self.started());
    }
}

/// Queues a `goto` that belongs to `owner`, or else to the state that is running.
///
/// The queue comes last so that the target's arguments may use the whole machine.
#[inline]
pub fn queue_goto<S: States, A, E, T>(
    target: Target<S, A>,
    owner: Option<S>,
    queue: &mut Queue<S, impl RequestList<Request = Request<S, A, E, T>>>,
) {
    queue.push_goto(target, owner, false);
}

/// The same for a `push`.
#[inline]
pub fn queue_push<S: States, A, E, T>(
    target: Target<S, A>,
    owner: Option<S>,
    queue: &mut Queue<S, impl RequestList<Request = Request<S, A, E, T>>>,
) {
    queue.push_goto(target, owner, true);
}

/// The same for a `pop`. It may find nothing to resume, so a later `goto` of its owner is still queued.
#[inline]
pub fn queue_pop<S: States, A, E, T>(
    from: PopFrom<S>,
    owner: Option<S>,
    origin: Origin,
    queue: &mut Queue<S, impl RequestList<Request = Request<S, A, E, T>>>,
) {
    queue.flags |= HAS_GOTO;
    queue.push(Request::Pop(S::Stacks::wrap(Pop { from, owner: owner.or(queue.running), origin })));
}

/// Queues an event.
pub fn queue_event<S: States, A, E, T>(
    event: E,
    queue: &mut Queue<S, impl RequestList<Request = Request<S, A, E, T>>>,
) -> Outcome {
    queue.push(Request::Event(event));
    Outcome::Queued
}

/// A clone is outside any step, so the requests need not be `Clone`.
#[allow(clippy::non_canonical_clone_impl, reason = "a copy between steps is the same as this clone")]
impl<S, List: RequestList> Clone for Queue<S, List> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::new(self.started())
    }
}

impl<S: Copy, List: RequestList + Copy> Copy for Queue<S, List> {}

impl<S, List> PartialEq for Queue<S, List> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.started() == other.started()
    }
}

impl<S, List> Eq for Queue<S, List> {}

impl<S, List> Hash for Queue<S, List> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.started().hash(hasher);
    }
}
