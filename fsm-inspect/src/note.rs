//! What a machine did between two snapshots.

use fsm_runtime::Change;
use fsm_runtime::probe::{Inspect, Reached, Report};
use serde::Serialize;

use crate::snapshot::{Camera, Snapshot, allocated, line};

/// A guard's number, and how many of its operands were true.
pub type Verdict = (u32, u32);

/// A [`Report`] that can be kept. States and rows are positions in the chart.
#[derive(Clone, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Note {
    /// If any guard ran, `seen` has the values that it saw.
    Event {
        name: &'static str,
        text: Box<str>,
        taken: bool,
        guards: Box<[Verdict]>,
        seen: Option<Box<Snapshot>>,
    },
    /// These become the entry's `conditions`, since there are some in every step.
    Polled {
        guards: Box<[Verdict]>,
    },
    Refused {
        row: usize,
        guards: Box<[Verdict]>,
        seen: Box<Snapshot>,
    },
    Taken {
        row: Option<usize>,
    },
    Entered {
        state: usize,
    },
    Exited {
        state: usize,
    },
    Suspended {
        state: usize,
    },
    Resumed {
        state: usize,
    },
    Ran {
        state: Option<usize>,
        wait: Option<Box<str>>,
    },
    /// The machine is not the one that was last watched: it was assigned, loaded or rolled back.
    Replaced,
    /// It did more than there was room to note.
    Overflowed,
}

impl Note {
    pub fn new(report: &Report<'_>, machine: &dyn Inspect) -> Self {
        let verdicts = |guards: &[Reached]| guards.iter().map(|reached| (reached.guard, reached.operand)).collect();
        let snapshot = || Box::new(Camera::default().take(machine, None));
        match *report {
            Report::Offered { name, event, guards, is_taken } => Self::Event {
                name,
                // An enum of the user's own that lacks `Debug` shows as its type, which says less than the name.
                text: Some(line(format_args!("{event:?}")))
                    .filter(|text| !text.starts_with('<'))
                    .unwrap_or(name.into()),
                taken: is_taken,
                guards: verdicts(guards),
                seen: (!guards.is_empty()).then(snapshot),
            },
            Report::Polled { guards } => Self::Polled { guards: verdicts(guards) },
            Report::Refused { row, guards } => Self::Refused { row, guards: verdicts(guards), seen: snapshot() },
            Report::Taken { row } => Self::Taken { row },
            Report::Changed(Change::Entered(state)) => Self::Entered { state },
            Report::Changed(Change::Exited(state)) => Self::Exited { state },
            Report::Changed(Change::Suspended(state)) => Self::Suspended { state },
            Report::Changed(change) => Self::Resumed { state: change.state() },
            Report::Ran { state, wait } => Self::Ran { state, wait: wait.map(|wait| line(format_args!("{wait}"))) },
        }
    }

    /// The memory that it holds, itself included.
    pub fn bytes(&self) -> usize {
        let of_guards = |guards: &[Verdict]| allocated(size_of_val(guards));
        let of_snapshot = |seen: &Snapshot| allocated(size_of::<Snapshot>()) + seen.bytes(None);
        let held = match self {
            Self::Event { text, guards, seen, .. } => {
                allocated(text.len()) + of_guards(guards) + seen.as_deref().map_or(0, of_snapshot)
            }
            Self::Polled { guards } => of_guards(guards),
            Self::Refused { guards, seen, .. } => of_guards(guards) + of_snapshot(seen),
            Self::Ran { wait: Some(wait), .. } => allocated(wait.len()),
            _ => 0,
        };
        size_of::<Self>() + held
    }
}
