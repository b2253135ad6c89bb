//! Keeps what machines report until `watch` says whose it was.
//!
//! A machine has no name while it steps, and may be moved or copied before it is watched. So each step's record links
//! to the one before, and the machine's tag links to the last. The chain from a tag is the history of that very value,
//! and a copy's steps branch off it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::thread::{self, ThreadId};

use fsm_runtime::probe::{self, Everyone, Inspect, Place, Report, Source, Tag};
use parking_lot::{Mutex, RwLock};

use crate::note::Note;

/// A record's number. It wraps around.
pub type Link = u32;

/// A place, with the address of the machine's source, since a machine may begin with another.
pub type Spot = (Place, usize);

/// The log of each living inspector, with the number that its tags carry.
static LOGS: RwLock<Vec<(u16, Arc<Mutex<Log>>)>> = RwLock::new(Vec::new());

pub struct Listener {
    number: u16,
    log: Arc<Mutex<Log>>,
}

struct Log {
    /// Those of this frame and the last, since a game may watch a machine before it updates it.
    records: VecDeque<Record>,
    /// The number of the first record.
    first: Link,
    /// How many records belong to the last frame.
    older: usize,
    frame: u64,
    bytes: usize,
    most_bytes: usize,
    spots: HashMap<Spot, Occupant>,
    /// Until the first frame ends, nobody knows which machines will be watched.
    everyone: Option<Everyone>,
    /// The thread that made the inspector. Its first frame is no business of tests on other threads.
    thread: ThreadId,
}

/// One step.
struct Record {
    previous: Option<Link>,
    notes: Vec<Note>,
    /// Whether a `watch` has had it, or made it as the start of a chain.
    is_claimed: bool,
    /// The frame in which its chain began. Copies that are never watched fall silent by this.
    since: u64,
}

struct Occupant {
    frame: u64,
    /// Stands in for the tag of a table.
    link: Link,
}

/// What [`Listener::claim`] found.
pub struct Claim {
    pub notes: Vec<Note>,
    /// Where their chain began. `None` if the machine has no tag of this inspector.
    pub from: Option<Link>,
    /// Where the machine's next chain begins.
    pub to: Link,
    pub spot: Spot,
    pub is_table: bool,
}

impl Listener {
    pub fn new(most_bytes: usize) -> Self {
        static COUNT: AtomicU16 = AtomicU16::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed) % u16::MAX + 1;
        let log = Arc::new(Mutex::new(Log {
            records: VecDeque::new(),
            first: 0,
            older: 0,
            frame: 0,
            bytes: 0,
            most_bytes,
            spots: HashMap::new(),
            everyone: Some(Everyone::watch()),
            thread: thread::current().id(),
        }));
        probe::set_listener(&Router);
        LOGS.write().push((number, log.clone()));
        Self { number, log }
    }

    /// Takes the notes that led to `machine`, and listens for its next ones.
    pub fn claim(&self, machine: &mut dyn Inspect, place: Place) -> Claim {
        let spot = spot(place, machine.fsm_source());
        let mut log = self.log.lock();
        let tag = machine.fsm_tag();
        let last = match &tag {
            Some(tag) => (tag.listener == self.number).then_some(tag.link),
            None => log.spots.get(&spot).map(|occupant| occupant.link),
        };
        let (notes, from) = log.take_chain(last);
        let to = log.push(None, true);
        log.occupy(spot, to);
        let is_table = tag.map(|tag| *tag = Tag::new(self.number, to)).is_none();
        Claim { notes, from, to, spot, is_table }
    }

    /// Forgets the last frame's records, unless nothing has been watched or noted since, as in a pause.
    pub fn end_frame(&self) {
        let log = &mut *self.log.lock();
        if log.records.len() == log.older && log.everyone.is_none() {
            return;
        }
        log.everyone = None;
        log.bytes -=
            log.records.drain(..log.older).map(|record| size_of::<Record>() + cost(&record.notes)).sum::<usize>();
        log.first = log.first.wrapping_add(log.older as Link);
        log.older = log.records.len();
        for ((place, _), _) in log.spots.extract_if(|_, occupant| occupant.frame < log.frame) {
            place.unwatch();
        }
        log.frame += 1;
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        LOGS.write().retain(|(_, log)| !Arc::ptr_eq(log, &self.log));
        self.log.lock().spots.drain().for_each(|((place, _), _)| place.unwatch());
    }
}

