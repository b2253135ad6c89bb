//! The requests made within a step, and the flags that say how far one has come.

use core::hash::{Hash, Hasher};

use super::budget::LIMIT;
use super::faults;
use super::list::List;
use super::request::{Pop, Request};
use super::room::Room;
use super::states::{Slot, States, is_left_for};
use super::target::{Origin, PopFrom, Target};
use super::usage::Usage;
use crate::Outcome;

/// A step is running.
const BUSY: u8 = 1;
/// `init` and the first `on_enter` have not run.
const UNSTARTED: u8 = 2;
/// There may be a request, a sequence whose turn it is, or a state that has finished.
const UNSETTLED: u8 = 4;
/// Set by each move, so that a cascade can stop.
const HAS_MOVE: u8 = 8;
/// A public method has been called within this step.
const REENTERED: u8 = 16;
/// Work is under way that the machine itself holds no trace of.
const IN_FLIGHT: u8 = 32;
/// The machine is a copy that lacks such work.
const TORN: u8 = 64;
/// A queued tick is running, and the requests before it wait for its end.
const HOLDS_BACK: u8 = 128;

/// What a machine stores for its steps. Between steps that is nearly always nothing: no flags and no requests.
pub struct Queue<S, R> {
    flags: u8,
    /// The state whose code is the innermost one running. A helper's `goto` belongs to it.
    pub running: Option<S>,
    /// Who watches the machine.
    #[cfg(feature = "inspect")]
    pub tag: crate::probe::Tag,
    room: R,
}

impl<S, R> Queue<S, R> {
    /// Whether `init` and the first `on_enter` have begun to run.
    #[inline(always)]
    pub fn started(&self) -> bool {
        self.flags & UNSTARTED == 0
    }

    /// Whether no step is running, and the last one has left nothing to do.
    #[inline(always)]
    pub(crate) fn is_idle(&self) -> bool {
        self.flags == 0
    }

    /// Whether the step can go on. It cannot in a machine that the user's code has put in, if that is new or torn.
    #[inline(always)]
    pub(crate) fn can_go_on(&self) -> bool {
        self.flags & (UNSTARTED | TORN) == 0
    }

    /// Whether the step that this machine began is running. It is not if the user's code has put another in its place.
    #[inline(always)]
    pub(crate) fn is_in_step(&self) -> bool {
        self.flags & (BUSY | UNSTARTED) == BUSY
    }

    /// Whether nothing has happened in this step that calls for more than a look at the conditions.
    #[inline(always)]
    pub(crate) fn is_settled(&self) -> bool
    where
        R: Room<S>,
    {
        self.flags == if R::EXISTS { BUSY } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn unsettle(&mut self) {
        self.flags |= UNSETTLED;
    }

    #[inline(always)]
    pub(crate) fn mark_settled(&mut self) {
        self.flags &= !(UNSETTLED | HAS_MOVE | REENTERED | IN_FLIGHT);
    }

    #[inline(always)]
    pub(crate) fn mark_started(&mut self) {
        self.flags &= !UNSTARTED;
    }

    #[inline(always)]
    pub(crate) fn mark_reentered(&mut self) {
        self.flags |= REENTERED;
    }

    /// Begins work that a copy of the machine would lack.
    #[inline(always)]
    pub(crate) fn take_off(&mut self) {
        self.flags |= IN_FLIGHT;
    }

    /// Ends that work.
    #[inline(always)]
    pub(crate) fn land(&mut self) {
        self.flags &= !IN_FLIGHT;
    }

    /// Comes before one definition of a cascade. The result is for [`has_moved_since`](Self::has_moved_since).
    #[inline]
    pub fn watch_moves(&mut self) -> bool {
        let had_move = self.flags & HAS_MOVE != 0;
        self.flags &= !HAS_MOVE;
        had_move
    }

    /// Comes after that definition, and says whether it asked for a `goto`, a `push` or a `pop`.
    #[inline]
    pub fn has_moved_since(&mut self, had_move: bool) -> bool {
        let has_move = self.flags & HAS_MOVE != 0;
        self.flags |= if had_move { HAS_MOVE } else { 0 };
        has_move
    }
}

impl<S, R: Room<S>> Queue<S, R> {
    /// The empty queue of a machine that has or has not started, and has yet to settle.
    #[inline(always)]
    pub const fn new(started: bool) -> Self {
        Self::with_flags(if started { UNSETTLED } else { UNSTARTED })
    }

    #[inline(always)]
    const fn with_flags(flags: u8) -> Self {
        Self {
            flags,
            running: None,
            #[cfg(feature = "inspect")]
            tag: crate::probe::Tag::NONE,
            room: R::EMPTY,
        }
    }

