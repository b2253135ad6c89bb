//! The tree of states. States are numbered in source order, so a state's descendants are a range.

use super::usage::Usage;
use crate::chart::State;

/// The fieldless enum that names a machine's states.
pub trait States: Copy + Eq + 'static {
    /// Whether any state takes arguments.
    type Arguments: Usage;
    /// Whether any body says `stack;`.
    type Stacks: Usage;

    /// The machine's name, for messages.
    const MACHINE: &'static str;
    /// Every state.
    const VALUES: &'static [Self];
    /// Every state's place in the tree.
    const NODES: &'static [State];

    /// The machine's chart, and where it is written.
    #[cfg(feature = "inspect")]
    fn source() -> &'static crate::probe::Source;

    /// The position in source order.
    fn position(self) -> usize;

    /// The state's place in the tree.
    #[inline]
    fn node(self) -> &'static State {
        &Self::NODES[self.position()]
    }

    /// The state that this one is written in.
    #[inline]
    fn parent(self) -> Option<Self> {
        self.node().parent.map(|parent| Self::VALUES[parent])
    }
}

/// Whether `inner` is `outer` or lies inside it.
#[inline]
pub fn contains<S: States>(outer: S, inner: S) -> bool {
    outer.position() <= inner.position() && inner.position() < outer.node().end
}

/// `state` and the states around it.
#[inline]
pub(crate) fn outwards<S: States>(state: S) -> impl Iterator<Item = S> {
    core::iter::successors(Some(state), |state| state.parent())
}

/// A place that holds one active state at a time, as the range of all states that can be active in it.
///
/// The children of a state share a slot, and each region has its own. A transition replaces one slot's content.
/// The machine itself has the number 0 here and its states count from 1, so no two slots have the same `first`.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    /// The number of its first state, by which generated code knows it.
    pub first: u16,
    pub(crate) end: u16,
}

impl Slot {
    /// The slot that holds all others.
    pub(crate) const TOP: Self = Self { first: 0, end: u16::MAX };

    /// The slot that `state` sits in.
    #[inline]
    pub(crate) fn of<S: States>(state: S) -> Self {
        let node = state.node();
        let (first, end) = match node.parent {
            _ if node.is_region => (state.position(), node.end),
            Some(parent) => (parent + 1, S::NODES[parent].end),
            None => return Self::TOP,
        };
        Self { first: first as u16 + 1, end: end as u16 + 1 }
    }

    /// The slot of the children of `state`, which has no regions.
    #[inline]
    pub fn inside<S: States>(state: S) -> Self {
        Self { first: state.position() as u16 + 2, end: state.node().end as u16 + 1 }
    }

    #[inline]
    pub(crate) fn holds<S: States>(self, state: S) -> bool {
        let number = state.position() as u16 + 1;
        self.first <= number && number < self.end
    }

    /// Whether it holds any state from `first` to `last`.
    pub(crate) fn reaches<S: States>(self, first: S, last: S) -> bool {
        self.overlaps(Self { first: first.position() as u16 + 1, end: last.position() as u16 + 2 })
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.first < other.end && other.first < self.end
    }
}

/// Whether entering `target` leaves `state`, given that `state` is active.
pub(crate) fn is_left_for<S: States>(state: S, target: S) -> bool {
    if contains(target, state) {
        return true;
    }
    if contains(state, target) {
        return false;
    }
    let mut branch = target;
    while let Some(parent) = branch.parent().filter(|parent| !contains(*parent, state)) {
        branch = parent;
    }
    !branch.node().is_region
}
