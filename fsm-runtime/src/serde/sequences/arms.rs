//! The arms of a `wait first` or a `wait all`, which are members of their wait.

use super::{Member, StopKind};

/// One arm of a stop.
pub struct Arm {
    /// Of several arms with one name, the later ones have numbers after it.
    pub(super) name: &'static str,
    /// That of the member which says whether it is over.
    pub(super) name_of_end: &'static str,
    pub(super) kind: StopKind,
    /// Its number in the draft.
    pub(super) number: usize,
    pub(super) called: Option<usize>,
}

impl Arm {
    /// One that is no named sequence.
    pub const fn new(name: &'static str, name_of_end: &'static str, kind: StopKind, number: usize) -> Self {
        Self { name, name_of_end, kind, number, called: None }
    }

    /// Makes it a named sequence.
    #[must_use]
    pub const fn calling(self, sequence: usize) -> Self {
        Self { called: Some(sequence), ..self }
    }

    /// What it saves at `position` in a wait of this kind. Of the arms of a race, only a delay can be over and stay.
    pub(super) fn members(&self, position: usize, within: StopKind) -> impl Iterator<Item = Member> + Clone + use<> {
        let has_progress = !matches!(self.kind, StopKind::Condition | StopKind::Event);
        let can_be_over = self.called.is_none() && (within == StopKind::All || self.kind == StopKind::Delay);
        [has_progress.then_some(Member::Arm(position)), can_be_over.then_some(Member::IsOver(position))]
            .into_iter()
            .flatten()
    }
}
