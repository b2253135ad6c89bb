//! Timers in format 1, which does not say what they do.

use crate::serde::timers::{Fingerprint, Pairing, may_be};

/// Pairs the timers of one state by their delays and guards, wherever that leaves no doubt.
pub fn pair_timers(pairing: &mut Pairing<'_>) {
    pairing.pair(|pairing, (old_at, old), (new_at, new)| {
        let olds = pairing.all_old().map(|(at, it)| (at, it.written)).filter(|(_, it)| may_be(*it, new));
        let news = pairing.all_new().filter(|(_, it)| may_be(old.written, *it));
        let strays_before = strays(olds.clone(), news.clone());
        let strays_after = strays(news.clone(), olds.clone());
        let has_moved = rank(olds.clone(), old_at) != rank(news.clone(), new_at);
        let is_same = if old.written.is_alike(new) {
            // Once delays have been retuned, one that turns up in another place may be another timer's.
            let is_retuned = strays_before > 0 && strays_after > 0;
            count_alike(olds, new) == count_alike(news, new) && !(is_retuned && has_moved)
        } else {
            let are_strays = count_alike(news, old.written) == 0 && count_alike(olds, new) == 0;
            are_strays && strays_before == 1 && strays_after == 1 && !has_moved
        };
        may_be(old.written, new) && is_same
    });
    // `#[serde(default)]` on a timer that has not changed cannot mean that it is new.
    pairing.pair(|_, (_, old), (_, new)| new.is_new && new.target == old.written.target && new.is_alike(old.written));
}

/// Timers with their positions.
trait Timers: Iterator<Item = (usize, Fingerprint)> + Clone {}

impl<I: Iterator<Item = (usize, Fingerprint)> + Clone> Timers for I {}

fn count_alike(timers: impl Timers, written: Fingerprint) -> usize {
    timers.filter(|(_, other)| other.is_alike(written)).count()
}

/// How many of `timers` are written like none of `others`.
fn strays(timers: impl Timers, others: impl Timers) -> usize {
    timers.filter(|(_, timer)| count_alike(others.clone(), *timer) == 0).count()
}

fn rank(timers: impl Timers, position: usize) -> usize {
    timers.take_while(|(at, _)| *at != position).count()
}
