//! What code can ask for within a step, and the lists in which that waits.

use core::marker::PhantomData;

use super::stacking::PopFrom;
use super::states::States;
use super::target::{Origin, Target};
use super::usage::Usage;

/// Something asked for within a step.
#[derive(Clone, Copy)]
pub enum Request<S: States, A, E, T> {
    /// A `goto` without arguments.
    Goto(Goto<S>),
    /// A `goto` with arguments. An `Option` of them in one variant would double the size of a typical request.
    GotoWith(<S::Arguments as Usage>::Of<Goto<S>>, A),
    /// A `pop`.
    Pop(<S::Stacks as Usage>::Of<Pop<S>>),
    /// A `send`.
    Event(E),
    /// A `tick`.
    Tick(T),
    /// The requests before this one wait for a queued `tick` to finish.
    Barrier,
}

/// A `goto` or a `push` that waits.
#[derive(Clone, Copy)]
pub struct Goto<S: States> {
    pub(crate) target: S,
    /// The state that it belongs to. It is dropped if that is left first.
    pub(crate) owner: Option<S>,
    pub(crate) origin: Origin,
    pub(crate) push: Option<<S::Stacks as Usage>::Of<()>>,
}

/// A `pop` that waits.
#[derive(Clone, Copy)]
pub struct Pop<S> {
    pub(crate) from: PopFrom<S>,
    pub(crate) owner: Option<S>,
    pub(crate) origin: Origin,
}

impl<S: States, A, E, T> Request<S, A, E, T> {
    #[inline]
    pub(crate) fn goto(Target { state, arguments, origin }: Target<S, A>, owner: Option<S>, is_push: bool) -> Self {
        let goto = Goto { target: state, owner, origin, push: if is_push { Some(S::Stacks::wrap(())) } else { None } };
        match arguments {
            Some(arguments) => Self::GotoWith(S::Arguments::wrap(goto), arguments),
            None => Self::Goto(goto),
        }
    }

    #[inline]
    pub(crate) fn as_goto(&self) -> Option<Goto<S>> {
        match *self {
            Self::Goto(goto) => Some(goto),
            Self::GotoWith(goto, _) => Some(S::Arguments::unwrap(goto)),
            _ => None,
        }
    }

    /// The owner, if any, of a request to change state. `None` for any other request.
    #[inline]
    pub(crate) fn owner_of_move(&self) -> Option<Option<S>> {
        match *self {
            Self::Pop(pop) => Some(S::Stacks::unwrap::<Pop<S>>(pop).owner),
            _ => self.as_goto().map(|goto| goto.owner),
        }
    }
}

/// Requests in the order that they were made.
pub trait RequestList {
    /// One of them.
    type Request;

    /// How many fit. `None` if there is no limit.
    const CAPACITY: Option<usize>;
    /// No requests.
    const EMPTY: Self;

    /// The request at `position`.
    fn get(&self, position: usize) -> Option<&Self::Request>;

    /// Adds `request` at the end, and says whether there was room.
    fn push(&mut self, request: Self::Request) -> bool;

    /// Takes out the request at `position`.
    fn remove(&mut self, position: usize) -> Option<Self::Request>;

    /// All of them, in order.
    fn iter(&self) -> impl Iterator<Item = &Self::Request> {
        (0..).map_while(|position| self.get(position))
    }
}

/// The list of a machine whose code makes no request. Unlike an empty array, it asks for no alignment.
pub type NoRoom<S, A, E, T> = PhantomData<Request<S, A, E, T>>;

impl<R> RequestList for PhantomData<R> {
    type Request = R;

    const CAPACITY: Option<usize> = Some(0);
    const EMPTY: Self = Self;

    fn get(&self, _: usize) -> Option<&R> {
        None
    }

    fn push(&mut self, _: R) -> bool {
        false
    }

    fn remove(&mut self, _: usize) -> Option<R> {
        None
    }
}

/// The list of `queue N;`. The requests are at the front, without gaps.
pub type Bounded<S, A, E, T, const N: usize> = [Option<Request<S, A, E, T>>; N];

impl<R, const N: usize> RequestList for [Option<R>; N] {
    type Request = R;

    const CAPACITY: Option<usize> = Some(N);
    const EMPTY: Self = [const { None }; N];

    #[inline]
    fn get(&self, position: usize) -> Option<&R> {
        self.as_slice().get(position)?.as_ref()
    }

    #[inline]
    fn push(&mut self, request: R) -> bool {
        self.iter_mut().find(|place| place.is_none()).map(|place| *place = Some(request)).is_some()
    }

    #[inline]
    fn remove(&mut self, mut position: usize) -> Option<R> {
        let request = self.get_mut(position)?.take();
        while position + 1 < N && self[position + 1].is_some() {
            self.swap(position, position + 1);
            position += 1;
        }
        request
    }
}

/// The list of `queue unbounded;`.
#[cfg(feature = "alloc")]
pub type Unbounded<S, A, E, T> = alloc::collections::VecDeque<Request<S, A, E, T>>;

#[cfg(feature = "alloc")]
impl<R> RequestList for alloc::collections::VecDeque<R> {
    type Request = R;

    const CAPACITY: Option<usize> = None;
    const EMPTY: Self = Self::new();

    fn get(&self, position: usize) -> Option<&R> {
        Self::get(self, position)
    }

    fn push(&mut self, request: R) -> bool {
        self.push_back(request);
        true
    }

    fn remove(&mut self, position: usize) -> Option<R> {
        Self::remove(self, position)
    }
}
