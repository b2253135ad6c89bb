//! The machines that are being watched, each under its name, and what this frame has shown of them.

use std::collections::HashMap;
use std::sync::Arc;

use fsm_runtime::probe::{Inspect, Source};

use crate::kind::Kind;
use crate::listener::{Claim, Link, Spot};
use crate::note::{Note, Verdict};
use crate::recording::{Entry, Key, Sighting};
use crate::snapshot::{Camera, Snapshot};

/// The most notes that are kept of one machine in one frame.
const MOST_NOTES: usize = 2000;

#[derive(Default)]
pub struct Roster {
    /// By the address of their source.
    kinds: HashMap<usize, Watched>,
    camera: Camera,
    /// Counts the calls of `watch`, which keeps the page's list in their order.
    calls: u64,
}

/// The machines of one type.
struct Watched {
    kind: Arc<Kind>,
    names: HashMap<Box<str>, Namesakes>,
}

/// Machines that are given one name are numbered in the order in which a frame watches them.
#[derive(Default)]
struct Namesakes {
    machines: Vec<Machine>,
    /// How many of them this frame has watched.
    count: usize,
}

struct Machine {
    key: Arc<Key>,
    order: u64,
    spot: Spot,
    link: Link,
    recorded: Option<Arc<Entry>>,
    snapshot: Option<Snapshot>,
    notes: Vec<Note>,
    conditions: Vec<Verdict>,
}

impl Roster {
    pub fn watch(&mut self, name: &str, machine: &dyn Inspect, claim: Claim) {
        let source: &'static Source = machine.fsm_source();
        let number = self.kinds.len();
        let Watched { kind, names } = self
            .kinds
            .entry(std::ptr::from_ref(source).addr())
            .or_insert_with(|| Watched { kind: Arc::new(Kind::new(number, source)), names: HashMap::new() });
        let namesakes = match names.get_mut(name) {
            Some(known) => known,
            None => names.entry(name.into()).or_default(),
        };
        self.calls += 1;
        let watched = namesakes.find(&claim, |count| {
            let name = if count == 1 { name.into() } else { format!("{name} ({count})").into() };
            Machine::new(Key { name, kind: kind.number }, self.calls, &claim)
        });
        let previous = watched.recorded.as_ref().and_then(|entry| entry.snapshot.as_ref());
        let snapshot = self.camera.take(machine, previous);
        watched.add(snapshot, claim);
    }

    /// What has changed in this frame. In one that `has_run`, a machine that was not watched has gone.
    pub fn end_frame(&mut self, frame: u64, has_run: bool) -> Vec<Sighting> {
        let mut sightings = Vec::new();
        for Watched { kind, names } in self.kinds.values_mut() {
            names.retain(|_, Namesakes { machines, count }| {
                let count = std::mem::take(count);
                let concerned = if has_run { &mut machines[..] } else { &mut machines[..count] };
                sightings.extend(concerned.iter_mut().filter_map(|machine| machine.end_frame(frame, kind)));
                if has_run {
                    machines.truncate(count);
                }
                !machines.is_empty()
            });
        }
        sightings
    }
}

impl Namesakes {
    /// The machine that was just watched, if `claim` is about that one again, or else the next.
    fn find(&mut self, claim: &Claim, new: impl FnOnce(usize) -> Machine) -> &mut Machine {
        let latest = self.machines[..self.count].last();
        if !latest.is_some_and(|latest| latest.spot == claim.spot || Some(latest.link) == claim.from) {
            self.count += 1;
        }
        if self.machines.len() < self.count {
            self.machines.push(new(self.count));
        }
        &mut self.machines[self.count - 1]
    }
}

impl Machine {
    fn new(key: Key, order: u64, claim: &Claim) -> Self {
        Self {
            key: Arc::new(key),
            order,
            spot: claim.spot,
            link: claim.to,
            recorded: None,
            snapshot: None,
            notes: Vec::new(),
            conditions: Vec::new(),
        }
    }

    fn add(&mut self, snapshot: Snapshot, claim: Claim) {
        let is_known = self.recorded.is_some() || self.snapshot.is_some();
        if is_known && !claim.is_table && claim.from != Some(self.link) {
            self.notes.push(Note::Replaced);
            self.conditions.clear();
        }
        for note in claim.notes {
            match note {
                Note::Polled { guards } => guards.into_iter().for_each(|verdict| self.set_condition(verdict)),
                note if self.notes.len() < MOST_NOTES => self.notes.push(note),
                _ => self.notes[MOST_NOTES - 1] = Note::Overflowed,
            }
        }
        self.snapshot = Some(snapshot);
        self.spot = claim.spot;
        self.link = claim.to;
    }

    fn set_condition(&mut self, verdict: Verdict) {
        match self.conditions.iter_mut().find(|(guard, _)| *guard == verdict.0) {
            Some(known) => *known = verdict,
            None => self.conditions.push(verdict),
        }
    }

    fn end_frame(&mut self, frame: u64, kind: &Arc<Kind>) -> Option<Sighting> {
        let snapshot = self.snapshot.take();
        let is_same = |entry: &Entry| entry.snapshot == snapshot && *entry.conditions == self.conditions;
        if self.notes.is_empty() && self.recorded.as_deref().is_some_and(is_same) {
            return None;
        }
        let conditions = match &self.recorded {
            Some(previous) if *previous.conditions == self.conditions => previous.conditions.clone(),
            _ => self.conditions[..].into(),
        };
        let entry = Arc::new(Entry { frame, snapshot, conditions, notes: std::mem::take(&mut self.notes).into() });
        let previous = self.recorded.replace(entry.clone());
        Some(Sighting { key: self.key.clone(), kind: kind.clone(), order: self.order, entry, previous })
    }
}
