//! What a game calls.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::sync::Arc;

use fsm_runtime::probe::{Inspect, Place, Source};

use crate::listener::Listener;
use crate::recording::{Frame, Recording};
use crate::roster::Roster;
#[cfg(feature = "serve")]
use crate::server::Server;
use crate::shared::Shared;
use crate::{page, snapshot, update};

/// Records machines frame by frame, and shows them as a page.
///
/// In each frame, call [`watch`](Self::watch) for each machine and then [`end_frame`](Self::end_frame). See the result
/// live with [`serve`](Self::serve), or afterwards with [`write_page`](Self::write_page).
#[cfg_attr(feature = "bevy", derive(bevy_ecs::resource::Resource))]
pub struct Inspector {
    shared: Arc<Shared>,
    listener: Listener,
    roster: Roster,
    #[cfg(feature = "serve")]
    server: Option<Server>,
    /// How many frames have ended.
    frames: u64,
    caption: String,
    /// A buffer for the name of the machine that is being watched.
    name: String,
}

impl Inspector {
    /// An inspector whose recording takes at most 64 MB.
    #[must_use]
    pub fn new() -> Self {
        Self::with_memory_limit(64_000_000)
    }

    /// An inspector whose recording takes at most `bytes`. It drops the oldest frames, but always keeps the newest.
    #[must_use]
    pub fn with_memory_limit(bytes: usize) -> Self {
        // This share is for the notes of steps that no `watch` has claimed yet.
        let unclaimed = bytes / 8;
        Self {
            shared: Arc::new(Shared::new(Recording::new(bytes - unclaimed))),
            listener: Listener::new(unclaimed),
            roster: Roster::default(),
            #[cfg(feature = "serve")]
            server: None,
            frames: 0,
            caption: String::new(),
            name: String::new(),
        }
    }

    /// Serves the page on 127.0.0.1 until the inspector is dropped, and gives its URL. Port 0 picks a free port.
    ///
    /// # Errors
    /// If the port is taken.
    #[cfg(feature = "serve")]
    pub fn serve(&mut self, port: u16) -> io::Result<String> {
        let server = Server::start(port, self.shared.clone()).map_err(|error| {
            io::Error::new(error.kind(), format!("the inspector cannot listen on 127.0.0.1:{port}: {error}"))
        })?;
        Ok(self.server.insert(server).url())
    }

    /// Whether the page has paused the game, which should then skip its update but still watch and end the frame.
    ///
    /// Once this is false, it stays false until the frame ends. A pause ends five seconds after the last page closes.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.shared.control.lock().is_paused()
    }

    /// Records `machine` as it is now, and what it has done since it was last watched.
    ///
    /// The name is its row on the page, wherever the machine is in memory. Several machines of one type that are given
    /// the same name in a frame are numbered. Nothing changes in the machine that a game could notice.
    pub fn watch<M: Inspect>(&mut self, name: impl Display, machine: &mut M) {
        self.name.clear();
        snapshot::write_line(&mut self.name, format_args!("{name}"));
        let place = Place::of(machine);
        let claim = self.listener.claim(machine, place);
        self.roster.watch(&self.name, machine, claim);
    }

    /// Gives this frame a caption, such as `checkpoint loaded`, which the page shows among every machine's events.
    pub fn caption(&mut self, text: impl Display) {
        if !self.caption.is_empty() {
            self.caption.push_str("; ");
        }
        snapshot::write_line(&mut self.caption, format_args!("{text}"));
    }

    /// Ends a frame. A machine that was not watched in it is shown as gone. A paused frame counts only if one changed.
    pub fn end_frame(&mut self) {
        let has_run = self.shared.control.lock().end_frame();
        let number = self.frames + 1;
        let sightings = self.roster.end_frame(number, has_run);
        let caption = (!self.caption.is_empty()).then(|| std::mem::take(&mut self.caption).into());
        self.listener.end_frame();
        if has_run || caption.is_some() || !sightings.is_empty() {
            self.frames = number;
            self.shared.control.lock().check(&sightings);
            self.shared.add(Frame { number, caption, sightings });
        }
    }

    /// Writes the page with the frames that have ended, as one file that needs no server.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_page(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let everything = update::everything(&self.shared.recording());
        std::fs::write(path, page::with_recording(&everything))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
    }

    /// Shows these positions in the chart as reached by the recorded machines of one type. `fsm-test` uses this.
    #[doc(hidden)]
    pub fn mark_reached(&mut self, source: &'static Source, states: &[usize], transitions: &[usize]) {
        let mut recording = self.shared.recording();
        let kind = recording.kinds.values().find(|kind| std::ptr::eq(kind.source, source)).map(|kind| kind.number);
        for (_, track) in recording.tracks.iter_mut().filter(|(key, _)| Some(key.kind) == kind) {
            states.iter().for_each(|state| track.reached.states[*state] = true);
            transitions.iter().for_each(|row| track.reached.transitions[*row] = true);
        }
    }
}

impl Default for Inspector {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("frames", &self.frames).finish_non_exhaustive()
    }
}
