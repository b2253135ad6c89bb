//! Finds which saved timer each of a state's `after`s was, in a machine that may have changed since.
//!
//! Timers that do the same thing, as far as the save can tell, are peers. A timer only ever gets the state of a peer.
//! A saved timer whose delay and guard none of its peers has is a stray.

use super::label::{Fingerprint, Label, hash};

/// What the save has shown so far that concerns one `after`.
#[derive(Clone, Copy)]
struct Evidence<T> {
    /// The saved peer that is written alike, with the number of peers before it.
    alike: Option<(T, usize)>,
    /// The strays, with their guards, wait here without allocation: the first with the first peer, and so on.
    stray: Option<(T, u16)>,
    saved_peers: usize,
    saved_alike: usize,
    saved_strays: usize,
}

/// `T` is what a save has of one timer.
pub struct Matching<T, const N: usize> {
    labels: &'static [Label],
    written: [Fingerprint; N],
    evidence: [Evidence<T>; N],
    knows_actions: bool,
}

impl<T: Copy, const N: usize> Matching<T, N> {
    pub fn new(labels: &'static [Label]) -> Self {
        let fingerprint = |label: &Label| Fingerprint { action: Some(label.action), ..Fingerprint::of(label.text) };
        Self {
            labels,
            written: core::array::from_fn(|timer| labels.get(timer).map(fingerprint).unwrap_or_default()),
            evidence: [Evidence { alike: None, stray: None, saved_peers: 0, saved_alike: 0, saved_strays: 0 }; N],
            knows_actions: true,
        }
    }

    /// Takes the next timer of the save.
    pub fn offer(&mut self, saved: Fingerprint, timer: T) {
        self.knows_actions &= saved.action.is_some();
        let saved = Fingerprint { target: self.present_name(saved.target), ..saved };
        let written = &self.written[..self.labels.len()];
        let is_stray = !peers(written, saved).any(|peer| is_alike(written[peer], saved));
        let mut unplaced = Some(timer);
        for (rank, peer) in peers(written, saved).enumerate() {
            let evidence = &mut self.evidence[peer];
            if is_stray {
                if rank == evidence.saved_strays {
                    evidence.stray = Some((timer, saved.guard));
                }
                evidence.saved_strays += 1;
            } else if is_alike(written[peer], saved) {
                if evidence.alike.is_none() {
                    evidence.alike = unplaced.take().map(|timer| (timer, evidence.saved_peers));
                }
                evidence.saved_alike += 1;
            }
            evidence.saved_peers += 1;
        }
    }

    /// The hash of a saved target as the machine calls it now.
    fn present_name(&self, target: u16) -> u16 {
        let timers = || self.labels.iter().zip(&self.written);
        let by_name = timers().find(|(_, written)| written.target == target);
        let by_alias = || timers().find(|(label, _)| label.target_aliases.iter().any(|alias| hash(alias) == target));
        by_name.or_else(by_alias).map_or(target, |(_, written)| written.target)
    }

    pub fn finish(&self) -> [Option<T>; N] {
        core::array::from_fn(|timer| {
            let find = if self.knows_actions { Self::among_equals } else { Self::among_unknowns };
            (timer < self.labels.len()).then(|| find(self, timer)).flatten()
        })
    }

    fn peers_of(&self, timer: usize) -> impl Iterator<Item = usize> + Clone {
        let written = self.written[timer];
        let action = written.action.filter(|_| self.knows_actions);
        peers(&self.written[..self.labels.len()], Fingerprint { action, ..written })
    }

    /// The peers that no saved timer is written like.
    fn unmatched(&self, timer: usize) -> impl Iterator<Item = usize> + Clone {
        self.peers_of(timer).filter(|peer| self.evidence[*peer].alike.is_none())
    }

    /// Peers do the same thing. So if as many are left on each side, they have been retuned, and pair up in order.
    fn among_equals(&self, timer: usize) -> Option<T> {
        let Evidence { alike, saved_strays, .. } = self.evidence[timer];
        if alike.is_some() || saved_strays != self.unmatched(timer).count() {
            return alike.map(|(saved, _)| saved);
        }
        let (_, holder) = self.unmatched(timer).zip(self.peers_of(timer)).find(|(peer, _)| *peer == timer)?;
        let (saved, guard) = self.evidence[holder].stray?;
        (saved_strays == 1 || guard == self.written[timer].guard).then_some(saved)
    }

    /// Peers share only their target, so any doubt leaves a timer unset.
    fn among_unknowns(&self, timer: usize) -> Option<T> {
        let Evidence { alike, stray, saved_peers, saved_alike, saved_strays } = self.evidence[timer];
        let peers = self.peers_of(timer);
        let Some((saved, saved_rank)) = alike else {
            return stray.filter(|_| saved_peers == 1 && peers.count() == 1).map(|(saved, _)| saved);
        };
        let written_alike = peers.clone().filter(|peer| is_alike(self.written[*peer], self.written[timer])).count();
        // Once delays have been retuned, one that turns up in another place may be another timer's.
        let is_retuned = saved_strays > 0 && self.unmatched(timer).next().is_some();
        let has_moved = saved_rank != peers.take_while(|peer| *peer != timer).count();
        (saved_alike == written_alike && !(is_retuned && has_moved)).then_some(saved)
    }
}

fn peers(written: &[Fingerprint], of: Fingerprint) -> impl Iterator<Item = usize> + Clone {
    (0..written.len()).filter(move |timer| {
        written[*timer].target == of.target && (of.action.is_none() || written[*timer].action == of.action)
    })
}

fn is_alike(one: Fingerprint, other: Fingerprint) -> bool {
    (one.delay, one.guard) == (other.delay, other.guard)
}
