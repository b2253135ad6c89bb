//! What a queue has beyond its flags. A machine whose code can make no request has none of it.

use core::marker::PhantomData;

#[cfg(feature = "alloc")]
use super::growing::{Boxed, Growing};
use super::list::{Fixed, List};
use super::request::Request;
use super::states::{Slot, States};
use super::target::Origin;

/// The requests of a machine whose states are `S`, and what is known of them.
pub trait Room<S> {
    /// A [`Request`].
    type Request;
    /// Where they wait.
    type List: List<Item = Self::Request>;

    /// No requests.
    const EMPTY: Self;
    /// Whether there is any room.
    const EXISTS: bool;

    /// The requests. `None` unless there is room.
    fn backlog(&self) -> Option<&Backlog<S, Self::List>>;

    /// The same, to change.
    fn backlog_mut(&mut self) -> Option<&mut Backlog<S, Self::List>>;
}

/// The room of a machine whose code makes no request. Unlike an empty array, it asks for no alignment.
pub type NoRoom<S, A, E, T> = PhantomData<Request<S, A, E, T>>;

/// Room for `N` requests.
pub type FixedRoom<S, A, E, T, const N: usize> = Backlog<S, Fixed<Request<S, A, E, T>, N>>;

/// Room for `N` requests in place, and for any more on the heap.
#[cfg(feature = "alloc")]
pub type GrowingRoom<S, A, E, T, const N: usize> =
    Backlog<S, Growing<Request<S, A, E, T>, OnHeap<Request<S, A, E, T>>, N>>;

#[cfg(feature = "alloc")]
type OnHeap<R> = Boxed<alloc::collections::VecDeque<R>>;

impl<S, R> Room<S> for PhantomData<R> {
    type Request = R;
    type List = Fixed<R, 0>;

    const EMPTY: Self = Self;
    const EXISTS: bool = false;

    #[inline(always)]
    fn backlog(&self) -> Option<&Backlog<S, Self::List>> {
        None
    }

    #[inline(always)]
    fn backlog_mut(&mut self) -> Option<&mut Backlog<S, Self::List>> {
        None
    }
}

/// The requests that wait, with the sums that spare a long list from being searched at each transition.
#[derive(Clone, Copy)]
pub struct Backlog<S, L> {
    pub(super) requests: L,
    /// How many of them are moves.
    pub(super) moves: u32,
    /// The first and the last state, in source order, that any of those may belong to.
    owners: Option<(S, S)>,
    /// During an entry, the last state whose `on_enter` or `on_resume` has yet to begin.
    pub(super) last_hook: Option<S>,
    /// The method that is the innermost one running.
    pub(super) origin: Origin,
    /// The low bits of the queue's address when the step began, if the list grows.
    pub(super) address: u32,
}

impl<S, L: List> Room<S> for Backlog<S, L> {
    type Request = L::Item;
    type List = L;

    const EMPTY: Self =
        Self { requests: L::EMPTY, moves: 0, owners: None, last_hook: None, origin: Origin::UNKNOWN, address: 0 };
    const EXISTS: bool = true;

    #[inline(always)]
    fn backlog(&self) -> Option<&Self> {
        Some(self)
    }

    #[inline(always)]
    fn backlog_mut(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

impl<S: States, A, E, T, L: List<Item = Request<S, A, E, T>>> Backlog<S, L> {
    /// Counts a move that has been added.
    #[inline]
    pub(super) fn count_move(&mut self, owner: Option<S>) {
        self.moves += 1;
        self.widen_owners(owner);
    }

    #[inline]
    fn widen_owners(&mut self, owner: Option<S>) {
        let Some(owner) = owner else { return };
        let (first, last) = self.owners.get_or_insert((owner, owner));
        if owner.position() < first.position() {
            *first = owner;
        }
        if owner.position() > last.position() {
            *last = owner;
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, position: usize) -> Option<L::Item> {
        let request = self.requests.remove(position)?;
        if request.is_move() {
            self.moves -= 1;
            self.owners = self.owners.filter(|_| self.moves > 0);
        }
        Some(request)
    }

    /// The moves, last first. It looks no further back than the first of them.
    pub(super) fn moves_from_last<'a>(&'a self) -> impl Iterator<Item = &'a L::Item>
    where
        L::Item: 'a,
    {
        self.requests.iter().rev().filter(|request| request.is_move()).take(self.moves as usize)
    }

    /// Drops the moves of the states in `slot`. Those on a stack outlast a pop.
    #[cold]
    pub(super) fn drop_moves(&mut self, slot: Slot, is_pop: bool, keeps_positions: bool) {
        if self.owners.take_if(|(first, last)| slot.reaches(*first, *last)).is_none() {
            return;
        }
        let mut unseen = self.moves;
        let mut position = self.requests.len();
        while unseen > 0 {
            position -= 1;
            let Some(request) = self.requests.get_mut(position).filter(|request| request.is_move()) else { continue };
            unseen -= 1;
            let owner = request.owner();
            if !owner.is_some_and(|owner| slot.holds(owner)) {
                self.widen_owners(owner);
            } else if is_pop && request.is_stack_move() {
                request.disown();
            } else {
                *request = Request::Dropped;
                self.moves -= 1;
                if !keeps_positions {
                    self.requests.remove(position);
                }
            }
        }
    }
}
