//! The frames that are kept, within a limit on memory.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::kind::Kind;
use crate::note::{Note, Verdict};
use crate::snapshot::{Snapshot, allocated};

/// What a row of the page is known by.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    pub name: Box<str>,
    pub kind: usize,
}

/// A machine from one frame until its next entry. A frame in which nothing changes makes none.
pub struct Entry {
    pub frame: u64,
    /// `None` if it is no longer watched.
    pub snapshot: Option<Snapshot>,
    /// How far the guard of each `when` and `done` got when it last ran.
    pub conditions: Arc<[Verdict]>,
    pub notes: Box<[Note]>,
}

/// A new entry, with the machine that it is about.
pub struct Sighting {
    pub key: Arc<Key>,
    pub kind: Arc<Kind>,
    pub order: u64,
    pub entry: Arc<Entry>,
    pub previous: Option<Arc<Entry>>,
}

pub struct Frame {
    pub number: u64,
    pub caption: Option<Box<str>>,
    pub sightings: Vec<Sighting>,
}

pub struct Recording {
    pub kinds: BTreeMap<usize, Arc<Kind>>,
    pub tracks: HashMap<Arc<Key>, Track>,
    /// The frames that have entries or a caption.
    pub frames: VecDeque<KeptFrame>,
    /// The oldest frame that can be shown. Frames count from 1.
    pub first: u64,
    pub last: u64,
    bytes: usize,
    most_bytes: usize,
}

pub struct KeptFrame {
    pub number: u64,
    pub caption: Option<Box<str>>,
    keys: Box<[Arc<Key>]>,
}

/// All that is kept of one machine.
pub struct Track {
    pub order: u64,
    /// The first one may be older than the recording's first frame, and then stands for that. There is at least one.
    pub entries: VecDeque<Arc<Entry>>,
    /// The last frame in which it came, went or changed its states.
    pub changed: u64,
    /// This covers the dropped frames too.
    pub reached: Coverage,
}

/// For each state and each transition of a chart, whether it was ever entered or taken.
#[derive(Clone, Serialize)]
pub struct Coverage {
    pub states: Box<[bool]>,
    pub transitions: Box<[bool]>,
}

impl Entry {
    /// The memory that it holds, less what it shares with `previous`.
    fn bytes(&self, previous: Option<&Self>) -> usize {
        let earlier = previous.and_then(|previous| previous.snapshot.as_ref());
        let shares_conditions = previous.is_some_and(|previous| Arc::ptr_eq(&previous.conditions, &self.conditions));
        allocated(size_of::<Self>())
            // A deque may have twice the room that it uses.
            + 2 * size_of::<Arc<Self>>()
            + self.snapshot.as_ref().map_or(0, |snapshot| snapshot.bytes(earlier))
            + if shares_conditions { 0 } else { allocated(size_of_val(&*self.conditions)) }
            + allocated(self.notes.iter().map(Note::bytes).sum())
    }

    pub fn is_in(&self, state: usize) -> bool {
        self.snapshot.as_ref().is_some_and(|snapshot| snapshot.is_in(state))
    }
}

impl KeptFrame {
    fn bytes(&self) -> usize {
        let caption = self.caption.as_ref().map_or(0, |caption| caption.len());
        2 * size_of::<Self>() + allocated(caption) + allocated(size_of_val(&*self.keys))
    }
}

impl Track {
    fn new(order: u64, kind: &Kind) -> Self {
        let states = vec![false; kind.chart.states.len()].into();
        let transitions = vec![false; kind.chart.transitions.len()].into();
        Self { order, entries: VecDeque::new(), changed: 0, reached: Coverage { states, transitions } }
    }

    /// The memory that it holds without its entries.
    fn bytes(&self, key: &Key) -> usize {
        let blocks = [size_of::<Key>(), key.name.len(), self.reached.states.len(), self.reached.transitions.len()];
        2 * size_of::<(Arc<Key>, Self)>() + blocks.into_iter().map(allocated).sum::<usize>()
    }

    /// Adds `entry`, and gives the memory that this takes.
    fn push(&mut self, entry: Arc<Entry>) -> usize {
        let previous = self.entries.back();
        let bytes = entry.bytes(previous.map(Arc::as_ref));
        let shape = |entry: &Entry| entry.snapshot.as_ref().map(|snapshot| Arc::as_ptr(&snapshot.shape));
        if previous.is_none_or(|previous| shape(previous) != shape(&entry)) {
            self.changed = entry.frame;
            entry.snapshot.iter().flat_map(Snapshot::active).for_each(|state| self.reached.states[state] = true);
        }
        for note in &entry.notes {
            match *note {
                Note::Entered { state } | Note::Exited { state } => self.reached.states[state] = true,
                Note::Taken { row: Some(row) } => self.reached.transitions[row] = true,
                _ => {}
            }
        }
        self.entries.push_back(entry);
        bytes
    }

    /// Drops the entries that no frame from `first` on shows, and gives the memory that this frees.
    fn drop_before(&mut self, first: u64) -> usize {
        let mut freed = 0;
        while let Some(next) = self.entries.get(1).filter(|next| next.frame <= first) {
            let oldest = &self.entries[0];
            freed += oldest.bytes(None) + next.bytes(Some(oldest)) - next.bytes(None);
            self.entries.pop_front();
        }
        if self.entries.capacity() > 4 * self.entries.len() + 4 {
            self.entries.shrink_to(2 * self.entries.len());
        }
        freed
    }
}

impl Recording {
    pub fn new(most_bytes: usize) -> Self {
        let tracks = HashMap::new();
        Self { kinds: BTreeMap::new(), tracks, frames: VecDeque::new(), first: 1, last: 0, bytes: 0, most_bytes }
    }

    /// Adds a frame, and drops the oldest ones until all fit. The newest always stays.
    pub fn push(&mut self, Frame { number, caption, sightings }: Frame) {
        self.last = number;
        let keys: Box<[_]> = sightings.into_iter().map(|sighting| self.add(sighting)).collect();
        if caption.is_some() || !keys.is_empty() {
            let frame = KeptFrame { number, caption, keys };
            self.bytes += frame.bytes();
            self.frames.push_back(frame);
        }
        while self.bytes > self.most_bytes && self.frames.len() > 1 {
            self.drop_oldest();
        }
    }

    fn add(&mut self, Sighting { key, kind, order, entry, .. }: Sighting) -> Arc<Key> {
        let track = self.tracks.entry(key.clone()).or_insert_with(|| {
            let track = Track::new(order, &kind);
            self.bytes += track.bytes(&key);
            self.kinds.insert(kind.number, kind);
            track
        });
        self.bytes += track.push(entry);
        key
    }

    /// Makes the second of `frames` the first.
    fn drop_oldest(&mut self) {
        self.bytes -= self.frames.pop_front().map_or(0, |oldest| oldest.bytes());
        let Some(frame) = self.frames.front() else { return };
        self.first = frame.number;
        for key in &frame.keys {
            let Some(track) = self.tracks.get_mut(key) else { continue };
            self.bytes -= track.drop_before(frame.number);
            if track.entries.len() == 1 && track.entries[0].snapshot.is_none() {
                self.bytes -= track.entries[0].bytes(None) + track.bytes(key);
                self.tracks.remove(key);
            }
        }
    }
}
