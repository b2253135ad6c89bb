//! The suspended states of a body with `stack;`, as the machine stores them.

use super::target::Stacking;

/// Whole contents of a slot, bottom first and without gaps. The active content is above them, in the slot itself.
///
/// No state is there twice, so `N` is one less than the number of states in the slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect), reflect(where T: bevy_reflect::FromReflect))]
pub struct Stack<T, const N: usize>(
    #[cfg_attr(feature = "bevy", reflect(clone = "copy_by_reflection"))] [Option<T>; N],
);

/// Bevy cannot clone an array by reflection, and the states' fields need not be `Clone`.
#[cfg(feature = "bevy")]
pub(super) fn copy_by_reflection<T: bevy_reflect::FromReflect, const N: usize>(
    contents: &[Option<T>; N],
) -> [Option<T>; N] {
    contents.each_ref().map(|content| {
        let content = content.as_ref()?;
        content.reflect_clone().ok().and_then(|clone| clone.take().ok()).or_else(|| T::from_reflect(content))
    })
}

impl<T, const N: usize> Default for Stack<T, N> {
    #[inline]
    fn default() -> Self {
        Self([const { None }; N])
    }
}

impl<T, const N: usize> Stack<T, N> {
    /// The suspended contents, from the bottom.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map_while(Option::as_ref)
    }

    /// The same, to change.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map_while(Option::as_mut)
    }

    /// The content at `height`.
    #[inline]
    pub fn get(&self, height: usize) -> Option<&T> {
        self.0.get(height)?.as_ref()
    }

    /// Whether any content `is_wanted`.
    #[inline]
    pub fn has(&self, is_wanted: impl Fn(&T) -> bool) -> bool {
        self.iter().any(is_wanted)
    }

    /// The content that `is_wanted`, or else `active`.
    #[inline]
    pub fn find<'a>(&'a self, active: &'a T, is_wanted: impl Fn(&T) -> bool) -> &'a T {
        self.iter().find(|content| is_wanted(content)).unwrap_or(active)
    }

    /// The same, to change.
    #[inline]
    pub fn find_mut<'a>(&'a mut self, active: &'a mut T, is_wanted: impl Fn(&T) -> bool) -> &'a mut T {
        self.iter_mut().find(|content| is_wanted(content)).unwrap_or(active)
    }

    /// Puts on a content whose state is not there yet.
    #[inline]
    pub fn push(&mut self, content: T) {
        self.0[self.iter().count()] = Some(content);
    }

    /// Takes off the top content.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.0.iter_mut().rev().find_map(Option::take)
    }

    /// Exchanges `active` and the content at `height`.
    #[inline]
    pub fn swap(&mut self, height: usize, active: &mut T) {
        if let Some(Some(content)) = self.0.get_mut(height) {
            core::mem::swap(content, active);
        }
    }

    /// Suspends the content that was active, or passes it to `leave` with those that are left beneath it.
    ///
    /// The result is what `leave` made of them, from the top down, for the caller to drop once the slot is whole.
    #[inline]
    pub fn give_way<Left>(
        &mut self,
        old: T,
        stacking: Stacking,
        mut leave: impl FnMut(T) -> Left,
    ) -> Option<(Left, [Option<Left>; N])> {
        let Stacking::Keep(kept) = stacking else {
            self.push(old);
            return None;
        };
        let top = leave(old);
        let beneath = |from_top| self.0[usize::from(kept)..].iter_mut().rev().nth(from_top)?.take().map(&mut leave);
        Some((top, core::array::from_fn(beneath)))
    }
}
