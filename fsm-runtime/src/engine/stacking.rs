//! What a transition does to the stack of the slot that it replaces.

use core::marker::PhantomData;

use super::active::is;
use super::machine::Machine;
use super::states::{Slot, States, outwards};
use super::target::{PopFrom, Stacking};

impl Stacking {
    /// The effect of entering `target` by way of `slot`.
    #[inline(always)]
    pub(crate) fn of<M: Machine<Cx>, Cx>(machine: &M, slot: Slot, target: M::State, is_push: bool) -> Self {
        if !M::HAS_STACK || machine.fsm_stacked(slot, 0).is_none() && !is_push {
            return Self::NONE;
        }
        let mut height = 0;
        let is_push = is_push && Slot::of(target).first == slot.first;
        while let Some(suspended) = machine.fsm_stacked(slot, height.into()) {
            if is_push && suspended == target {
                return Self::Keep(height);
            }
            height += 1;
        }
        let child = outwards(target).take_while(|state| slot.holds(*state)).last();
        match child {
            Some(child) if is(machine, child) => Self::Keep(height),
            _ if is_push && has_stack::<M, Cx>(target.parent()) => Self::Push,
            _ => Self::NONE,
        }
    }
}

fn has_stack<M: Machine<Cx>, Cx>(body: Option<M::State>) -> bool {
    body.map_or(M::HAS_OWN_STACK, |state| state.node().has_stack)
}

/// The suspended states of `slot`, from the bottom.
fn suspended<M: Machine<Cx>, Cx>(machine: &M, slot: Slot) -> impl Iterator<Item = M::State> {
    (0..).map_while(move |height| machine.fsm_stacked(slot, height))
}

/// The nearest active stack that has something suspended, and the state that a `pop` would resume there.
pub(crate) fn to_resume<M: Machine<Cx>, Cx>(machine: &M, from: PopFrom<M::State>) -> Option<(Slot, M::State)> {
    let innermost = if let PopFrom::Body(body) = from { body } else { Some(machine.fsm_leaf()) };
    let bodies = innermost.into_iter().flat_map(outwards).filter(|state| state.node().has_stack);
    let mut slots = bodies.map(Slot::inside).chain([Slot::TOP]);
    slots.find_map(|slot| Some((slot, suspended(machine, slot).last()?)))
}

/// Whether a `pop` in `body` has anything to resume.
#[inline]
pub fn can_pop<M: Machine<Cx>, Cx>(machine: &M, body: Option<M::State>) -> bool {
    to_resume(machine, PopFrom::Body(body)).is_some()
}

/// Runs `on_exit` for the suspended states of `slot` from the top down, but for the lowest `kept`.
pub fn exit_suspended<M: Machine<Cx>, Cx>(machine: &mut M, slot: Slot, kept: u16, to: M::State, cx: &mut Cx) {
    for height in (kept.into()..suspended(machine, slot).count()).rev() {
        // A state's code finds its fields among the active ones.
        machine.fsm_swap(slot, height);
        let swapped = Swapped { machine, slot, height, context: PhantomData };
        swapped.machine.fsm_exit(slot, to, cx);
    }
}

/// Puts a suspended state back in its place, also after a panic.
struct Swapped<'m, M: Machine<Cx>, Cx> {
    machine: &'m mut M,
    slot: Slot,
    height: usize,
    context: PhantomData<Cx>,
}

impl<M: Machine<Cx>, Cx> Drop for Swapped<'_, M, Cx> {
    fn drop(&mut self) {
        self.machine.fsm_swap(self.slot, self.height);
    }
}
