//! Works out what to announce: the way from the states that an entity last heard of to those of its machine.

use alloc::collections::VecDeque;

use super::bevy_ecs::entity::Entity;
use super::entity::{Machine, Seen};
use crate::Change;
use crate::ecs::components::set::Set;
use crate::ecs::trail::{Provenance, Trail};

/// Something to tell the observers, or `DespawnOnExit`.
#[derive(Clone, Copy)]
pub(super) enum Note<State> {
    Change(Change<State>),
    /// The machine has come in this state, and has not entered it here.
    Restored(State),
    /// The state has come and gone between two syncs, and there is no journal.
    Passed(State),
}

/// Notes that wait, each with the entity of its machine.
pub(super) type Notes<State> = VecDeque<(Entity, Note<State>)>;

/// The states that last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Status<S> {
    pub active: S,
    pub suspended: S,
}

impl<S: Set> Status<S> {
    pub const NONE: Self = Self { active: S::EMPTY, suspended: S::EMPTY };

    /// A machine has entered no state until it starts.
    #[inline]
    pub fn of<M: Machine<States = S>>(machine: &M) -> Self {
        let mut status = Self::NONE;
        if !machine.fsm_has_started() {
            return status;
        }
        machine.fsm_innermost(|innermost| {
            let mut next = Some(M::fsm_position(innermost));
            while let Some(position) = next {
                status.active.put(position, true);
                next = M::describe(M::STATES[position]).parent;
            }
        });
        if M::HAS_STACK {
            for (position, state) in M::STATES.iter().enumerate() {
                status.suspended.put(position, machine.fsm_is_suspended(*state));
            }
        }
        status
    }

    #[inline]
    pub fn lasting(self) -> S {
        self.active.or(self.suspended)
    }

    fn set(&mut self, position: usize, is_active: bool, is_suspended: bool) {
        self.active.put(position, is_active);
        self.suspended.put(position, is_suspended);
    }
}

/// Gives `tell` what has happened since the last call, and brings `seen` up to date. Without `tell`, nobody listens.
#[inline]
pub(super) fn take<M: Machine>(
    machine: &mut M,
    seen: &mut Seen<M>,
    round: u32,
    tell: Option<impl FnMut(Note<M::State>)>,
) {
    let now = Status::of(machine);
    let before = core::mem::replace(&mut seen.status, now);
    let has_started = machine.fsm_has_started();
    let trail = machine.fsm_trail_mut().map(|trail| {
        let taken = trail.take();
        if !has_started {
            *trail = Trail::of(Provenance::New);
        }
        taken
    });
    let (provenance, left) = trail.unwrap_or((Provenance::Synced, Set::EMPTY));
    let is_new = provenance == Provenance::New;
    let ended = if is_new { before.lasting() } else { before.lasting().without(now.lasting()) };
    if core::mem::replace(&mut seen.round, round) != round {
        seen.left_lately = Set::EMPTY;
        // A machine that only gets events may never be looked at by the sync of all.
        machine.fsm_journal().into_iter().for_each(|journal| journal.forget_announced());
    }
    seen.left_lately = seen.left_lately.or(left).or(ended);
    let journal = machine.fsm_journal().map(|journal| journal.announce());
    let Some(mut tell) = tell else { return };
    let renewed = if is_new { Set::FULL } else { M::States::EMPTY };
    if let Some(journal) = journal {
        let (start, later) = rewind::<M>(now, journal, before);
        tell_difference::<M>(before, start, renewed, !is_new, &mut tell);
        return later.iter().for_each(|change| tell(Note::Change(*change)));
    }
    // A step leaves a trail of each state that it ends.
    let is_copy = trail.is_some() && (before == Status::NONE || ended.without(left) != Set::EMPTY);
    let is_restored = provenance == Provenance::Restored || is_copy && !is_new;
    left.without(before.lasting()).members().for_each(|position| tell(Note::Passed(M::STATES[position])));
    tell_difference::<M>(before, now, renewed.or(left), is_restored, &mut tell);
}

/// The states of a machine before the changes in its `journal`, with the changes since. Its start is not one of them.
fn rewind<M: Machine>(
    now: Status<M::States>,
    journal: &[Change<M::State>],
    announced: Status<M::States>,
) -> (Status<M::States>, &[Change<M::State>]) {
    let first_entries = journal.iter().take_while(|change| matches!(change, Change::Entered(_))).count();
    let later = &journal[first_entries..];
    let mut start = now;
    for change in later.iter().rev() {
        let position = M::fsm_position(change.state());
        let was_suspended = announced.suspended.has(position);
        match change {
            Change::Entered(_) => start.set(position, false, false),
            Change::Exited(_) => start.set(position, !was_suspended, was_suspended),
            Change::Suspended(_) => start.set(position, true, false),
            Change::Resumed(_) => start.set(position, false, true),
        }
    }
    (start, later)
}

/// Tells of the changes that lead `from` some states `to` others, as hooks would run. The `renewed` ones end anyway.
pub(super) fn tell_difference<M: Machine>(
    from: Status<M::States>,
    to: Status<M::States>,
    renewed: M::States,
    is_restored: bool,
    tell: &mut impl FnMut(Note<M::State>),
) {
    let state = |position: usize| M::STATES[position];
    let staying = from.lasting().and(to.lasting()).without(renewed);
    let ending = from.lasting().without(staying);
    let coming = to.lasting().without(staying);
    let resuming = staying.and(from.suspended).and(to.active);
    let suspending = staying.and(from.active).and(to.suspended);

    // What lies deeper in a stack is left last, and entered first.
    let deep_before = with_ancestors::<M>(from.suspended);
    for position in ending.without(deep_before).members().rev().chain(ending.and(deep_before).members().rev()) {
        tell(Note::Change(Change::Exited(state(position))));
    }
    let deep = with_ancestors::<M>(to.suspended);
    let appear = |states: M::States, tell: &mut dyn FnMut(Note<M::State>)| {
        states.members().for_each(|position| match state(position) {
            state if resuming.has(position) => tell(Note::Change(Change::Resumed(state))),
            state if is_restored => tell(Note::Restored(state)),
            state => tell(Note::Change(Change::Entered(state))),
        });
    };
    appear(coming.or(resuming).and(deep), tell);
    for position in suspending.or(coming.and(to.suspended)).members().rev() {
        tell(Note::Change(Change::Suspended(state(position))));
    }
    appear(coming.or(resuming).without(deep), tell);
}

fn with_ancestors<M: Machine>(mut states: M::States) -> M::States {
    for position in states.members() {
        let parent = |position: &usize| M::describe(M::STATES[*position]).parent;
        core::iter::successors(parent(&position), parent).for_each(|ancestor| states.put(ancestor, true));
    }
    states
}
