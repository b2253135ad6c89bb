//! Finds which saved timer each of the machine's was, after a patch that may have changed any of them.
//!
//! The surest evidence goes first: a label, then the whole text, then as much of it as is the same. A timer that finds
//! no partner starts unset. That is an error only if a saved one which had fired finds none either.

use core::fmt::{self, Display, Formatter};

use super::entries::Entry;
use super::fingerprint::{Fingerprint, short_hash, split_label};
use super::{Kind, SavedTimer, positions};
use crate::serde::excerpt::Excerpt;
use crate::serde::{hash, older};

/// One of the machine's timers during a load.
#[derive(Clone, Copy)]
pub struct Slot {
    /// `None` unless its state is active or suspended.
    written: Option<Fingerprint>,
    /// The position among all saved timers of the one that it was.
    pub partner: Option<usize>,
    /// Whether that was in another state.
    pub has_moved: bool,
}

impl Slot {
    pub const EMPTY: Self = Self { written: None, partner: None, has_moved: false };

    fn is_free(&self) -> bool {
        self.written.is_some() && self.partner.is_none()
    }
}

/// Gives each timer whose owner `is_present` the one that it was saved as.
pub fn match_timers(
    timers: &'static [SavedTimer],
    slots: &mut [Slot],
    saved: &mut [Option<Entry>],
    is_present: &dyn Fn(usize) -> bool,
    name_of: fn(usize) -> &'static str,
) -> Result<(), Doubt> {
    for (timer, slot) in timers.iter().zip(&mut *slots) {
        let written = || Fingerprint { action: Some(timer.action), ..Fingerprint::of(timer.text) };
        slot.written = is_present(timer.owner).then(written);
    }
    // The entries of one list lie together.
    let list_of = |entry: &Option<Entry>| entry.as_ref().map(|entry| (entry.owner, entry.kind));
    let mut first_saved = 0;
    for saved in saved.chunk_by_mut(|one, next| list_of(one) == list_of(next)) {
        let Some((owner, kind)) = list_of(&saved[0]) else { break };
        let own = positions(timers, owner, kind);
        Pairing { timers: &timers[own.clone()], slots: &mut slots[own], saved, first_saved }.pair_within_a_state();
        first_saved += saved.len();
    }
    let mut all = Pairing { timers, slots, saved, first_saved: 0 };
    all.pair_those_that_moved();
    all.doubt(name_of).map_or(Ok(()), Err)
}

/// Some of the machine's timers and some of the save's. `old` is a position among those, and `new` among these.
pub struct Pairing<'a> {
    timers: &'static [SavedTimer],
    slots: &'a mut [Slot],
    saved: &'a mut [Option<Entry>],
    /// Where `saved` starts among all saved timers.
    first_saved: usize,
}

