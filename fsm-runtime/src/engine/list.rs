//! The lists in which requests and buffered events wait.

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
