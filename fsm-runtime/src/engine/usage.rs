//! Lets a request that a machine never makes take no room in its queue.

use core::convert::Infallible;

/// Whether a machine uses a part of the language, as a type.
pub trait Usage: Copy {
    /// The same as a value.
    const IS_USED: bool;
    /// `T`, or a type without values.
    type Of<T: Copy>: Copy;

    /// Stores a value for the part.
    fn wrap<T: Copy>(value: T) -> Self::Of<T>;

    /// Gives it back.
    fn unwrap<T: Copy>(value: Self::Of<T>) -> T;
}

/// The machine has the part.
#[derive(Clone, Copy)]
pub enum Used {}

impl Usage for Used {
    const IS_USED: bool = true;
    type Of<T: Copy> = T;

    #[inline(always)]
    fn wrap<T: Copy>(value: T) -> T {
        value
    }

    #[inline(always)]
    fn unwrap<T: Copy>(value: T) -> T {
        value
    }
}

/// The machine lacks the part.
#[derive(Clone, Copy)]
pub enum Unused {}

impl Usage for Unused {
    const IS_USED: bool = false;
    type Of<T: Copy> = Infallible;

    fn wrap<T: Copy>(_: T) -> Infallible {
        unreachable!("the macro generates no such request")
    }

    #[inline(always)]
    fn unwrap<T: Copy>(value: Infallible) -> T {
        match value {}
    }
}