fn spot(place: Place, source: &'static Source) -> Spot {
    (place, std::ptr::from_ref(source).addr())
}

fn cost(notes: &[Note]) -> usize {
    notes.iter().map(Note::bytes).sum()
}

/// Finds the log that a machine's reports belong in.
struct Router;

impl probe::Listener for Router {
    fn begin_step(&self, source: &'static Source, place: Place, tag: Option<Tag>) -> Tag {
        let spot = spot(place, source);
        let logs = LOGS.read();
        let each = || logs.iter().rev().map(|(number, log)| (*number, log.lock()));
        let by_tag = || {
            let tag = tag?;
            let (number, log) = logs.iter().find(|(number, _)| *number == tag.listener)?;
            let mut log = log.lock();
            log.is_alive(tag.link).then_some((*number, log, Some(tag.link)))
        };
        let by_spot = || {
            let (number, log) = each().find(|(_, log)| log.spots.contains_key(&spot))?;
            let previous = tag.is_none().then(|| log.spots[&spot].link);
            Some((number, log, previous))
        };
        let by_thread = || {
            let (number, log) =
                each().find(|(_, log)| log.everyone.is_some() && log.thread == thread::current().id())?;
            Some((number, log, None))
        };
        let Some((number, mut log, previous)) = by_tag().or_else(by_spot).or_else(by_thread) else { return Tag::NONE };
        let Some(link) = log.begin_step(previous) else { return Tag::NONE };
        match log.spots.get_mut(&spot) {
            _ if tag.is_some() => {}
            Some(occupant) => occupant.link = link,
            None => log.occupy(spot, link),
        }
        Tag::new(number, link)
    }

    fn hear(&self, machine: &dyn Inspect, tag: Tag, report: &Report<'_>) {
        let Some((_, log)) = LOGS.read().iter().find(|(number, _)| *number == tag.listener).cloned() else { return };
        let has_room = log.lock().has_room();
        // The user's `Debug` runs here, so no lock is held.
        let note = if has_room { Note::new(report, machine) } else { Note::Overflowed };
        log.lock().add(tag.link, note);
    }
}

impl Log {
    fn record(&mut self, link: Link) -> Option<&mut Record> {
        self.records.get_mut(link.wrapping_sub(self.first) as usize)
    }

    fn is_alive(&mut self, link: Link) -> bool {
        let frame = self.frame;
        self.record(link).is_some_and(|record| record.since + 1 >= frame)
    }

    fn has_room(&self) -> bool {
        self.bytes < self.most_bytes
    }

    /// The record for a step that follows `previous`. In a full log that is the same one.
    fn begin_step(&mut self, previous: Option<Link>) -> Option<Link> {
        if self.has_room() {
            return Some(self.push(previous, false));
        }
        self.everyone = None;
        previous
    }

    fn add(&mut self, link: Link, note: Note) {
        let bytes = note.bytes();
        let Some(Record { notes, .. }) = self.record(link) else { return };
        if !matches!((notes.last(), &note), (Some(Note::Overflowed), Note::Overflowed)) {
            notes.push(note);
            self.bytes += bytes;
        }
    }

    fn push(&mut self, previous: Option<Link>, is_claimed: bool) -> Link {
        let since = previous.and_then(|link| self.record(link)).map(|record| record.since).unwrap_or(self.frame);
        self.bytes += size_of::<Record>();
        self.records.push_back(Record { previous, notes: Vec::new(), is_claimed, since });
        self.first.wrapping_add(self.records.len() as Link - 1)
    }

    fn occupy(&mut self, spot: Spot, link: Link) {
        if self.spots.insert(spot, Occupant { frame: self.frame, link }).is_none() {
            spot.0.watch();
        }
    }

    /// The notes up to `last` that no `watch` has had, and the record that they follow.
    fn take_chain(&mut self, mut last: Option<Link>) -> (Vec<Note>, Option<Link>) {
        let mut notes = Vec::new();
        while let Some(record) = last.and_then(|link| self.record(link)) {
            notes.extend(std::mem::take(&mut record.notes).into_iter().rev());
            if std::mem::replace(&mut record.is_claimed, true) {
                break;
            }
            last = record.previous;
        }
        self.bytes -= cost(&notes);
        notes.reverse();
        (notes, last)
    }
}
