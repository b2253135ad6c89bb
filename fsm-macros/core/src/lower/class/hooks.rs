//! What happens in each state as it is left, entered, suspended or resumed, in order.

use super::{Cause, Layout, Part, Parts, RuleId, Rules, SlotId};
use crate::model::{HookKind, HookParameter, Model, ROOT, StateId};

/// A way for the content of a slot to come or go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    Exit,
    Enter,
    Suspend,
    Resume,
}

impl Passage {
    pub const ALL: [Self; 4] = [Self::Exit, Self::Enter, Self::Suspend, Self::Resume];

    pub fn hook(self) -> HookKind {
        match self {
            Self::Exit => HookKind::Exit,
            Self::Enter => HookKind::Enter,
            Self::Suspend => HookKind::Suspend,
            Self::Resume => HookKind::Resume,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Task {
    /// Notes the passage in the journal.
    Note,
    /// Notes an exit for Bevy's next sync.
    Trail,
    /// Runs the state's hook.
    Hook,
    SetTimer(RuleId),
    /// Makes a part forget the tick that is running, since it may be resumed in another.
    LeaveTick(Part),
    /// Does the same for the content of a slot inside.
    Inner(SlotId),
    /// Drops the state's sequence, which runs its open `defer`s.
    CancelSequence,
    /// Leaves the state's suspended children.
    ExitSuspended,
}

pub struct Passages {
    /// By passage, and then by state.
    tasks: [Vec<Vec<Task>>; Passage::ALL.len()],
    /// Whether any hook takes `from`.
    pub reads_from: bool,
    /// The states with an `on_enter`, if a copy of the machine could be made before one of them in the same entry.
    entry_hooks: Vec<StateId>,
    /// The same for `on_resume`.
    resume_hooks: Vec<StateId>,
}

impl Passages {
    pub fn new(model: &Model, layout: &Layout, parts: &Parts, rules: &Rules) -> Self {
        let tasks = Passage::ALL.map(|passage| {
            let mut tasks = vec![Vec::new(); model.states.len()];
            for (id, state) in model.states.iter().enumerate().rev() {
                let has_tasks = |slot: &&SlotId| layout.slots[**slot].states.iter().any(|at| !tasks[*at].is_empty());
                let inner: Vec<_> = layout.inner[id].iter().filter(has_tasks).map(|slot| Task::Inner(*slot)).collect();
                let note = (id != ROOT && parts.machine_has(Part::Journal)).then_some(Task::Note);
                let trail = (id != ROOT && model.options.bevy).then_some(Task::Trail);
                let hook = state.hook(passage.hook()).filter(|hook| hook.parameters.is_some()).map(|_| Task::Hook);
                // The machine's own timers are set when it starts.
                let timers = rules.set_on_entry(id).filter(|_| id != ROOT).map(Task::SetTimer);
                let in_tick = |part: &Part| {
                    let is_guarded = |rule: RuleId| rules.list[rule].cause == Cause::GuardedTimer;
                    id != ROOT && (*part != Part::Clock || rules.timers[id].clone().any(is_guarded))
                };
                let leave_tick = parts.timed(id).filter(in_tick).map(Task::LeaveTick);
                let has_defers = id != ROOT && model.sequence_of(id).is_some_and(|sequence| sequence.has_defers);
                let cancel = has_defers.then_some(Task::CancelSequence);
                tasks[id] = match passage {
                    Passage::Exit if id != ROOT && state.has_stack && !inner.is_empty() => inner
                        .into_iter()
                        .chain([Task::ExitSuspended])
                        .chain(cancel)
                        .chain(trail)
                        .chain(note)
                        .chain(hook)
                        .collect(),
                    Passage::Suspend | Passage::Resume if !model.has_stack => Vec::new(),
                    Passage::Exit => {
                        inner.into_iter().rev().chain(cancel).chain(trail).chain(note).chain(hook).collect()
                    }
                    Passage::Suspend => inner.into_iter().rev().chain(note).chain(hook).chain(leave_tick).collect(),
                    Passage::Resume => note.into_iter().chain(hook).chain(inner).collect(),
                    Passage::Enter => note.into_iter().chain(hook).chain(timers).chain(inner).collect(),
                };
            }
            tasks
        });
        let reads_from = model.states.iter().flat_map(|state| &state.hooks).any(|hook| {
            hook.kind == HookKind::Transition || hook.parameters.iter().flatten().any(|is| *is == HookParameter::From)
        });
        let has_stack = model.has_stack;
        let may_copy = |state: StateId, kind| {
            model.states[state].hook(kind).is_some_and(|hook| model.code[hook.function.body].uses_whole_self)
        };
        let entry_hooks = watched_hooks(model, HookKind::Enter, |state| {
            may_copy(state, HookKind::Enter) || may_copy(state, HookKind::Init)
        });
        let resume_hooks =
            watched_hooks(model, HookKind::Resume, |state| has_stack && may_copy(state, HookKind::Resume));
        Self { tasks, entry_hooks, resume_hooks, reads_from }
    }

    /// The states whose hooks for `passage` the engine keeps track of.
    pub fn watched(&self, passage: Passage) -> &[StateId] {
        match passage {
            Passage::Enter => &self.entry_hooks,
            Passage::Resume => &self.resume_hooks,
            Passage::Exit | Passage::Suspend => &[],
        }
    }

    pub fn tasks(&self, passage: Passage, state: StateId) -> &[Task] {
        &self.tasks[passage as usize][state]
    }
}

/// The states that have a hook of this kind, if one of those can come after the hook of a state that `may_copy`.
fn watched_hooks(model: &Model, kind: HookKind, may_copy: impl Fn(StateId) -> bool) -> Vec<StateId> {
    let has_hook = |state: &StateId| model.states[*state].hook(kind).is_some_and(|hook| hook.parameters.is_some());
    let hooked: Vec<_> = model.state_ids().filter(has_hook).collect();
    let is_followed = |state: StateId| {
        // What lies inside it or in a later region follows it in source order.
        let around = model.outwards(state).rfind(|outer| model.states[*outer].has_regions());
        let next = hooked.get(hooked.partition_point(|other| *other <= state));
        next.is_some_and(|next| model.contains(around.unwrap_or(state), *next))
    };
    let is_needed = (ROOT..model.states.len()).any(|state| may_copy(state) && is_followed(state));
    if is_needed { hooked } else { Vec::new() }
}
