//! The list that moves to the heap when it is full.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use core::borrow::{Borrow, BorrowMut};

use super::list::{Fixed, List};

/// `N` places, until more are needed. Then it moves to the heap and stays there, so that it allocates only as it grows.
///
/// `Heap` is a `VecDeque`: [boxed](Boxed), which is smaller, unless it must be reflected.
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where T: bevy_reflect::FromReflect))]
pub enum Growing<T, Heap, const N: usize> {
    /// It has never had more than fit.
    InPlace(Fixed<T, N>),
    /// It has.
    OnHeap(Heap),
}

impl<T, Heap: BorrowMut<VecDeque<T>> + From<VecDeque<T>>, const N: usize> Growing<T, Heap, N> {
    #[cold]
    fn move_to_heap(&mut self, last: T) {
        let items: VecDeque<T> = core::iter::from_fn(|| self.remove(0)).chain([last]).collect();
        *self = Self::OnHeap(items.into());
    }
}

impl<T, Heap: BorrowMut<VecDeque<T>> + From<VecDeque<T>>, const N: usize> List for Growing<T, Heap, N> {
    type Item = T;

    const CAPACITY: Option<usize> = None;
    const EMPTY: Self = Self::InPlace(Fixed::EMPTY);

    #[inline(always)]
    fn len(&self) -> usize {
        match self {
            Self::InPlace(places) => places.len(),
            Self::OnHeap(heap) => heap.borrow().len(),
        }
    }

    #[inline]
    fn get(&self, position: usize) -> Option<&T> {
        match self {
            Self::InPlace(places) => places.get(position),
            Self::OnHeap(heap) => heap.borrow().get(position),
        }
    }

    #[inline]
    fn get_mut(&mut self, position: usize) -> Option<&mut T> {
        match self {
            Self::InPlace(places) => places.get_mut(position),
            Self::OnHeap(heap) => heap.borrow_mut().get_mut(position),
        }
    }

    #[inline]
    fn push(&mut self, item: T) -> Result<(), T> {
        match self {
            Self::InPlace(places) => places.push(item).unwrap_or_else(|item| self.move_to_heap(item)),
            Self::OnHeap(heap) => heap.borrow_mut().push_back(item),
        }
        Ok(())
    }

    #[inline]
    fn remove(&mut self, position: usize) -> Option<T> {
        match self {
            Self::InPlace(places) => places.remove(position),
            Self::OnHeap(heap) => heap.borrow_mut().remove(position),
        }
    }
}

/// A box that asks for no more alignment than the numbers around it, which spares a machine much padding.
#[repr(Rust, packed(4))]
pub struct Boxed<T>(Box<T>);

impl<T> From<T> for Boxed<T> {
    fn from(value: T) -> Self {
        Self(Box::new(value))
    }
}

#[allow(clippy::explicit_auto_deref, reason = "a reference to the box itself would not be aligned")]
impl<T> Borrow<T> for Boxed<T> {
    #[inline(always)]
    fn borrow(&self) -> &T {
        &*self.0
    }
}

#[allow(clippy::explicit_auto_deref, reason = "as above")]
impl<T> BorrowMut<T> for Boxed<T> {
    #[inline(always)]
    fn borrow_mut(&mut self) -> &mut T {
        &mut *self.0
    }
}
