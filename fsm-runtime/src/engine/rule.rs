//! What the engine knows of a written transition.

use super::states::Slot;
use crate::chart::{History, StackMove};

/// What sets a rule off.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Cause {
    Event,
    When,
    Timer,
    GuardedTimer,
    Every,
    Done,
    /// Whatever a sequence waits for.
    Sequence,
    /// An event, which it keeps for later.
    Buffer,
}

/// A set of causes, with a bit for each, since a const parameter can only be a number.
pub(crate) type Causes = u8;

impl Cause {
    pub const NONE: Causes = 0;
    /// Those of the rules that `send` can choose.
    pub const SENT: Causes = Self::Event.bit() | Self::Sequence.bit();
    pub const EVENTLESS: Causes = Self::When.bit() | Self::Done.bit() | Self::Sequence.bit();
    pub const TIMED: Causes = Self::TIMERS | Self::Sequence.bit();

    /// Those of the rules that a timer sets off.
    pub const TIMERS: Causes = Self::Timer.bit() | Self::GuardedTimer.bit() | Self::Every.bit();

    /// Whether any of `rules` has this cause.
    pub const fn occurs_in<S>(self, mut rules: &[Rule<S>]) -> bool {
        while let [rule, rest @ ..] = rules {
            if rule.cause as u8 == self as u8 {
                return true;
            }
            rules = rest;
        }
        false
    }

    pub const fn bit(self) -> Causes {
        1 << self as u8
    }

    pub const fn is_in(self, causes: Causes) -> bool {
        self.bit() & causes != 0
    }
}

/// How much a machine's conditions of one kind may read. These are numbers, as a const parameter must be.
pub struct Reads;

impl Reads {
    /// There is no such condition.
    pub const NOTHING: u8 = 0;
    /// Fields and the context, which change only where code runs, or between steps.
    pub const FIELDS: u8 = 1;
    /// A clock too.
    pub const CLOCKS: u8 = 2;
}

/// A written transition, or several that differ only in their event. Its code is found by its position.
#[derive(Debug, Clone, Copy)]
pub struct Rule<S> {
    pub(crate) cause: Cause,
    pub(crate) source: Option<S>,
    pub(crate) target: Option<S>,
    /// The slot that it replaces, if that does not depend on the active states.
    pub(crate) slot: Option<Slot>,
    pub(crate) history: Option<History>,
    pub(crate) stack: Option<StackMove>,
    pub(crate) gives_arguments: bool,
    /// Of two timers in one state that are due at once, the lower goes first. Then the position decides.
    pub(crate) rank: u16,
    /// The first of its rows in the chart. A sequence has none.
    #[cfg(feature = "inspect")]
    pub(crate) row: Option<u32>,
}

impl<S: Copy> Rule<S> {
    /// An `on` without a target.
    pub const ON: Self = Self {
        cause: Cause::Event,
        source: None,
        target: None,
        slot: None,
        history: None,
        stack: None,
        gives_arguments: false,
        rank: 0,
        #[cfg(feature = "inspect")]
        row: None,
    };
    /// A `when` without a target.
    pub const WHEN: Self = Self { cause: Cause::When, ..Self::ON };
    /// An `after` without a guard or a target.
    pub const AFTER: Self = Self { cause: Cause::Timer, ..Self::ON };
    /// An `after` with a guard, and without a target.
    pub const AFTER_IF: Self = Self { cause: Cause::GuardedTimer, ..Self::ON };
    /// An `every` without a target.
    pub const EVERY: Self = Self { cause: Cause::Every, ..Self::ON };
    /// A `done`, which has yet to be given its target.
    pub const DONE: Self = Self { cause: Cause::Done, ..Self::ON };
    /// A `buffer`.
    pub const BUFFER: Self = Self { cause: Cause::Buffer, ..Self::ON };
    /// The next stretch of a sequence.
    pub const SEQUENCE: Self = Self { cause: Cause::Sequence, ..Self::ON };

    /// Gives a timer its place in source order, where a state has several clocks.
    pub const fn ranked(self, rank: u16) -> Self {
        Self { rank, ..self }
    }

    /// Names the state that it is written in, which settles conflicts and ties, and where a pop looks.
    pub const fn written_in(self, source: S) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Gives it a target in the outermost slot.
    pub const fn to(self, target: S) -> Self {
        Self { target: Some(target), slot: Some(Slot::TOP), ..self }
    }

    /// Makes it replace only an inner slot.
    pub const fn within(self, first: u16, end: u16) -> Self {
        Self { slot: Some(Slot { first, end }), ..self }
    }

    /// Makes it leave active whichever states around the target are.
    pub const fn within_active(self) -> Self {
        Self { slot: None, ..self }
    }

    /// Makes it restore its target's children.
    pub const fn restoring(self, history: History) -> Self {
        Self { history: Some(history), ..self }
    }

    /// Names the first of its rows in the chart.
    #[cfg(feature = "inspect")]
    pub const fn in_row(self, row: u32) -> Self {
        Self { row: Some(row), ..self }
    }

    /// Makes it a push or a pop.
    pub const fn moving(self, stack: StackMove) -> Self {
        Self { stack: Some(stack), ..self }
    }

    /// Notes that its code ends in the target's arguments.
    pub const fn with_arguments(self) -> Self {
        Self { gives_arguments: true, ..self }
    }
}