    /// An empty queue for the same machine, or for a copy of it.
    #[inline(always)]
    fn renewed(&self, flags: u8) -> Self {
        Self {
            #[cfg(feature = "inspect")]
            tag: self.tag,
            ..Self::with_flags(flags)
        }
    }

    /// Whether a copy made now would lack work that is under way, or the machine is such a copy.
    pub fn is_torn(&self) -> bool {
        self.lacks_work() || self.room.backlog().is_some_and(|backlog| backlog.moves > 0)
    }

    /// The same for a machine that has its requests with it.
    fn lacks_work(&self) -> bool {
        let is_entering = self.room.backlog().is_some_and(|backlog| backlog.last_hook.is_some());
        self.flags & TORN != 0 || self.flags & (BUSY | IN_FLIGHT) == BUSY | IN_FLIGHT || is_entering
    }

    /// Whether the machine is a copy that must not go on.
    pub(crate) fn is_torn_copy(&self) -> bool {
        self.flags & TORN != 0
    }

    /// Marks an idle machine as within a step.
    ///
    /// The flags start as a constant, so the optimiser sees that code which asks for nothing leaves nothing to do.
    #[inline(always)]
    pub(crate) fn begin_step(&mut self) {
        self.flags = 0;
        self.join_step();
    }

    /// Marks the machine as within a step, whatever else it has to do.
    #[inline(always)]
    pub(crate) fn join_step(&mut self) {
        self.flags |= BUSY;
        let address = self.address();
        if const { R::List::CAPACITY.is_none() }
            && let Some(backlog) = self.room.backlog_mut()
        {
            backlog.address = address;
        }
    }

    #[inline(always)]
    pub(crate) fn end_step(&mut self) {
        self.flags &= UNSTARTED | UNSETTLED | TORN;
    }

    /// Forgets a step that has panicked.
    #[cold]
    pub(crate) fn abandon_step(&mut self) {
        *self = self.renewed(self.flags & (UNSTARTED | TORN) | UNSETTLED);
    }

    /// Whether a step is running. A machine that was moved out of one is set free, if its queue can tell.
    #[inline]
    pub(crate) fn check_busy(&mut self) -> bool {
        if self.flags & BUSY == 0 {
            return false;
        }
        let has_moved =
            R::List::CAPACITY.is_none() && self.room.backlog().is_some_and(|backlog| backlog.address != self.address());
        if has_moved {
            self.flags = self.flags & UNSTARTED | UNSETTLED | if self.lacks_work() { TORN } else { 0 };
            self.running = None;
        }
        !has_moved
    }

    #[inline(always)]
    fn address(&self) -> u32 {
        core::ptr::from_ref(self).addr() as u32
    }

    /// The method that is the innermost one running.
    #[inline]
    pub(crate) fn origin(&self) -> Origin {
        self.room.backlog().map_or(Origin::UNKNOWN, |backlog| backlog.origin)
    }

    /// Notes that another is, and gives the earlier one.
    #[inline]
    pub fn replace_origin(&mut self, origin: Origin) -> Origin {
        self.room.backlog_mut().map_or(Origin::UNKNOWN, |backlog| core::mem::replace(&mut backlog.origin, origin))
    }

    /// Notes the last state of an entry that has a hook.
    #[inline]
    pub(crate) fn expect_hook(&mut self, state: Option<S>) {
        if let Some(backlog) = self.room.backlog_mut() {
            backlog.last_hook = state;
        }
    }
}

impl<S: States, A, E, T, R: Room<S, Request = Request<S, A, E, T>>> Queue<S, R> {
    /// Comes before the `on_enter` or `on_resume` of `state`.
    #[inline]
    pub fn begin_hook(&mut self, state: S) {
        if let Some(backlog) = self.room.backlog_mut() {
            backlog.last_hook.take_if(|last| *last == state);
        }
    }

    #[inline]
    pub(crate) fn get(&self, position: usize) -> Option<&R::Request> {
        self.room.backlog()?.requests.get(position)
    }

    #[inline]
    pub(crate) fn remove(&mut self, position: usize) -> Option<R::Request> {
        self.room.backlog_mut()?.remove(position)
    }

    #[inline]
    pub(crate) fn push(&mut self, request: R::Request) {
        self.flags |= UNSETTLED;
        let requests = self.room.backlog_mut().map(|backlog| &mut backlog.requests);
        if !requests.is_some_and(|requests| requests.len() < LIMIT as usize && requests.push(request).is_ok()) {
            faults::queue_full(S::MACHINE, R::List::CAPACITY, self.flags & REENTERED != 0);
        }
    }

    #[inline]
    fn push_move(&mut self, request: R::Request) {
        let owner = request.owner();
        self.push(request);
        if let Some(backlog) = self.room.backlog_mut() {
            backlog.count_move(owner);
        }
    }

