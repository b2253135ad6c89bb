//! Holds contenders to the same results, and this library to its targets.

use std::fmt::Debug;

use crate::report::{miss, rounded};
use crate::timing::{Contender, race};

pub const OURS: &str = "fsm-runtime";
pub const BY_HAND: &str = "by hand";

/// The columns of [`compare`], and one for the same ratio in an unoptimised build.
pub const HEADING: &str = "| Work | Time for each | Against by hand | Against a peer | Bytes, and by hand | Unoptimised, against by hand |\n\
     |---|---|---|---|---|---|";

/// The most time against code by hand.
pub struct Targets {
    pub optimised: f64,
    pub unoptimised: Option<f64>,
}

/// Times the contenders, which are `Ours`, the one `ByHand` and then any peers, and prints a row.
pub fn compare<Ours, ByHand, const N: usize>(work: &str, items: usize, targets: Targets, contenders: [Contender; N]) {
    let times = race(work, items, contenders);
    let ours = times[0];
    let ratio = ours.value / times[1].value;
    let target = if cfg!(debug_assertions) { targets.unoptimised } else { Some(targets.optimised) };
    let miss = miss(target, |most| ratio <= most);
    let peers: Vec<_> =
        times[2..].iter().map(|it| format!("{}: {}", it.name, rounded(ours.value / it.value))).collect();
    let bytes = format!("{}, {}", size_of::<Ours>(), size_of::<ByHand>());
    println!("| {work} | {ours} | {ratio:.2}{miss} | {} | {bytes} |", peers.join(", "));
}

/// Panics at the first place where another contender's trace departs from ours.
pub fn check_that_they_agree<T: PartialEq + Debug>(name: &str, ours: &[T], theirs: &[T]) {
    assert_eq!(ours.len(), theirs.len(), "{name} gives a trace of another length");
    for (place, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        assert_eq!(ours, theirs, "{name} gives another result at {place}");
    }
}
