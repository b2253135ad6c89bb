//! What the page asks for and gets, as JSON. `page/protocol.js` has the same types.
//!
//! An update only takes references out of the recording. The text and the layouts are made after the lock is gone.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::control::Status;
use crate::kind::Kind;
use crate::note::{Note, Verdict};
use crate::recording::{Coverage, Entry, Key, Recording, Track};
use crate::snapshot::Slot;

/// The most entries of one machine in one answer.
const MOST_ENTRIES: usize = 2000;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    /// The run of the game that the rest refers to.
    pub run: Option<String>,
    /// The last frame that the page knows of.
    pub since: u64,
    /// Whether the page has all that it asked for, so that the answer can wait for news.
    pub can_wait: bool,
    kinds: Vec<usize>,
    layouts: Vec<usize>,
    tracks: Vec<Wanted>,
}

#[derive(Deserialize)]
struct Wanted {
    key: Key,
    /// The frame of the last entry that the page has.
    since: u64,
}

#[derive(Serialize)]
pub struct Update {
    /// `None` in a file.
    pub live: Option<Live>,
    first: u64,
    last: u64,
    kinds: Vec<Arc<Kind>>,
    #[serde(serialize_with = "layouts")]
    layouts: Vec<Arc<Kind>>,
    rows: Vec<Row>,
    tracks: Vec<Piece>,
    captions: Vec<(u64, Box<str>)>,
}

#[derive(Serialize)]
pub struct Live {
    pub run: String,
    pub status: Status,
}

/// A machine in the list.
#[derive(Serialize)]
struct Row {
    key: Arc<Key>,
    order: u64,
    #[serde(flatten, serialize_with = "whereabouts")]
    latest: Arc<Entry>,
}

/// A part of a track.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Piece {
    key: Arc<Key>,
    #[serde(serialize_with = "entries")]
    entries: Vec<Arc<Entry>>,
    reached: Coverage,
    has_more: bool,
}

/// What the page lacks.
pub fn answer(recording: &Recording, query: &Query) -> Update {
    let piece = |Wanted { key, since }: &Wanted| {
        let (key, track) = recording.tracks.get_key_value(key)?;
        Some(Piece::new(key, track, *since, MOST_ENTRIES))
    };
    update(recording, query, query.tracks.iter().filter_map(piece).collect())
}

/// The whole recording.
pub fn everything(recording: &Recording) -> Update {
    let mut tracks: Vec<_> = recording.tracks.iter().collect();
    tracks.sort_by_key(|(_, track)| track.order);
    let pieces = tracks.into_iter().map(|(key, track)| Piece::new(key, track, 0, usize::MAX));
    let mut update = update(recording, &Query::default(), pieces.collect());
    update.rows.sort_by_key(|row| row.order);
    update
}

fn update(recording: &Recording, query: &Query, tracks: Vec<Piece>) -> Update {
    let kinds = || recording.kinds.values();
    let is_shown = |kind: &Kind| tracks.iter().any(|piece| piece.key.kind == kind.number);
    // A page that has missed dropped frames may list machines that are gone, so it starts its list afresh.
    let listed = if query.since < recording.first { 0 } else { query.since };
    let changed = recording.tracks.iter().filter(|(_, track)| track.changed > listed);
    let row = |(key, track): (&Arc<Key>, &Track)| {
        Some(Row { key: key.clone(), order: track.order, latest: track.entries.back()?.clone() })
    };
    let known = recording.frames.partition_point(|frame| frame.number <= query.since);
    Update {
        live: None,
        first: recording.first,
        last: recording.last,
        kinds: kinds().filter(|kind| !query.kinds.contains(&kind.number)).cloned().collect(),
        layouts: kinds().filter(|kind| is_shown(kind) && !query.layouts.contains(&kind.number)).cloned().collect(),
        rows: changed.filter_map(row).collect(),
        captions: recording
            .frames
            .range(known..)
            .filter_map(|frame| Some((frame.number, frame.caption.clone()?)))
            .collect(),
        tracks,
    }
}

impl Piece {
    fn new(key: &Arc<Key>, track: &Track, since: u64, most: usize) -> Self {
        let known = track.entries.partition_point(|entry| entry.frame <= since);
        Self {
            key: key.clone(),
            entries: track.entries.range(known..).take(most).cloned().collect(),
            reached: track.reached.clone(),
            has_more: track.entries.len() - known > most,
        }
    }
}

fn layouts<S: Serializer>(kinds: &[Arc<Kind>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(kinds.iter().map(|kind| (kind.number, kind.layout())))
}

fn whereabouts<S: Serializer>(latest: &Entry, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Whereabouts {
        active: Vec<usize>,
        gone_at: Option<u64>,
    }
    let active = latest.snapshot.iter().flat_map(|snapshot| snapshot.active()).collect();
    Whereabouts { active, gone_at: latest.snapshot.is_none().then_some(latest.frame) }.serialize(serializer)
}

/// Leaves out each shape and list of conditions that is the same as the one before.
fn entries<S: Serializer>(entries: &[Arc<Entry>], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Sent<'a> {
        frame: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        shape: Option<&'a [Slot]>,
        values: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        conditions: Option<&'a [Verdict]>,
        #[serde(skip_serializing_if = "<[Note]>::is_empty")]
        notes: &'a [Note],
    }
    fn shape(entry: &Entry) -> Option<&[Slot]> {
        entry.snapshot.as_ref().map(|snapshot| &*snapshot.shape)
    }
    serializer.collect_seq(entries.iter().enumerate().map(|(position, entry)| {
        let previous = entries[..position].last();
        Sent {
            frame: entry.frame,
            shape: shape(entry).filter(|own| previous.and_then(|previous| shape(previous)) != Some(own)),
            values: entry.snapshot.as_ref().map(|snapshot| &*snapshot.values),
            conditions: previous
                .is_none_or(|previous| previous.conditions != entry.conditions)
                .then_some(&entry.conditions),
            notes: &entry.notes,
        }
    }))
}

impl Update {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an update has only strings as the keys of its maps")
    }
}