    /// Queues a `goto` or a `push` that belongs to `owner`, or else to the state that is running.
    #[inline]
    fn push_goto(&mut self, target: Target<S, A>, owner: Option<S>, is_push: bool) {
        let owner = owner.or(self.running);
        #[cfg(feature = "__reports")]
        let target = Target { origin: Origin { method: target.origin.method.or(self.origin().method) }, ..target };
        self.flags |= HAS_MOVE;
        if !(self.has_move_from(0) && owner.is_some_and(|owner| self.would_drop(owner, is_push))) {
            self.push_move(Request::goto(target, owner, is_push));
        }
    }

    /// Whether `owner` has already asked to be left, so that a further `goto` or `push` of its own need take no room.
    #[inline(never)]
    fn would_drop(&self, owner: S, is_push: bool) -> bool {
        let Some(backlog) = self.room.backlog() else { return false };
        let mut own = backlog.moves_from_last().filter(|request| request.owner() == Some(owner));
        let is_leaving = own.next().and_then(Request::as_goto).is_some_and(|last| is_left_for(owner, last.target));
        is_leaving && !(is_push && own.any(|request| matches!(request, Request::Pop(_))))
    }

    /// Whether a move waits at `front` or behind it.
    #[inline]
    pub(crate) fn has_move_from(&self, front: usize) -> bool {
        let Some(backlog) = self.room.backlog().filter(|backlog| backlog.moves > 0) else { return false };
        front == 0 || (front..backlog.requests.len()).rev().any(|at| self.get(at).is_some_and(Request::is_move))
    }

    /// Drops the moves of the states in `slot`, which are being left or suspended.
    #[inline(always)]
    pub(crate) fn drop_moves(&mut self, slot: Slot, is_pop: bool) {
        if let Some(backlog) = self.room.backlog_mut()
            && backlog.moves > 0
        {
            backlog.drop_moves(slot, is_pop, self.flags & HOLDS_BACK != 0);
        }
    }

    /// Makes the requests so far wait while later ones run, and gives the position of the first of those.
    pub(crate) fn hold_back(&mut self) -> usize {
        let front = self.room.backlog().map_or(0, |backlog| backlog.requests.len());
        self.flags |= if front > 0 { HOLDS_BACK } else { 0 };
        front
    }

    /// Undoes that, but for the requests before `front`.
    pub(crate) fn let_go(&mut self, front: usize) {
        self.flags &= if front == 0 { !HOLDS_BACK } else { u8::MAX };
    }
}

/// Queues a `goto` that belongs to `owner`, or else to the state that is running.
///
/// The queue comes last so that the target's arguments may use the whole machine.
#[inline]
pub fn queue_goto<S: States, A, E, T>(
    target: Target<S, A>,
    owner: Option<S>,
    queue: &mut Queue<S, impl Room<S, Request = Request<S, A, E, T>>>,
) {
    queue.push_goto(target, owner, false);
}

/// The same for a `push`.
#[inline]
pub fn queue_push<S: States, A, E, T>(
    target: Target<S, A>,
    owner: Option<S>,
    queue: &mut Queue<S, impl Room<S, Request = Request<S, A, E, T>>>,
) {
    queue.push_goto(target, owner, true);
}

/// The same for a `pop`. It may find nothing to resume, so a later `goto` of its owner is still queued.
#[inline]
pub fn queue_pop<S: States, A, E, T>(
    from: PopFrom<S>,
    owner: Option<S>,
    origin: Origin,
    queue: &mut Queue<S, impl Room<S, Request = Request<S, A, E, T>>>,
) {
    queue.flags |= HAS_MOVE;
    queue.push_move(Request::Pop(S::Stacks::wrap(Pop { from, owner: owner.or(queue.running), origin })));
}

/// Queues an event.
pub fn queue_event<S: States, A, E, T>(
    event: E,
    queue: &mut Queue<S, impl Room<S, Request = Request<S, A, E, T>>>,
) -> Outcome {
    queue.push(Request::Event(event));
    Outcome::Queued
}

/// A clone is outside any step, so the requests need not be `Clone`.
#[allow(clippy::non_canonical_clone_impl, reason = "a copy between steps is the same as this clone")]
impl<S, R: Room<S>> Clone for Queue<S, R> {
    #[inline(always)]
    fn clone(&self) -> Self {
        if self.is_idle() {
            return self.renewed(0);
        }
        core::hint::cold_path();
        self.renewed(self.flags & UNSTARTED | UNSETTLED | if self.is_torn() { TORN } else { 0 })
    }
}

impl<S: Copy, R: Room<S> + Copy> Copy for Queue<S, R> {}

impl<S, R> PartialEq for Queue<S, R> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.started() == other.started()
    }
}

impl<S, R> Eq for Queue<S, R> {}

impl<S, R> Hash for Queue<S, R> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.started().hash(hasher);
    }
}
