//! A sequence, as a map with one entry: from its wait to what that stores. In binary it is a variant and a struct.
//!
//! The key alone says whether the wait still exists, so a reader knows before it meets any local, in whatever order a
//! format keeps its entries.

mod arms;
mod keys;
mod load;
mod members;
mod misfit;
mod save;

pub use arms::Arm;
pub(super) use save::FrameOf;

/// The key of a sequence that has ended.
const END: &str = "(end)";
/// In binary, the first member of a wait: its [key](keys::WaitKey), since a variant may be only a number.
const WAIT: &str = "(wait)";

/// A sequence of the machine.
pub struct SavedSequence {
    /// The number of the state that it starts with, or 0 for the machine. `None` if it has a name.
    pub owner: Option<usize>,
    /// Its name with `()`, or else nothing.
    pub name: &'static str,
    /// Its earlier names, or those of the states that it was in.
    pub aliases: &'static [&'static str],
    /// Whether `#[serde(default)]` lets it start afresh.
    pub may_start_afresh: bool,
    /// A hash of its waits as they are written.
    pub waits: u32,
    /// A hash of the code between its waits, and of their kinds.
    pub code: u32,
    /// Its start, and then each wait.
    pub stops: &'static [Stop],
}

impl SavedSequence {
    /// The position of the one that starts with this state.
    pub(super) fn of_owner(sequences: &[Self], owner: usize) -> Option<usize> {
        sequences.iter().position(|sequence| sequence.owner == Some(owner))
    }

    /// The stop at `position`. One past the last is the end, which stores nothing.
    fn stop(&self, position: usize) -> &'static Stop {
        self.stops.get(position).unwrap_or(const { &Stop::new(END, StopKind::Turn, 0, "", "") })
    }

    fn most_members(&self) -> usize {
        self.stops.iter().map(|stop| stop.members().count()).max().unwrap_or(0)
    }
}

/// The start of a sequence, or one of its waits.
pub struct Stop {
    /// A label, a word in parentheses, or `#position of waits/code`.
    key: &'static str,
    kind: StopKind,
    /// A hash of all that a format without names depends on.
    layout: u32,
    aliases: &'static [&'static str],
    /// How many `for`s are around it.
    loops: u32,
    pub(super) locals: &'static [Local],
    /// The named sequence that it waits for.
    called: Option<usize>,
    arms: &'static [Arm],
    /// What formats 1 and 2 took for its text.
    pub(super) older_likeness: &'static str,
    /// The members as format 1 hashed them.
    pub(super) older_members: &'static str,
}

/// What a stop waits for.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "these are the kinds of waits")]
pub enum StopKind {
    Turn,
    Delay,
    Condition,
    Event,
    Tick,
    First,
    All,
}

/// A local that a stop saves.
pub struct Local {
    name: &'static str,
    /// Its number in the draft.
    number: usize,
    /// Its position among all that the stop stores, which includes what serde skips.
    position: usize,
    aliases: &'static [&'static str],
    /// Whether a module of the user's reads it.
    has_own_reader: bool,
    pub(super) is_guard: bool,
}

impl Local {
    /// One without attributes.
    pub const fn new(name: &'static str, number: usize, position: usize) -> Self {
        Self { name, number, position, aliases: &[], has_own_reader: false, is_guard: false }
    }

    /// Gives it aliases.
    #[must_use]
    pub const fn known_as(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Says that a module of the user's reads it.
    #[must_use]
    pub const fn with_own_reader(self) -> Self {
        Self { has_own_reader: true, ..self }
    }

    /// Says that it is only there for its drop.
    #[must_use]
    pub const fn guard(self) -> Self {
        Self { is_guard: true, ..self }
    }
}

/// Something that a stop saves.
#[derive(Clone, Copy)]
pub enum Member {
    /// The one at this position among its locals.
    Local(usize),
    /// The frame of this named sequence.
    Called(usize),
    Delay,
    /// The time that a `wait tick` is owed.
    Owed,
    /// How far the arm at this position has come.
    Arm(usize),
    /// Whether it is over, if it is no named sequence.
    IsOver(usize),
    Loops,
}

impl Member {
    fn name(self, stop: &Stop, sequences: &[SavedSequence]) -> &'static str {
        match self {
            Self::Local(position) => stop.locals[position].name,
            Self::Called(sequence) => sequences[sequence].name,
            Self::Delay => "(delay)",
            Self::Owed => "(owed)",
            Self::Arm(position) => stop.arms[position].name,
            Self::IsOver(position) => stop.arms[position].name_of_end,
            Self::Loops => "(loops)",
        }
    }
}

