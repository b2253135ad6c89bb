//! Which machines report, and to whom.
//!
//! A machine reports if it carries a tag, which follows it when it moves, or if it stands in a place that is watched,
//! which finds one that was put there by a load or a rollback, and a table.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;
use std::sync::OnceLock;

use super::{Inspect, Report, Source, tally};

/// What a listener keeps in a machine. It is copied along, and is no part of a comparison or a save.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tag {
    /// Who listens, or zero.
    pub listener: u16,
    /// Where the listener keeps the machine's last step.
    pub link: u32,
    is_heard: bool,
}

impl Tag {
    /// That of a machine that nobody has watched.
    pub const NONE: Self = Self { listener: 0, link: 0, is_heard: false };

    /// That of a watched machine.
    pub const fn new(listener: u16, link: u32) -> Self {
        Self { listener, link, is_heard: true }
    }

    /// Whether a listener or a tally wants the reports of this step.
    #[inline(always)]
    pub(crate) const fn is_heard(&self) -> bool {
        self.is_heard
    }
}

const BUCKETS: usize = 8192;
/// More than the share of any one place, and at most that of any two.
const SHARED: u32 = 2 << 16;

/// The sum of the [shares](Place::share) of the watched places in each bucket. A sum of one tells which place it is, so
/// only in a bucket with several does another machine report in vain.
static WATCHED: [AtomicU32; BUCKETS] = [const { AtomicU32::new(0) }; BUCKETS];

/// Gets the reports of watched machines.
pub trait Listener: Sync {
    /// Gives the tag for a step that begins, or [`Tag::NONE`] to hear nothing of it. A table has no `tag` of its own.
    fn begin_step(&self, source: &'static Source, place: Place, tag: Option<Tag>) -> Tag;

    /// Takes a report from within that step.
    fn hear(&self, machine: &dyn Inspect, tag: Tag, report: &Report<'_>);
}

static LISTENER: OnceLock<&dyn Listener> = OnceLock::new();

/// A machine's address, in steps of its size, so that neighbours in an array fall in neighbouring buckets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place(usize);

impl Place {
    /// Where `machine` is.
    #[inline(always)]
    pub fn of<M>(machine: &M) -> Self {
        Self(core::ptr::from_ref(machine).addr() >> const { (size_of::<M>() | 1).ilog2() })
    }

    /// Makes whichever machine is here report, until [`unwatch`](Self::unwatch).
    pub fn watch(self) {
        self.bucket().fetch_add(self.share(), Relaxed);
    }

    /// Undoes one [`watch`](Self::watch).
    pub fn unwatch(self) {
        self.bucket().fetch_sub(self.share(), Relaxed);
    }

    /// Whether this place, or several in its bucket, are watched.
    #[inline(always)]
    pub(crate) fn may_be_watched(self) -> bool {
        let sum = self.bucket().load(Relaxed);
        if sum == 0 {
            return false;
        }
        core::hint::cold_path();
        sum == self.share() || sum >= SHARED
    }

    /// A one, and below it some of the bits that the bucket does not tell.
    #[inline(always)]
    fn share(self) -> u32 {
        1 << 16 | u32::from((self.0 / BUCKETS) as u16)
    }

    #[inline(always)]
    fn bucket(self) -> &'static AtomicU32 {
        &WATCHED[self.0 % BUCKETS]
    }
}

/// Makes every machine report while it lives.
#[derive(Debug)]
pub struct Everyone(());

impl Everyone {
    /// Watches every place.
    pub fn watch() -> Self {
        WATCHED.iter().for_each(|bucket| _ = bucket.fetch_add(SHARED, Relaxed));
        Self(())
    }
}

impl Drop for Everyone {
    fn drop(&mut self) {
        WATCHED.iter().for_each(|bucket| _ = bucket.fetch_sub(SHARED, Relaxed));
    }
}

/// Names the listener. Only the first call counts.
pub fn set_listener(listener: &'static dyn Listener) {
    LISTENER.get_or_init(|| listener);
}

/// The tag for a step of a machine that somebody may listen to.
#[cold]
pub(crate) fn begin_step(source: &'static Source, place: Place, tag: Option<Tag>) -> Tag {
    let tag = LISTENER.get().map_or(Tag::NONE, |listener| listener.begin_step(source, place, tag));
    Tag { is_heard: tag.is_heard || tally::is_running(), ..tag }
}

/// Passes a report on.
pub(crate) fn tell(machine: &dyn Inspect, tag: Tag, report: &Report<'_>) {
    tally::note(machine, report);
    if let Some(listener) = LISTENER.get().filter(|_| tag.listener != 0) {
        listener.hear(machine, tag, report);
    }
}
