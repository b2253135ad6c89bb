//! Finds the wait that a save names, in a sequence that may have changed since.

use serde::{Deserialize, Serialize};

use super::{SavedSequence, Stop};
use crate::serde::{hash, older};

/// A wait's key in binary: its position, or 0 if it has a name; two hashes; and the layout of its members.
///
/// The hashes are the sequence's two, or else one of the name and a zero.
#[derive(Serialize, Deserialize, Clone, Copy)]
pub struct WaitKey(u32, u32, u32, u32);

impl SavedSequence {
    /// The key in text of the stop at `position`. One past the last is the end.
    pub(super) fn key(&self, position: usize) -> &'static str {
        self.stop(position).key
    }

    pub(super) fn binary_key(&self, position: usize) -> WaitKey {
        let key = self.key(position);
        if key.starts_with('#') {
            WaitKey(position as u32, self.waits, self.code, self.layout(position))
        } else {
            WaitKey(0, hash([key]), 0, self.layout(position))
        }
    }

    fn layout(&self, position: usize) -> u32 {
        self.stop(position).layout
    }

    /// The position of the stop that text calls `key`. An alias may be the key of a wait that had no label.
    pub(super) fn stop_named(&self, key: &str) -> Option<usize> {
        if let Some(position) = self.stop_by_name(|name| name == key) {
            return Some(position);
        }
        let (position, hashes) = key.strip_prefix('#')?.split_once(" of ")?;
        let position = position.parse().ok()?;
        let number = |digits| u32::from_str_radix(digits, 16).ok();
        match hashes.split_once('/') {
            Some((waits, code)) => self.stop_at(position, number(waits)?, number(code)?),
            None => older::stop_named(self, position, number(hashes)?),
        }
    }

    /// The position of the stop with this key, if it still has the same members.
    pub(super) fn stop_keyed(&self, WaitKey(position, first, second, layout): WaitKey) -> Option<usize> {
        let found = match position {
            0 => self.stop_by_name(|name| hash([name]) == first),
            _ => self.stop_at(position as usize, first, second),
        };
        found.filter(|position| self.layout(*position) == layout)
    }

    fn stop_by_name(&self, is_it: impl Fn(&str) -> bool) -> Option<usize> {
        let by_key = (0..=self.stops.len()).find(|position| is_it(self.key(*position)));
        by_key.or_else(|| self.stops.iter().position(|stop| stop.names().any(&is_it)))
    }

    /// A position holds if only the waits' operands have changed, or only the code between them.
    fn stop_at(&self, position: usize, waits: u32, code: u32) -> Option<usize> {
        let is_wait = self.stops.get(position).is_some_and(Stop::is_wait);
        (is_wait && (waits == self.waits || code == self.code)).then_some(position)
    }
}
