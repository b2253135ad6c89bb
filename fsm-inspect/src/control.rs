//! Pausing, stepping and breakpoints: all that the page can do to the game.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::note::Note;
use crate::recording::Sighting;

/// How long the game waits for a page that has been closed.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Control {
    pub status: Status,
    /// How many frames may run although the game is paused.
    steps: u32,
    /// Whether `is_paused` has let this frame run. It does not change its mind within a frame.
    is_running: bool,
    /// Whether `is_paused` has held this frame back.
    is_held: bool,
    /// How many requests of pages are being answered.
    visitors: usize,
    last_visit: Option<Instant>,
}

/// What the page shows of it.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    is_paused: bool,
    /// Whether the game has ever asked `is_paused`.
    can_pause: bool,
    breakpoints: Vec<Breakpoint>,
    hit: Option<Hit>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    kind: usize,
    /// `None` is every machine of the kind.
    name: Option<Box<str>>,
    on: Occasion,
    /// A state, or the rows of a transition.
    positions: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Occasion {
    Enter,
    Leave,
    Take,
}

#[derive(Clone, PartialEq, Serialize)]
struct Hit {
    breakpoint: Breakpoint,
    name: Box<str>,
    frame: u64,
}

#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "camelCase")]
pub enum Command {
    Pause,
    Resume,
    Step,
    SetBreakpoints { breakpoints: Vec<Breakpoint> },
}

impl Control {
    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Pause => self.status.is_paused = true,
            Command::Resume => self.resume(),
            Command::Step => {
                self.status.is_paused = true;
                self.status.hit = None;
                self.steps = self.steps.saturating_add(1);
            }
            Command::SetBreakpoints { breakpoints } => self.status.breakpoints = breakpoints,
        }
    }

    pub fn begin_visit(&mut self) {
        self.visitors += 1;
    }

    pub fn end_visit(&mut self) {
        self.visitors -= 1;
        self.last_visit = Some(Instant::now());
    }

    pub fn is_paused(&mut self) -> bool {
        self.status.can_pause = true;
        if self.status.is_paused && !self.has_page() {
            self.resume();
        }
        if !self.is_running && (!self.status.is_paused || self.steps > 0) {
            self.steps = self.steps.saturating_sub(1);
            self.is_running = true;
        }
        self.is_held = !self.is_running;
        self.is_held
    }

    /// Says whether the game ran in the frame that ends.
    pub fn end_frame(&mut self) -> bool {
        self.is_running = false;
        !std::mem::take(&mut self.is_held)
    }

    /// Pauses if a frame has met a breakpoint.
    pub fn check(&mut self, sightings: &[Sighting]) {
        let hit = self.status.breakpoints.iter().find_map(|breakpoint| {
            let Sighting { key, entry, .. } = sightings.iter().find(|sighting| breakpoint.is_met_by(sighting))?;
            Some(Hit { breakpoint: breakpoint.clone(), name: key.name.clone(), frame: entry.frame })
        });
        if hit.is_some() && self.has_page() {
            self.status.is_paused = true;
            self.status.hit = hit;
            self.steps = 0;
        }
    }

    fn resume(&mut self) {
        self.status.is_paused = false;
        self.status.hit = None;
        self.steps = 0;
    }

    fn has_page(&self) -> bool {
        self.visitors > 0 || self.last_visit.is_some_and(|visit| visit.elapsed() < PATIENCE)
    }
}

impl Breakpoint {
    fn is_met_by(&self, sighting: &Sighting) -> bool {
        let is_concerned =
            self.kind == sighting.key.kind && self.name.as_ref().is_none_or(|name| *name == sighting.key.name);
        is_concerned && self.positions.iter().any(|position| self.on.has_come(*position, sighting))
    }
}

impl Occasion {
    fn has_come(self, position: usize, Sighting { entry, previous, .. }: &Sighting) -> bool {
        let is_noted = entry.notes.iter().any(|note| match (self, note) {
            (Self::Enter, Note::Entered { state } | Note::Resumed { state }) => *state == position,
            (Self::Leave, Note::Exited { state } | Note::Suspended { state }) => *state == position,
            (Self::Take, Note::Taken { row }) => *row == Some(position),
            _ => false,
        });
        // A load, or a table's `step`, changes the state without a note.
        let was_in = || previous.as_ref().is_some_and(|previous| previous.is_in(position));
        is_noted
            || match self {
                Self::Enter => entry.is_in(position) && !was_in(),
                Self::Leave => entry.snapshot.is_some() && !entry.is_in(position) && was_in(),
                Self::Take => false,
            }
    }
}
