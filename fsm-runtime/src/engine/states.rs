//! The tree of states. States are numbered in source order, so a state's descendants are a range.

use crate::chart::State;

/// The fieldless enum that names a machine's states.
pub trait States: Copy + Eq + 'static {
    /// The machine's name, for messages.
    const MACHINE: &'static str;
    /// Every state.
    const VALUES: &'static [Self];
    /// Every state's place in the tree.
    const NODES: &'static [State];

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
    (outer.position()..outer.node().end).contains(&inner.position())
}

/// The value whose name is `wanted`.
pub fn find_name<T: Copy>(all: &[T], name: fn(T) -> &'static str, wanted: &str) -> Option<T> {
    all.iter().copied().find(|value| name(*value) == wanted)
}

/// A place that holds one active state at a time, as the range of all states that can be active in it.
///
/// The children of a state share a slot, and each region has its own. A transition replaces one slot's content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub usize, pub usize);

impl Slot {
    #[inline]
    pub(crate) fn whole<S: States>() -> Self {
        Self(0, S::NODES.len())
    }

    /// The slot that `state` sits in.
    #[inline]
    pub(crate) fn of<S: States>(state: S) -> Self {
        let node = state.node();
        match node.parent {
            _ if node.is_region => Self(state.position(), node.end),
            Some(parent) => Self(parent + 1, S::NODES[parent].end),
            None => Self::whole::<S>(),
        }
    }

    #[inline]
    pub(crate) fn holds<S: States>(self, state: S) -> bool {
        (self.0..self.1).contains(&state.position())
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 < other.1 && other.0 < self.1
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
