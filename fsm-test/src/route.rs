//! A way to play, and what can be wrong at its end.

use crate::panics::Panic;

/// The machine that the test gave, or a recorded save.
pub struct Start<M> {
    pub machine: M,
    /// Which save it is.
    pub save: Option<String>,
}

/// A start and the moves from there, as positions in their lists.
#[derive(Clone)]
pub struct Route {
    pub start: usize,
    pub moves: Vec<usize>,
}

#[derive(Clone)]
pub enum Cause {
    Panic(Panic),
    /// The rule at this position does not hold.
    Rule(usize),
    /// The goal at this position is out of reach.
    DeadEnd(usize),
    /// The last move has had these two results.
    Unrepeatable(String, String),
    /// A move on a clone has changed the original.
    Shared,
}

impl Cause {
    /// Whether the two are one fault. A panic's message may hold values, so its place in the code decides.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Panic(a), Self::Panic(b)) => a.location == b.location,
            (Self::Rule(a), Self::Rule(b)) | (Self::DeadEnd(a), Self::DeadEnd(b)) => a == b,
            _ => false,
        }
    }
}

impl From<Panic> for Cause {
    fn from(panic: Panic) -> Self {
        Self::Panic(panic)
    }
}

pub struct Finding {
    pub route: Route,
    pub cause: Cause,
    /// Whether no shorter route has such an end.
    pub is_shortest: bool,
}