impl Pairing<'_> {
    /// Each saved timer, with its position.
    pub fn all_old(&self) -> impl Iterator<Item = (usize, &Entry)> + Clone {
        self.saved.iter().flatten().enumerate()
    }

    /// How each of the machine's timers is written, with its position.
    pub fn all_new(&self) -> impl Iterator<Item = (usize, Fingerprint)> + Clone {
        self.slots.iter().enumerate().filter_map(|(new, slot)| Some((new, slot.written?)))
    }

    fn free_old(&self) -> impl Iterator<Item = (usize, &Entry)> + Clone {
        self.all_old().filter(|(_, entry)| !entry.is_taken)
    }

    fn free_new(&self) -> impl Iterator<Item = (usize, Fingerprint)> + Clone {
        self.all_new().filter(|(new, _)| self.slots[*new].is_free())
    }

    /// Gives each free saved timer to the first free one of the machine's that `fits` it. True if any did.
    pub fn pair(&mut self, fits: impl Fn(&Self, (usize, &Entry), (usize, Fingerprint)) -> bool) -> bool {
        let mut has_paired = false;
        for old in 0..self.saved.len() {
            let Some(entry) = self.saved[old].as_ref().filter(|entry| !entry.is_taken) else { continue };
            let Some((new, _)) = self.free_new().find(|new| fits(self, (old, entry), *new)) else { continue };
            self.slots[new].partner = Some(self.first_saved + old);
            self.saved[old] = Some(Entry { is_taken: true, ..*entry });
            has_paired = true;
        }
        has_paired
    }

    fn pair_within_a_state(&mut self) {
        self.rename_targets();
        self.pair(|_, (_, old), (_, new)| new.label.is_some() && old.written.label == new.label);
        self.pair(|_, (_, old), (_, new)| may_be(old.written, new) && is_unchanged(old.written, new));
        self.pair(|this, (_, old), (new, _)| claims(&this.timers[new], old));
        if self.all_old().any(|(_, old)| old.written.action.is_none()) {
            return older::pair_timers(self);
        }
        while self.pair(Self::are_each_others_best) {}
        self.pair(Self::are_next_among_equals);
        // `#[serde(default)]` on a timer that has not changed cannot mean that it is new.
        self.pair(|_, (_, old), (_, new)| old.written.label.is_none() && is_unchanged(old.written, new));
    }

    /// Gives the saved targets the names that the machine has for them now.
    fn rename_targets(&mut self) {
        for old in self.saved.iter_mut().flatten().map(|entry| &mut entry.written) {
            let targets = self.slots.iter().filter_map(|slot| slot.written).map(|new| new.target);
            let had_the_name = |timer: &SavedTimer| timer.target_aliases.iter().any(|it| short_hash(it) == old.target);
            let by_alias = targets.clone().zip(self.timers).find(|(_, timer)| had_the_name(timer));
            if let Some((target, _)) = by_alias.filter(|_| targets.clone().all(|target| target != old.target)) {
                old.target = target;
            }
        }
    }

    /// How many of the delay, the guard and the action are the same. `None` if nothing says that the two are one.
    fn likeness(&self, old: Fingerprint, new: Fingerprint) -> Option<usize> {
        let has_same_guard = old.guard == new.guard;
        let has_something_in_common = old.delay == new.delay
            || old.action == new.action
            || (has_same_guard && old.guard != Fingerprint::ABSENT)
            || old.target != Fingerprint::ABSENT;
        let are_the_only_ones = || {
            self.all_old().filter(|(_, other)| may_be(other.written, new)).count() == 1
                && self.all_new().filter(|(_, other)| may_be(old, *other)).count() == 1
        };
        let same = [old.delay == new.delay, has_same_guard, old.action == new.action];
        (may_be(old, new) && (has_something_in_common || are_the_only_ones()))
            .then(|| same.into_iter().filter(|is_same| *is_same).count())
    }

    /// Whether neither has a better partner, and no rival is as good without having another that is as good.
    fn are_each_others_best(&self, (_, old): (usize, &Entry), (_, new): (usize, Fingerprint)) -> bool {
        let likeness = self.likeness(old.written, new);
        let olds = self.free_old().map(|(_, entry)| entry.written);
        let news = self.free_new().map(|(_, written)| written);
        let partners_of_old = |old| news.clone().filter(move |new| self.likeness(old, *new) >= likeness);
        let partners_of_new = |new| olds.clone().filter(move |old| self.likeness(*old, new) >= likeness);
        if likeness.is_none() {
            return false;
        }
        match (partners_of_old(old.written).count(), partners_of_new(new).count()) {
            (1, 1) => true,
            (1, _) => {
                partners_of_new(new).all(|rival| self.likeness(rival, new) == likeness)
                    && partners_of_new(new).filter(|rival| partners_of_old(*rival).count() == 1).count() == 1
            }
            (_, 1) => {
                partners_of_old(old.written).all(|rival| self.likeness(old.written, rival) == likeness)
                    && partners_of_old(old.written).filter(|rival| partners_of_new(*rival).count() == 1).count() == 1
            }
            _ => false,
        }
    }

    /// Whether as many are left on each side, and the choice does not matter, so that they can pair up in order.
    fn are_next_among_equals(&self, (_, old): (usize, &Entry), (_, new): (usize, Fingerprint)) -> bool {
        let olds = self.free_old().map(|(_, entry)| entry).filter(|it| self.likeness(it.written, new).is_some());
        let news = self.free_new().map(|(_, written)| written).filter(|it| self.likeness(old.written, *it).is_some());
        let action = old.written.action;
        let do_the_same = new.action == action
            && olds.clone().filter(|it| it.written.action == action).count()
                == news.clone().filter(|it| it.action == action).count();
        let have_all_run = olds.clone().all(|it| it.kind == Kind::Every || it.has_fired);
        self.likeness(old.written, new).is_some() && (do_the_same || (have_all_run && olds.count() == news.count()))
    }

    /// An alias also finds a timer that was in another state.
    fn pair_those_that_moved(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.has_moved = slot.is_free());
        self.pair(|this, (_, old), (new, _)| this.timers[new].kind == old.kind && claims(&this.timers[new], old));
    }

    fn doubt(&self, name_of: fn(usize) -> &'static str) -> Option<Doubt> {
        let (_, old) = self.free_old().find(|(_, old)| old.has_fired)?;
        let unmarked = self.free_new().filter(|(_, new)| !new.is_new).map(|(new, _)| &self.timers[new]);
        let new = unmarked.min_by_key(|new| new.owner != old.owner)?;
        Some(Doubt { old: old.text, old_owner: name_of(old.owner), new: new.text, new_owner: name_of(new.owner) })
    }
}

/// A saved timer that had fired and has no partner, beside one of the machine's that has none either.
pub struct Doubt {
    old: Option<Excerpt>,
    old_owner: &'static str,
    new: &'static str,
    new_owner: &'static str,
}

impl Display for Doubt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { old, old_owner, new, new_owner } = self;
        let text = old.as_ref().map(Excerpt::as_str);
        let name = fmt::from_fn(|f| text.map_or(Ok(()), |text| write!(f, " `{text}`")));
        let alias = text.map(split_label).map_or("its old label", |(label, rest)| label.unwrap_or(rest));
        write!(
            f,
            "a timer{name} of `{old_owner}` had fired, and `{new}` of `{new_owner}` may be that one or a new one: \
             put `#[serde(default)]` on each timer that is new, or `#[serde(alias = {alias:?})]` on the one that it was. \
             A label, as in `'reward: after 5`, keeps a timer known through later edits",
        )
    }
}

/// Whether neither a target, labels nor `#[serde(default)]` say that these are different timers.
pub fn may_be(old: Fingerprint, new: Fingerprint) -> bool {
    old.target == new.target && (old.label.is_none() || new.label.is_none()) && (old.is_new || !new.is_new)
}

fn is_unchanged(old: Fingerprint, new: Fingerprint) -> bool {
    old.is_alike(new) && old.target == new.target && old.action == new.action
}

/// Whether an alias of `timer` is the label of a saved one, or the text of one without a label.
fn claims(timer: &SavedTimer, old: &Entry) -> bool {
    timer.aliases.iter().any(|alias| match old.written.label {
        Some(label) => hash([alias.trim_start_matches('\'')]) == label,
        None => {
            let written = Fingerprint::of(alias);
            written.is_alike(old.written) && written.target == old.written.target
        }
    })
}