impl Stop {
    /// One that stores nothing.
    pub const fn new(
        key: &'static str,
        kind: StopKind,
        layout: u32,
        older_likeness: &'static str,
        older_members: &'static str,
    ) -> Self {
        Self {
            key,
            kind,
            layout,
            aliases: &[],
            loops: 0,
            locals: &[],
            called: None,
            arms: &[],
            older_likeness,
            older_members,
        }
    }

    /// Gives its label aliases.
    #[must_use]
    pub const fn known_as(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Puts it inside `for`s.
    #[must_use]
    pub const fn looping(self, loops: u32) -> Self {
        Self { loops, ..self }
    }

    /// Gives it locals.
    #[must_use]
    pub const fn storing(self, locals: &'static [Local]) -> Self {
        Self { locals, ..self }
    }

    /// Makes it wait for a named sequence.
    #[must_use]
    pub const fn calling(self, sequence: usize) -> Self {
        Self { called: Some(sequence), ..self }
    }

    /// Gives it arms.
    #[must_use]
    pub const fn with_arms(self, arms: &'static [Arm]) -> Self {
        Self { arms, ..self }
    }

    pub(super) fn is_wait(&self) -> bool {
        !self.key.starts_with('(')
    }

    pub(super) fn label(&self) -> Option<&'static str> {
        Some(self.key).filter(|key| !key.starts_with(['(', '#']))
    }

    /// Its key, and then its aliases.
    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.key].into_iter().chain(self.aliases.iter().copied())
    }

    /// All that it saves, in the order of a binary save.
    pub(super) fn members(&self) -> impl Iterator<Item = Member> + Clone {
        (0..).map_while(|position| self.member(position))
    }

    fn member(&self, position: usize) -> Option<Member> {
        let others = [
            self.called.map(Member::Called),
            (self.kind == StopKind::Delay).then_some(Member::Delay),
            (self.kind == StopKind::Tick).then_some(Member::Owed),
            (self.loops > 0).then_some(Member::Loops),
        ];
        let kind = self.kind;
        let arms = self.arms.iter().enumerate().flat_map(move |(position, arm)| arm.members(position, kind));
        (0..self.locals.len()).map(Member::Local).chain(arms).chain(others.into_iter().flatten()).nth(position)
    }

    /// The member that has this name, or else this alias.
    fn member_named(&self, name: &str, sequences: &[SavedSequence]) -> Option<Member> {
        let aliases = |member: &Member| match *member {
            Member::Local(position) => self.locals[position].aliases,
            Member::Called(sequence) => sequences[sequence].aliases,
            Member::Arm(position) => self.arms[position].called.map_or(&[][..], |it| sequences[it].aliases),
            Member::Delay | Member::Owed | Member::IsOver(_) | Member::Loops => &[],
        };
        let mut members = self.members().chain([Member::Loops]);
        let by_name = members.clone().find(|member| member.name(self, sequences) == name);
        by_name.or_else(|| members.find(|member| aliases(member).contains(&name)))
    }

    /// Whether `name` is a member's with a number after it, as a local has that another of its name hides.
    fn has_namesake(&self, name: &str, sequences: &[SavedSequence]) -> bool {
        let Some((plain, number)) = name.trim_end_matches(" is over").rsplit_once('_') else { return false };
        number.parse::<u8>().is_ok_and(|number| number > 1)
            && self.members().any(|member| member.name(self, sequences).trim_end_matches(" is over") == plain)
    }
}
