//! What a rewritten body needs to reach its state's fields while it also uses `self` as a whole.
//!
//! Several types here choose by method lookup, which tries a type's own methods before those behind its `Deref`.
//! Their methods start with `fsm_`, so that no trait of the user's can offer another.

mod receivers;

use core::cell::{Ref, RefMut};
use core::marker::PhantomData;
use core::ops::Deref;
use core::str::{Bytes, CharIndices, Chars};

use crate::engine::faults::not_active;
use receivers::Uncopied;
pub use receivers::{Changed, peek, watch};

/// `value`, computed after something else.
#[inline(always)]
pub fn after<T>(_: impl Sized, value: T) -> T {
    value
}

/// `value`, computed before something else.
#[inline(always)]
pub fn before<T>(value: T, (): ()) -> T {
    value
}

/// `value`, which is coerced to the type that the marker stands for.
#[inline(always)]
pub fn typed<T>(_: PhantomData<T>, value: T) -> T {
    value
}

/// A value for code that has a type but never runs.
pub fn absent<T>(_: PhantomData<T>) -> T {
    not_active()
}

/// `states`, with a borrow of `tripwire` that lasts as long.
#[inline(always)]
pub fn while_borrowed<'a, T>(_tripwire: &'a (), states: &'a mut T) -> &'a mut T {
    states
}

/// Its unused result refuses a `self.name` that was taken for a misspelling, and then found through `Deref`.
#[must_use = "a field reached through `Deref` is named much like a state's field: write `(**self).name` for it"]
pub fn near_miss() -> bool {
    true
}

/// Indexes a machine's states to borrow them in the way of `Mode`, which is `Shared` or `Exclusive`.
pub struct Access<Mode>(PhantomData<Mode>);

/// The mode beside a shared borrow of the machine.
pub struct Shared;

/// The mode otherwise.
pub struct Exclusive;

/// A way to borrow a machine's states.
pub trait Mode {
    /// The states as a slice or an array, whose [`Reach`] takes `&self` or `&mut self`.
    type Wrapped<States>: ?Sized;
    /// `Shared` if both modes are.
    type And<Other: Mode>: Mode;
    /// `Shared` if either mode is.
    type Or<Other: Mode>: Mode;

    /// The states, wrapped.
    fn wrap<States>(states: &States) -> &Self::Wrapped<States>;
    /// The states, wrapped.
    fn wrap_mut<States>(states: &mut States) -> &mut Self::Wrapped<States>;
}

impl Mode for Shared {
    type Wrapped<States> = [States];
    type And<Other: Mode> = Other;
    type Or<Other: Mode> = Self;

    #[inline(always)]
    fn wrap<States>(states: &States) -> &[States] {
        core::slice::from_ref(states)
    }

    #[inline(always)]
    fn wrap_mut<States>(states: &mut States) -> &mut [States] {
        core::slice::from_mut(states)
    }
}

impl Mode for Exclusive {
    type Wrapped<States> = [States; 1];
    type And<Other: Mode> = Self;
    type Or<Other: Mode> = Other;

    #[inline(always)]
    fn wrap<States>(states: &States) -> &[States; 1] {
        core::array::from_ref(states)
    }

    #[inline(always)]
    fn wrap_mut<States>(states: &mut States) -> &mut [States; 1] {
        core::array::from_mut(states)
    }
}

/// Gives the states back from a [`Mode::Wrapped`].
pub trait Reach {
    /// A reference to them.
    type States;

    /// The states.
    fn fsm_reach(self) -> Self::States;
}

impl<'a, States> Reach for &'a [States] {
    type States = &'a States;

    #[inline(always)]
    fn fsm_reach(self) -> &'a States {
        &self[0]
    }
}

impl<'a, States> Reach for &'a mut [States; 1] {
    type States = &'a mut States;

    #[inline(always)]
    fn fsm_reach(self) -> &'a mut States {
        &mut self[0]
    }
}

impl<M: Mode> Access<M> {
    /// The access whose mode is inferred.
    pub const INFERRED: Self = Self(PhantomData);

    /// Shared if both are.
    pub fn and<Other: Mode>(self, _: Access<Other>) -> Access<M::And<Other>> {
        Access::INFERRED
    }

    /// Shared if either is.
    pub fn or<Other: Mode>(self, _: Access<Other>) -> Access<M::Or<Other>> {
        Access::INFERRED
    }
}

/// The types that count as shared borrows.
pub trait SharedBorrow {}

impl<T: ?Sized> SharedBorrow for &T {}
impl<T: ?Sized> SharedBorrow for Ref<'_, T> {}
impl<T: ?Sized> SharedBorrow for RefMut<'_, T> {}
impl<T: ?Sized, Kind> SharedBorrow for Uncopied<T, Kind> {}
impl<T: SharedBorrow> SharedBorrow for Option<T> {}
impl<T: SharedBorrow, E> SharedBorrow for Result<T, E> {}
impl<A, B: SharedBorrow> SharedBorrow for (A, B) {}
impl SharedBorrow for Bytes<'_> {}
impl SharedBorrow for CharIndices<'_> {}
impl SharedBorrow for Chars<'_> {}

/// Finds the access that is possible beside a `T`: first by the type itself, and then by its items.
pub struct Beside<T: ?Sized>(BesideItems<T>);

/// The second step of [`Beside`].
pub struct BesideItems<T: ?Sized>(PhantomData<T>);

/// The last step of [`Beside`].
pub struct BesideNothing;

/// Looks at a value's type.
pub fn beside<T: ?Sized>(_: &T) -> Beside<T> {
    Beside(BesideItems(PhantomData))
}

/// The same as [`Beside`], for a value that is made from a borrow: an iterator is taken to hold on to that.
pub struct BesideAdapter<T: ?Sized>(Beside<T>);

/// Looks at such a value's type.
pub fn beside_adapter<T: ?Sized>(value: &T) -> BesideAdapter<T> {
    BesideAdapter(beside(value))
}

impl<T: Iterator> BesideAdapter<T> {
    /// The access beside an iterator.
    pub fn fsm_access(&self) -> Access<Shared> {
        Access::INFERRED
    }
}

impl<T: ?Sized> Deref for BesideAdapter<T> {
    type Target = Beside<T>;

    fn deref(&self) -> &Beside<T> {
        &self.0
    }
}

impl<T: SharedBorrow> Beside<T> {
    /// The access beside a borrow.
    pub fn fsm_access(&self) -> Access<Shared> {
        Access::INFERRED
    }
}

impl<T: IntoIterator<Item: SharedBorrow>> BesideItems<T> {
    /// The access beside an iterator or a collection of borrows.
    pub fn fsm_access(&self) -> Access<Shared> {
        Access::INFERRED
    }
}

impl BesideNothing {
    /// The access beside any other value.
    pub fn fsm_access(&self) -> Access<Exclusive> {
        Access::INFERRED
    }
}

impl<T: ?Sized> Deref for Beside<T> {
    type Target = BesideItems<T>;

    fn deref(&self) -> &BesideItems<T> {
        &self.0
    }
}

impl<T: ?Sized> Deref for BesideItems<T> {
    type Target = BesideNothing;

    fn deref(&self) -> &BesideNothing {
        &BesideNothing
    }
}
