//! How much room the queue has.

use super::Regions;
use crate::model::{Access, Code, Model, Queue, ROOT, RequestMode};

/// The least number of requests that a queue holds in place, unless the user has said otherwise.
const DEFAULT_LENGTH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Capacity {
    /// No code can make a request, so the engine also leaves out all that keeps track of steps.
    NoRoom,
    Fixed(usize),
    /// This many in place, and any more on the heap.
    Growing(usize),
}

impl Capacity {
    pub fn new(model: &Model, regions: &Regions) -> Self {
        if model.code.iter().all(cannot_queue) { Self::NoRoom } else { Self::written(model, regions) }
    }

    /// The room that the machine's items ask for, which is also that of its buffered events.
    pub fn written(model: &Model, regions: &Regions) -> Self {
        let usual = DEFAULT_LENGTH.max(regions.width(ROOT));
        match model.queue {
            Queue::Length(length) => Self::Fixed(length),
            _ if !model.queue_grows() => Self::Fixed(usual),
            Queue::Unbounded(_) => Self::Growing(0),
            Queue::Default => Self::Growing(usual),
        }
    }

    pub fn in_place(self) -> usize {
        if let Self::Fixed(length) | Self::Growing(length) = self { length } else { 0 }
    }

    pub fn has_room(self) -> bool {
        self != Self::NoRoom
    }
}

/// This looks at all of the user's code and lists what is harmless, so that a new item's code counts without being
/// told.
fn cannot_queue(code: &Code) -> bool {
    let cannot_change_the_machine = matches!(code.site.access, Access::Shared | Access::Initialiser(_));
    // Within a step, only code that has all of `self` can call such a method.
    let is_plain_method = code.site.requests == RequestMode::Direct;
    cannot_change_the_machine || is_plain_method || !code.may_request()
}
