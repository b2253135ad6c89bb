//! Holds contenders to the same results, and this library to its targets.

use std::fmt::Debug;

use crate::report::{self, Figure};
use crate::timing::{Contender, race};

pub const OURS: &str = "fsm-runtime";
pub const BY_HAND: &str = "by hand";
pub const IS_OPTIMISED: bool = !cfg!(debug_assertions);

/// The most time against code by hand.
pub struct Targets {
    pub optimised: f64,
    pub unoptimised: Option<f64>,
}

pub fn title(work: &str) -> String {
    if IS_OPTIMISED { work.to_owned() } else { format!("{work}, unoptimised") }
}

/// Times the contenders: ours, the one by hand, and then any peers.
pub fn compare<const N: usize>(work: &str, items: usize, targets: Targets, contenders: [Contender; N]) {
    let work = title(work);
    let target = if IS_OPTIMISED { Some(targets.optimised) } else { targets.unoptimised };
    let times = race(&work, items, contenders);
    report::cost(&work, times[0], times[1], target);
    times[2..].iter().for_each(|peer| report::cost(&work, times[0], *peer, None));
}

/// Sizes are the same in both profiles, so only one prints them.
pub fn compare_sizes<Ours, ByHand>(work: &str) {
    if IS_OPTIMISED {
        report::cost(&format!("{work}: size"), Figure::size_of::<Ours>(OURS), Figure::size_of::<ByHand>(BY_HAND), None);
    }
}

/// Panics at the first place where another contender's trace departs from ours.
pub fn check_that_they_agree<T: PartialEq + Debug>(name: &str, ours: &[T], theirs: &[T]) {
    assert_eq!(ours.len(), theirs.len(), "{name} gives a trace of another length");
    for (place, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        assert_eq!(ours, theirs, "{name} gives another result at {place}");
    }
}
