//! What the game shares with the server's threads.

use parking_lot::{Mutex, MutexGuard};

use crate::control::Control;
use crate::recording::{Frame, Recording};

pub struct Shared {
    pub control: Mutex<Control>,
    recording: Mutex<Recording>,
    /// Frames that ended while a page was reading the recording. The game does not wait for that.
    inbox: Mutex<Vec<Frame>>,
}

impl Shared {
    pub fn new(recording: Recording) -> Self {
        Self { control: Mutex::default(), recording: Mutex::new(recording), inbox: Mutex::default() }
    }

    /// The recording, up to the last frame that has ended.
    pub fn recording(&self) -> MutexGuard<'_, Recording> {
        let mut recording = self.recording.lock();
        self.empty_inbox(&mut recording);
        recording
    }

    pub fn add(&self, frame: Frame) {
        self.inbox.lock().push(frame);
        if let Some(mut recording) = self.recording.try_lock() {
            self.empty_inbox(&mut recording);
        }
    }

    fn empty_inbox(&self, recording: &mut Recording) {
        let frames = std::mem::take(&mut *self.inbox.lock());
        frames.into_iter().for_each(|frame| recording.push(frame));
    }
}
