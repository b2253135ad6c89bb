//! The keys of waits in formats 1 and 2.
//!
//! A wait without a label was known by its position, and one hash of the likenesses and labels of all the waits. The
//! key in binary was a hash of that name and of the members.

use crate::serde::excerpt::Excerpt;
use crate::serde::hash;
use crate::serde::sequences::{Member, SavedSequence, Stop};

/// A sequence with more labels is taken to have had all of them or none.
const MOST_LABELS_TO_TRY: usize = 10;

/// The hashes that the waits could have had, since any of their labels may have been added later.
fn possible_hashes(sequence: &SavedSequence) -> impl Iterator<Item = u32> {
    let waits = sequence.stops.iter().filter(|stop| stop.is_wait());
    let labels = waits.clone().filter_map(Stop::label).count();
    let bits = if labels <= MOST_LABELS_TO_TRY { labels } else { 1 };
    (0..1_usize << bits).map(move |left_out| {
        let mut is_left_out = (0..bits).cycle().map(move |bit| left_out >> bit & 1 == 1);
        hash(waits.clone().flat_map(move |stop| {
            let label = stop.label().filter(|_| is_left_out.next() == Some(false));
            ["'", label.unwrap_or_default(), ":", stop.older_likeness, "/"]
        }))
    })
}

/// The stop that text calls `#position of hash`.
pub fn stop_named(sequence: &SavedSequence, position: usize, waits: u32) -> Option<usize> {
    let is_wait = sequence.stops.get(position).is_some_and(Stop::is_wait);
    (is_wait && possible_hashes(sequence).any(|possible| possible == waits)).then_some(position)
}

/// The stop that a binary save knows by `number`. One past the last is the end.
pub fn stop_numbered(sequence: &SavedSequence, number: u64) -> Option<usize> {
    let stops = sequence.stops;
    let is_it = |name: &str, stop: &Stop| u64::from(hash([name, stop.older_members])) == number;
    let by_name = || stops.iter().position(|stop| stop.names().any(|name| is_it(name, stop)));
    let by_position = |waits: u32| {
        let name = |position: usize| Excerpt::of(format_args!("#{position} of {waits:08x}"));
        (1..stops.len()).find(|position| is_it(name(*position).as_str(), &stops[*position]))
    };
    (number == 0).then_some(stops.len()).or_else(by_name).or_else(|| possible_hashes(sequence).find_map(by_position))
}

/// The member that a binary save has at this position. Guards, loops and owed time were not stored.
pub fn member_numbered(stop: &Stop, number: u64) -> Option<Member> {
    let was_stored = |member: &Member| match *member {
        Member::Local(position) => !stop.locals[position].is_guard,
        Member::Called(_) | Member::Delay => true,
        Member::Owed | Member::Arm(_) | Member::IsOver(_) | Member::Loops => false,
    };
    stop.members().filter(was_stored).nth(usize::try_from(number).ok()?)
}
