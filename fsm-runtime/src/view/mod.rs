//! One view of a running machine, which needs neither serde nor the context.
//!
//! The macro generates one walk: each slot, each sequence's frame and the machine itself is a [`View`], which lists its
//! [`Part`]s. `Debug`, saves and the entries that tools read are plain code on top of that.
//!
//! The user's values appear as references in one generated enum, the [`Value`]. Only that enum implements `Serialize`
//! or [`Show`], so the walk asks nothing of their types.

mod debug;
#[cfg(feature = "inspect")]
mod entries;
mod show;

pub use debug::debug;
#[cfg(feature = "inspect")]
pub use entries::{Entry, Item, Progress, Viewed, list};
pub use show::{Lenient, Show, ShowField};

use crate::engine::buffer::{Buffer, Buffered, Events};
use crate::engine::clock::{AnyClock, ClockWith};
use crate::engine::list::List;
use crate::engine::sequence::{Awaited, Frame};
use crate::engine::stack::Stack;
use crate::engine::states::States;
use crate::engine::time::{Exact, Time};

/// A generated enum with a reference to any one of the user's values in a machine.
pub trait Value: Sized {
    /// The state enum.
    type State: States;
    /// The type of the machine's clocks.
    type Time: Time;
    /// The states whose last active child is remembered, in the order of [`Part::History`].
    const REMEMBERED: &'static [Self::State] = &[];
}

/// Something that a machine, a state or a sequence's frame stores.
pub enum Part<'v, V: Value> {
    /// A state's arguments and fields.
    Fields(V),
    /// The clock, with a timer for each `after`.
    Clock(&'v AnyClock<V::Time>),
    /// The clock of one `every`. They come in source order.
    Every(&'v ClockWith<V::Time, 1>),
    /// A sequence's frame, unless it has ended, and what its innermost frame waits for.
    Sequence(&'v dyn View<'v, V>, &'v Awaited<V::Time>),
    /// The active child, or one region.
    Inner(&'v dyn View<'v, V>),
    /// The suspended children, from the bottom.
    Stack(&'v dyn View<'v, V>),
    /// The last active child of each of [`Value::REMEMBERED`].
    History(&'v [Option<V::State>]),
    /// The kept fields of a state, if it has been visited and is neither active nor suspended.
    Kept(V::State, Option<V>),
    /// The values that components hold while they are off their entity.
    Held(V),
    /// The events that a `buffer` has kept, oldest first.
    Buffered(&'v dyn View<'v, V>),
    /// The only part of such an event, with the time that it has left.
    Event(V, Option<Exact<V::Time>>),
    /// Whether `init` has run, in a machine that starts late.
    Started(bool),
    /// The builder's waiting target, with its arguments.
    StartIn(Option<(V::State, Option<V>)>),
    /// The first part of a frame: the number of its sequence, in source order, and the frame itself.
    Wait(usize, &'v dyn Frame),
    /// A frame's local, or the rest of a loop's range, with its name.
    Local(&'static str, V),
    /// The frame of the named sequence that a frame waits for, unless that has ended.
    Called(&'v dyn View<'v, V>),
    /// An arm of a frame's wait: its text, its optional frame if it is a named sequence, and what it waits for.
    Arm(&'static str, Option<&'v dyn View<'v, V>>, &'v Awaited<V::Time>),
}

/// Receives the number and the parts of a `Node`.
pub type Visit<'a, 'v, V> = &'a mut dyn FnMut(usize, &[Part<'v, V>]);

/// A machine, a slot, a stack, a buffer, or an optional frame.
pub trait View<'v, V: Value> {
    /// Calls `visit` for each node that it holds.
    fn open(&'v self, visit: Visit<'_, 'v, V>);
}

impl<'v, V: Value, T: View<'v, V>> View<'v, V> for Option<T> {
    fn open(&'v self, visit: Visit<'_, 'v, V>) {
        if let Some(frame) = self {
            frame.open(visit);
        }
    }
}

impl<'v, V: Value, T: View<'v, V>, const N: usize> View<'v, V> for Stack<T, N> {
    fn open(&'v self, visit: Visit<'_, 'v, V>) {
        self.iter().for_each(|content| content.open(visit));
    }
}

impl<'v, V: Value + From<&'v E>, E: 'v, L: List<Item = Buffered<E, Exact<V::Time>>>> View<'v, V> for Buffer<L> {
    fn open(&'v self, visit: Visit<'_, 'v, V>) {
        for buffered in (0..).map_while(|position| self.get(position)) {
            visit(0, &[Part::Event(V::from(&buffered.event), buffered.time_left)]);
        }
    }
}

/// The machine, one of its states, a frame, or a buffered event.
pub(crate) struct Node<'a, 'v, V: Value> {
    /// The machine is 0, and its states count from 1. A frame's start is 0, and its waits count from 1.
    pub number: usize,
    pub parts: &'a [Part<'v, V>],
}

impl<'v, V: Value> Node<'_, 'v, V> {
    /// The state that it is, or `None` for the machine.
    pub fn state(&self) -> Option<V::State> {
        self.number.checked_sub(1).map(|position| V::State::VALUES[position])
    }

    /// Visits the active child, or each region.
    pub fn children<E>(&self, visit: &mut dyn FnMut(Node<'_, 'v, V>) -> Result<(), E>) -> Result<(), E> {
        self.parts.iter().try_for_each(|part| {
            let Part::Inner(slot) = part else { return Ok(()) };
            // A machine's own regions lie in a slot of their own.
            each(*slot, &mut |child| if child.number == 0 { child.children(visit) } else { visit(child) })
        })
    }
}

/// Visits the nodes of `view`, up to the first error.
pub(crate) fn each<'v, V: Value, E>(
    view: &'v dyn View<'v, V>,
    visit: &mut dyn FnMut(Node<'_, 'v, V>) -> Result<(), E>,
) -> Result<(), E> {
    let mut result = Ok(());
    view.open(&mut |number, parts| {
        if result.is_ok() {
            result = visit(Node { number, parts });
        }
    });
    result
}

/// What `visit` makes of the first node of `view`, if it has one.
#[cfg(feature = "serde")]
pub(crate) fn first<'v, V: Value, R>(view: &'v dyn View<'v, V>, visit: impl FnOnce(Node<'_, 'v, V>) -> R) -> Option<R> {
    let mut visit = Some(visit);
    each(view, &mut |node| Err(visit.take().map(|visit| visit(node)))).err().flatten()
}

/// The number of nodes in `view`.
pub(crate) fn count<'v, V: Value>(view: &'v dyn View<'v, V>) -> usize {
    let mut count = 0;
    view.open(&mut |_, _| count += 1);
    count
}
