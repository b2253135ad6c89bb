//! How much room the queue has.

use super::Regions;
use crate::model::{Access, Code, Model, Queue, ROOT, RequestMode};

/// The least length of a queue that the user has not set.
const DEFAULT_LENGTH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Capacity {
    /// No code can make a request, so the engine also leaves out all that keeps track of steps.
    NoRoom,
    Bounded(usize),
    Unbounded,
}

impl Capacity {
    pub fn new(model: &Model, regions: &Regions) -> Self {
        match model.queue {
            _ if model.code.iter().all(cannot_queue) => Self::NoRoom,
            Queue::Length(length) => Self::Bounded(length),
            Queue::Unbounded(_) if model.options.alloc => Self::Unbounded,
            Queue::Unbounded(_) | Queue::Default => Self::Bounded(DEFAULT_LENGTH.max(regions.width(ROOT))),
        }
    }

    pub fn has_room(self) -> bool {
        self != Self::NoRoom
    }
}

/// This looks at all of the user's code and lists what is harmless, so that a new item's code counts without being told.
fn cannot_queue(code: &Code) -> bool {
    let cannot_change_the_machine = matches!(code.site.access, Access::Shared | Access::Initialiser(_));
    // Within a step, only code that has all of `self` can call such a method.
    let is_plain_method = code.site.requests == RequestMode::Direct;
    cannot_change_the_machine || is_plain_method || !code.may_request()
}
