//! The lists in which requests and buffered events wait.

#[cfg(feature = "alloc")]
use {alloc::collections::VecDeque, core::borrow::BorrowMut};

/// Items in the order that they came. Adding one, and taking out the first or the last, take constant time.
pub trait List {
    /// One of them.
    type Item;

    /// How many fit. `None` if it grows.
    const CAPACITY: Option<usize>;
    /// No items.
    const EMPTY: Self;

    /// How many there are.
    fn len(&self) -> usize;

    /// Whether there are none.
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at `position`.
    fn get(&self, position: usize) -> Option<&Self::Item>;

    /// The same, to change.
    fn get_mut(&mut self, position: usize) -> Option<&mut Self::Item>;

    /// Adds `item` at the end.
    ///
    /// # Errors
    /// Gives it back if there is no room.
    fn push(&mut self, item: Self::Item) -> Result<(), Self::Item>;

    /// Takes out the item at `position`.
    fn remove(&mut self, position: usize) -> Option<Self::Item>;

    /// All of them, in order.
    fn iter(&self) -> impl DoubleEndedIterator<Item = &Self::Item> {
        (0..self.len()).filter_map(|position| self.get(position))
    }
}

/// A ring of `N` places.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where T: bevy_reflect::FromReflect))]
pub struct Fixed<T, const N: usize> {
    #[cfg_attr(feature = "bevy", reflect(clone = "super::stack::copy_by_reflection"))]
    places: [Option<T>; N],
    first: u16,
    len: u16,
}

impl<T, const N: usize> Fixed<T, N> {
    /// The place of a position that is at most `N`.
    #[inline(always)]
    fn place(&self, position: usize) -> usize {
        let place = usize::from(self.first) + position;
        if place < N { place } else { place - N }
    }
}

impl<T, const N: usize> List for Fixed<T, N> {
    type Item = T;

    const CAPACITY: Option<usize> = Some(N);
    const EMPTY: Self = Self { places: [const { None }; N], first: 0, len: 0 };

    #[inline(always)]
    fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    fn get(&self, position: usize) -> Option<&T> {
        if position < self.len() { self.places[self.place(position)].as_ref() } else { None }
    }

    #[inline]
    fn get_mut(&mut self, position: usize) -> Option<&mut T> {
        if position < self.len() { self.places[self.place(position)].as_mut() } else { None }
    }

    #[inline]
    fn push(&mut self, item: T) -> Result<(), T> {
        if self.len() == N {
            return Err(item);
        }
        self.places[self.place(self.len())] = Some(item);
        self.len += 1;
        Ok(())
    }

    #[inline]
    fn remove(&mut self, position: usize) -> Option<T> {
        if position >= self.len() {
            return None;
        }
        let item = self.places[self.place(position)].take();
        self.len -= 1;
        if position == 0 {
            self.first = self.place(1) as u16;
        } else {
            for gap in position..self.len() {
                let (gap, next) = (self.place(gap), self.place(gap + 1));
                self.places.swap(gap, next);
            }
        }
        item
    }
}

/// `N` places, until more are needed. Then it moves to the heap and stays there, so that it allocates only as it grows.
///
/// `Heap` is a `VecDeque`: in a box, which is smaller, unless it must be reflected.
#[cfg(feature = "alloc")]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where T: bevy_reflect::FromReflect))]
pub struct Growing<T, Heap, const N: usize> {
    in_place: Fixed<T, N>,
    on_heap: Option<Heap>,
}

#[cfg(feature = "alloc")]
impl<T, Heap: BorrowMut<VecDeque<T>> + Default, const N: usize> Growing<T, Heap, N> {
    #[inline(always)]
    fn heap(&self) -> Option<&VecDeque<T>> {
        if let Some(heap) = &self.on_heap { Some(heap.borrow()) } else { None }
    }

    #[inline(always)]
    fn heap_mut(heap: &mut Option<Heap>) -> Option<&mut VecDeque<T>> {
        if let Some(heap) = heap { Some(heap.borrow_mut()) } else { None }
    }

    #[cold]
    fn push_on_heap(&mut self, item: T) {
        let heap = self.on_heap.get_or_insert_default().borrow_mut();
        heap.extend(core::iter::from_fn(|| self.in_place.remove(0)));
        heap.push_back(item);
    }
}

#[cfg(feature = "alloc")]
impl<T, Heap: BorrowMut<VecDeque<T>> + Default, const N: usize> List for Growing<T, Heap, N> {
    type Item = T;

    const CAPACITY: Option<usize> = None;
    const EMPTY: Self = Self { in_place: Fixed::EMPTY, on_heap: None };

    #[inline(always)]
    fn len(&self) -> usize {
        if let Some(heap) = self.heap() { heap.len() } else { self.in_place.len() }
    }

    #[inline]
    fn get(&self, position: usize) -> Option<&T> {
        if let Some(heap) = self.heap() { heap.get(position) } else { self.in_place.get(position) }
    }

    #[inline]
    fn get_mut(&mut self, position: usize) -> Option<&mut T> {
        if let Some(heap) = Self::heap_mut(&mut self.on_heap) {
            heap.get_mut(position)
        } else {
            self.in_place.get_mut(position)
        }
    }

    #[inline]
    fn push(&mut self, item: T) -> Result<(), T> {
        if self.on_heap.is_none() && self.in_place.len() < N {
            return self.in_place.push(item);
        }
        self.push_on_heap(item);
        Ok(())
    }

    #[inline]
    fn remove(&mut self, position: usize) -> Option<T> {
        if let Some(heap) = Self::heap_mut(&mut self.on_heap) {
            heap.remove(position)
        } else {
            self.in_place.remove(position)
        }
    }
}
