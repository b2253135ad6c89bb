//! The receiver of a method call on a field, which is borrowed only after the arguments are computed.
//!
//! Plain Rust reads a receiver that is passed by value before them. To do the same, the call needs to know whether the
//! arguments change the field, and whether the method does. Each of those is a [`Verdict`].

use core::marker::PhantomData;
use core::ops::{Deref, Index, IndexMut};

use crate::engine::faults::not_active;

/// The type of an integer literal that has indexed a [`Watch`].
///
/// A mutable use needs `IndexMut`, which makes it [`Changed`]. Otherwise it falls back to `i32`, as any literal does.
pub trait Verdict: Copy {
    /// Whether there was a mutable use.
    const IS_CHANGED: bool;
    /// When a value behind a pointer is read, if this is the verdict on the arguments.
    type Read<Method: Verdict>;
    /// The same after arguments that change it, if this is the verdict on the method.
    type ReadAfterChange;
}

/// The verdict after a mutable use.
pub type Changed = u8;

impl Verdict for Changed {
    const IS_CHANGED: bool = true;
    type Read<Method: Verdict> = Method::ReadAfterChange;
    // A method that takes `&mut self` gets no value that could be out of date.
    type ReadAfterChange = InTime;
}

impl Verdict for i32 {
    const IS_CHANGED: bool = false;
    type Read<Method: Verdict> = InTime;
    type ReadAfterChange = TooLate;
}

/// A read that gives what it would in plain Rust.
pub struct InTime;

/// One that may not.
pub struct TooLate;

/// Refuses a read that is [`TooLate`].
#[diagnostic::on_unimplemented(
    message = "this method's receiver lies behind a pointer in a state's field, which its arguments may change",
    label = "this would read the receiver after its arguments",
    note = "put the receiver's value or the arguments in a local first"
)]
pub trait IsInTime {}

#[diagnostic::do_not_recommend]
impl IsInTime for InTime {}

/// Stands for a `T` in code that never runs, and gives a [`Verdict`] on how that code uses it.
pub struct Watch<T>(PhantomData<T>);

/// A `Watch` for the type of a value. It borrows nothing.
pub fn watch<'a, T>(_: &T) -> &'a mut Watch<T> {
    not_active()
}

impl<T, V> Index<V> for Watch<T> {
    type Output = T;

    fn index(&self, _: V) -> &T {
        not_active()
    }
}

impl<T> IndexMut<Changed> for Watch<T> {
    fn index_mut(&mut self, _: Changed) -> &mut T {
        not_active()
    }
}

/// Finds out what can be kept of a receiver: by its type, then by what that points to.
pub struct Peek<'a, T: ?Sized>(&'a T, PeekAtTarget<T>);

/// The second step of [`Peek`].
pub struct PeekAtTarget<T: ?Sized>(PeekFurther<T>);

/// The third step of [`Peek`].
pub struct PeekFurther<T: ?Sized>(Uncopied<T, Direct>);

/// Looks at a receiver, before the arguments are computed.
#[inline(always)]
pub fn peek<T: ?Sized>(receiver: &T) -> Peek<'_, T> {
    Peek(receiver, PeekAtTarget(PeekFurther(Uncopied(PhantomData, PhantomData))))
}

impl<T: Copy> Peek<'_, T> {
    /// The receiver as it is now.
    #[inline(always)]
    pub fn fsm_receiver(&self) -> EarlyCopy<T> {
        EarlyCopy(*self.0)
    }
}

impl<T: ?Sized + Deref<Target: Copy>> PeekAtTarget<T> {
    /// Nothing of a pointer to a value that can be passed as a copy.
    #[inline(always)]
    pub fn fsm_receiver(&self) -> Uncopied<T, Pointer> {
        Uncopied(PhantomData, PhantomData)
    }
}

impl<T: ?Sized + Deref<Target: Deref>> PeekFurther<T> {
    /// Nothing of a pointer to a pointer, which may lead to such a value.
    #[inline(always)]
    pub fn fsm_receiver(&self) -> Uncopied<T, Pointer> {
        Uncopied(PhantomData, PhantomData)
    }
}

impl<T: ?Sized> Uncopied<T, Direct> {
    /// Nothing of any other receiver.
    #[inline(always)]
    pub fn fsm_receiver(&self) -> Self {
        Self(PhantomData, PhantomData)
    }
}

impl<T: ?Sized> Deref for Peek<'_, T> {
    type Target = PeekAtTarget<T>;

    #[inline(always)]
    fn deref(&self) -> &PeekAtTarget<T> {
        &self.1
    }
}

impl<T: ?Sized> Deref for PeekAtTarget<T> {
    type Target = PeekFurther<T>;

    #[inline(always)]
    fn deref(&self) -> &PeekFurther<T> {
        &self.0
    }
}

impl<T: ?Sized> Deref for PeekFurther<T> {
    type Target = Uncopied<T, Direct>;

    #[inline(always)]
    fn deref(&self) -> &Uncopied<T, Direct> {
        &self.0
    }
}

/// A receiver as it was before the arguments.
pub struct EarlyCopy<T>(T);

impl<T> EarlyCopy<T> {
    /// Whether the method must be called on the copy, and not on the field.
    #[inline(always)]
    pub fn is_needed<Arguments: Verdict, Method: Verdict>(&self, _: Arguments, _: Method) -> bool {
        Arguments::IS_CHANGED && !Method::IS_CHANGED
    }

    /// The copy.
    #[inline(always)]
    pub fn place(&mut self) -> &mut T {
        &mut self.0
    }
}

/// Stands for [`EarlyCopy`] where the receiver is not `Copy`. Its kind is [`Direct`] or [`Pointer`].
pub struct Uncopied<T: ?Sized, Kind>(PhantomData<Kind>, PhantomData<T>);

/// A receiver that a method can only borrow, which is as good after the arguments as before.
pub struct Direct;

/// A receiver such as a `Box<u32>`, behind which a method may find a value to copy.
pub struct Pointer;

impl<T: ?Sized> Uncopied<T, Direct> {
    /// There is no copy.
    #[inline(always)]
    pub fn is_needed(&self, _: impl Verdict, _: impl Verdict) -> bool {
        false
    }
}

impl<T: ?Sized> Uncopied<T, Pointer> {
    /// There is no copy, so this does not compile if one is needed.
    #[inline(always)]
    pub fn is_needed<Arguments: Verdict, Method: Verdict>(&self, _: Arguments, _: Method) -> bool
    where
        Arguments::Read<Method>: IsInTime,
    {
        false
    }
}

impl<T: ?Sized, Kind> Uncopied<T, Kind> {
    /// Never runs. It borrows nothing, so the method's result may live as long as the field does.
    pub fn place<'a>(&self) -> &'a mut T {
        not_active()
    }
}
